"""Restoring a backup that was made before an erasure."""

import shutil

import pytest
from django.core.management import CommandError, call_command

from tests.quiz import ANSWERS_FILE, PARTLY, RUBRIC_FILE
from tests.tutormark.privacy.traces import ANSWER, tables_holding
from tutormark.accounts.models import User
from tutormark.courses import people
from tutormark.courses.learner_editing import merge_learners, split_learner
from tutormark.courses.models import Attempt, Membership
from tutormark.courses.person import Person

TRACES = ["Lena", ANSWER]


def erase_member(tutor, member):
    assert "is erased" in tutor.post("learner-erase", member.course, member, is_sure="on").text


@pytest.fixture
def erased_backup(command, settings, tutor, learner, classmate, sit):
    """The path of a backup that holds the learner, who was erased afterwards."""
    sit(learner, [ANSWER, PARTLY[1]])
    sit(classmate, PARTLY)
    command("backup")
    erase_member(tutor, learner.member)
    [path] = settings.DATA_DIR.glob("backups/*.zip")
    return path


def test_restore_over_site_erases_learner_again(erased_backup, command, settings, course, tutor):
    expected_gradebook = tutor.gradebook(course)
    # As when the erasure ran on another host.
    (settings.DATA_DIR / "backups" / "erasures.jsonl").unlink(missing_ok=True)
    for _ in range(2):
        output = command("restore", erased_backup, "--replace")
        assert tables_holding(*TRACES) == set()
        assert "Learners erased again from “Science”" in output
        assert tutor.gradebook(course) == expected_gradebook


def test_restore_into_new_data_directory_reads_journal_beside_backup(erased_backup, command, settings, tmp_path):
    journal_path = erased_backup.with_name("erasures.jsonl")
    call_command("flush", interactive=False)
    settings.DATA_DIR = tmp_path / "new"
    settings.DATA_DIR.mkdir()
    with journal_path.open("a") as file:
        file.write('{"model": "priv')
    command("restore", erased_backup)
    assert tables_holding(*TRACES) == set()
    assert Attempt.objects.get().learner.name == "Omar Aziz"
    assert "lena" not in journal_path.read_text().lower()


def test_restore_without_any_journal_says_so(erased_backup, command, backup):
    shutil.copy(erased_backup, backup)
    shutil.rmtree(erased_backup.parent)
    call_command("flush", interactive=False)
    assert "any learner who was erased after it was made comes back" in command("restore", backup)


def test_restore_backup_from_before_account_erases_placeholder_member(command, backup, course, tutor, imported):
    imported()
    command("backup", backup)
    user = User.objects.create_user("nia@example.org", "nia@example.org", name="Nia Okafor")
    erase_member(tutor, people.accept(course.invitations.create(role="learner", email=user.email), user))
    command("restore", backup, "--replace")
    assert tables_holding("nia@example.org") == set()


def test_restore_backup_from_after_rejoining_keeps_learner(erased_backup, command, backup, enrol):
    member = enrol("Lena Roth").member
    command("backup", backup)
    assert "erased again" not in command("restore", backup, "--replace")
    assert Membership.objects.filter(pk=member.pk).exists()


def test_restore_backup_with_unfinished_import_cancels_it(command, backup, course, tutor, learner, work):
    tutor.send(tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE))
    command("backup", backup)
    work()
    erase_member(tutor, learner.member)
    assert "unfinished import" in command("restore", backup, "--replace")
    assert tables_holding("Roth") == set()


def test_restore_after_erasure_without_journal_entry_asks_first(command, backup, course, tutor):
    command("backup", backup)
    course.erasures.create(cause="operator", learners=2)
    with pytest.raises(CommandError, match=r"no record of who they were: 2.*--allow-erased"):
        command("restore", backup, "--replace")
    assert "Restored" in command("restore", backup, "--replace", "--allow-erased")


@pytest.fixture
def merged_backup(command, backup, quiz, program, learner):
    """A backup with two namesakes who have no address. The first was merged into the learner afterwards."""
    for code, text in [("first", ANSWER), ("second", PARTLY[0])]:
        program.hand_in(quiz, code, text, learner={"name": "L Roth"})
    command("backup", backup)
    merge_learners(learner.member, Attempt.objects.first().learner)
    return backup


def test_restore_backup_from_before_merge_erases_absorbed_learner(merged_backup, command, tutor, learner):
    erase_member(tutor, learner.member)
    command("restore", merged_backup, "--replace")
    assert tables_holding(*TRACES) == set()
    assert Attempt.objects.get().submission.code == "second"


def test_restore_after_merge_undone_by_split_keeps_other_learner(merged_backup, command, tutor, learner):
    split_learner(learner.member, Person("L Roth", ""), [Attempt.objects.first().pk], {})
    erase_member(tutor, learner.member)
    command("restore", merged_backup, "--replace")
    assert Attempt.objects.count() == 2
