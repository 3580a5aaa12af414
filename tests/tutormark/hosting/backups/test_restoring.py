import json
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone

from tests.quiz import PERFECT
from tests.tutormark.hosting.backups.contents import every_row, tuned_models
from tutormark.courses import result_links
from tutormark.courses.models import Course, Mark
from tutormark.files.problems import FileProblem
from tutormark.hosting.backups.archive import MANIFEST
from tutormark.jobs.models import SILENCE, Queue, Worker


def rewrite(backup, member, change):
    with ZipFile(backup) as zipped:
        members = {name: zipped.read(name) for name in zipped.namelist()}
    members[member] = change(members[member])
    with ZipFile(backup, "w") as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)


def test_a_restore_brings_back_every_mark_row_model_and_key(
    whole_site, command, backup, settings, tutor, learner, quiz, sit, stranger
):
    rows, models, gradebook = every_row(), tuned_models(), tutor.gradebook(whole_site)
    assert f"{Mark.objects.count()} marks" in command("backup", backup)

    lost_link = result_links.path_to(lost := sit(learner, PERFECT))
    [(folder, name)] = models
    default_storage.delete(f"{folder}/{name}")
    for stray in (f"{folder}/{name}", "999/card.json"):
        default_storage.save(stray, ContentFile(b"later"))
    marks_replaced = Mark.objects.count()
    command("restore", backup, "--replace")

    assert len(rows["courses_mark"]) > 10
    assert every_row() == rows
    assert tuned_models() == models
    assert tutor.gradebook(whole_site) == gradebook
    assert (settings.DATA_DIR / "secret-key").read_text() == settings.SECRET_KEY
    [replaced] = settings.DATA_DIR.glob("backups/before-restore-*.zip")
    assert f"{marks_replaced} marks" in command("restore", replaced, "--check")

    # Work goes on from the restored ids, and a link to the lost attempt doesn't open the one that takes its id.
    assert sit(learner, PERFECT).pk == lost.pk
    assert stranger.open(lost_link).status == 404


def test_a_site_is_replaced_only_when_asked_and_stopped(tutor, command, backup):
    command("backup", backup)
    Course.objects.create(title="Made since")
    rows = every_row()
    with pytest.raises(CommandError, match="Add --replace"):
        command("restore", backup)
    # As a heartbeat that is sent while the command waits for one.
    Worker.objects.create(name="one", queue=Queue.GENERAL, beat_at=timezone.now() + SILENCE * 10)
    with pytest.raises(CommandError, match="The site is running"):
        command("restore", backup, "--replace")
    assert every_row() == rows


def test_a_restore_that_fails_half_way_changes_nothing(tutor, command, backup):
    command("backup", backup)
    rewrite(backup, "tables/courses_course.jsonl", lambda lines: b"[9" + lines[1:])
    Course.objects.create(title="Made since")
    rows = every_row()
    with pytest.raises(FileProblem, match="damaged"):
        command("restore", backup, "--replace")
    assert every_row() == rows


@pytest.mark.parametrize(
    ("stated", "message"),
    [
        ({"format": 2, "news": True}, "a later version"),
        ({"migrations": [["courses", "0999_not_yet_written"]]}, "a later version"),
        ({"rows": {"courses_course": 2}}, "damaged"),
        ({"files": ["1/card.json"]}, "damaged"),
    ],
)
def test_a_backup_must_hold_what_it_says_in_a_form_that_is_known(course, command, backup, stated, message):
    command("backup", backup)
    rewrite(backup, MANIFEST, lambda manifest: json.dumps(json.loads(manifest) | stated))
    with pytest.raises(FileProblem, match=message):
        command("restore", backup, "--check")
