import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from grading.engine.training.examples import NotEnoughDecisions
from grading.fine_tuning import training
from grading.models import Remembered, Suggestion, Training
from grading.suggesting import model_loader
from labscore.models import Event
from tests import banks
from tests.exports import preview
from tests.quiz import ANSWERS_FILE, PARTLY, RUBRIC_FILE
from tests.tutormark.privacy.traces import ANSWER, COMMENT, DRAFT, REASON, tables_holding
from tests.visitor import url
from tutormark.accounts.models import User
from tutormark.courses import people, result_links
from tutormark.courses.models import Mark, Membership, Regrade, Response
from tutormark.privacy import holdings


def erase(tutor, member):
    return tutor.post("learner-erase", member.course, member, is_sure="on")


def held(member):
    return {model: list(rows.values_list("pk", flat=True)) for model, rows in holdings.rows_of([member]).items()}


def test_nothing_of_them_is_left_and_a_classmate_loses_nothing(course, schooled, tutor, classmate, work):
    traces = ["Lena", ANSWER, DRAFT, COMMENT, REASON, Response(text=ANSWER).digest]
    copied = {"accounts.letter", "webhooks.delivery", "courses.piece", "grading.suggestion"}
    assert copied | {"axes.accessattempt", "courses.invitation", "lti.identity"} <= tables_holding(*traces)
    theirs, kept, grades = held(schooled.member), held(classmate.member), tutor.gradebook(course)
    assert all(theirs[model] for model in (Mark, Regrade, Remembered, Event))
    link = result_links.path_to(schooled.member.attempts.first())

    assert "is erased" in erase(tutor, schooled.member).text
    assert tables_holding(*traces) == set()
    assert [model for model, ids in theirs.items() if model._base_manager.filter(pk__in=ids).exists()] == []
    assert schooled.get("home").path == "/accounts/login/"
    assert schooled.open(link).status == 404

    work()
    del grades["Lena Roth"]
    assert (held(classmate.member), tutor.gradebook(course)) == (kept, grades)
    # They wrote the same second answer.
    assert Suggestion.objects.filter(digest=Response(text=PARTLY[1]).digest).exists()
    assert course.webhooks.get().deliveries.filter(body__contains="Omar").exists()
    assert list(course.erasures.values_list("by", "learners")) == [(tutor.user.pk, 1)]


def test_what_was_posted_before_they_had_an_account_goes_too(course, quiz, tutor, program, webhook, work):
    program.hand_in(quiz, "crm-1", ANSWER, learner={"name": "Nia Okafor", "email": "nia@example.org"})
    work()
    assert "webhooks.delivery" in tables_holding(ANSWER)
    user = User.objects.create_user("nia@example.org", "nia@example.org", name="Nia Okafor")
    erase(tutor, people.accept(course.invitations.create(role="learner", email=user.email), user))
    assert tables_holding(ANSWER, "Okafor") == set()


def test_a_course_that_came_in_a_file_keeps_no_author_of_their_name(course, tutor, learner, work):
    drill = banks.import_bank(tutor, course, work, "Two and two? {=four ~five}")
    drill.is_self_assessed = True
    banks.sit(learner, drill, "A")
    data = b"".join(tutor.client.get(url("course-export", course)).streaming_content)
    tutor.send(preview(tutor, course, data, "course.json"))
    work()
    assert User.objects.filter(name="Lena Roth").count() == 2
    call_command("erase_learner", learner.user.email, yes=True)
    assert tables_holding("Roth") == set()


def test_it_needs_confirming_and_is_only_for_learners(course, attempt, tutor, colleague, learner):
    assert "1 submitted attempt," in tutor.post("learner-erase", course, learner.member).text
    assert erase(tutor, colleague.member).status == 404
    assert course.members.count() == 3


@pytest.mark.parametrize("role", ["expert", "tutor"])
def test_one_who_became_staff_loses_their_work_and_keeps_their_place(course, schooled, tutor, classmate, role):
    member = people.accept(course.invitations.create(role=role, email=schooled.user.email), schooled.user)
    course.members.filter(pk=member.pk).update(student_id="S-4471")
    kept = held(classmate.member)
    assert f"Lena Roth {role.title()}" in tutor.get("privacy", course).text
    assert "Erase what Lena Roth did as a learner?" in tutor.get("learner-erase", course, member).text

    page = erase(tutor, member)
    assert "What they did as a learner is erased" in page.text
    assert "Lena Roth" not in page.text
    assert tables_holding(ANSWER, DRAFT, COMMENT, REASON, "S-4471") == set()
    assert [model for model, ids in held(member).items() if ids] == [Membership]
    assert (schooled.get("course", course).status, course.members.get(user=schooled.user).role) == (200, role)
    assert held(classmate.member) == kept


def test_the_operator_erases_the_work_of_one_who_became_staff(course, attempt, learner):
    people.accept(course.invitations.create(role="tutor", email=learner.user.email), learner.user)
    call_command("erase_learner", learner.user.email, yes=True)
    assert (Response.objects.count(), learner.get("privacy", course).status) == (0, 200)


def test_the_engine_no_longer_follows_a_decision_on_their_answer(quiz, salt, tutor, learner, classmate, work):
    twin = classmate.answer(quiz, *PARTLY).responses.get(question=salt.question)
    work()
    by_itself = tutor.ticks(twin)
    tutor.decide(salt, ticks=[])
    assert tutor.ticks(twin) == [] != by_itself
    erase(tutor, learner.member)
    assert tutor.ticks(twin) == by_itself


def test_their_account_and_work_in_another_course_stay(course, attempt, tutor, learner, outsider):
    other = outsider.member.course
    other.members.create(user=learner.user, role="learner", name="Lena Roth")
    erase(tutor, learner.member)
    assert (learner.get("course", course).status, learner.get("course", other).status) == (404, 200)


def test_saved_mail_loses_only_their_letters(
    tutor, learner, classmate, sit, work, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.EMAIL_BACKEND, settings.EMAIL_FILE_PATH = "django.core.mail.backends.filebased.EmailBackend", tmp_path
    for each in (learner, classmate):
        sit(each, PARTLY)
        each.post("lab-ask-time", each.member.course)
    work()

    def saved():
        return "".join(path.read_text() for path in tmp_path.iterdir())

    assert (saved().count("Subject:"), "Lena" in saved()) == (4, True)
    with django_capture_on_commit_callbacks() as after_commit:
        erase(tutor, learner.member)
    after_commit[-1]()
    assert (saved().count("Subject:"), "lena" in saved().lower()) == (2, False)


def test_it_waits_for_an_import_that_could_bring_them_back(course, attempt, tutor, learner, work):
    tutor.send(tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE))
    assert "being imported" in erase(tutor, learner.member).text
    assert learner.member.attempts.exists()
    work()
    assert "is erased" in erase(tutor, learner.member).text


def test_a_model_that_saw_them_is_flagged_and_can_be_deleted(
    course, salt, tutor, learner, django_capture_on_commit_callbacks
):
    def version(number):
        return Training.objects.create(course=course, by=tutor.user, number=number, read_at=timezone.now(), report={})

    earlier = version(1)
    tutor.decide(salt)
    later = version(2)
    later.folder.mkdir(parents=True, exist_ok=True)
    (later.folder / "model.safetensors").touch()
    tutor.post("training-activate", course, 2)
    page = erase(tutor, learner.member)
    assert "version 2 may have learned" in page.text
    assert "version 1" not in page.text
    assert tutor.get("training", course).text.count("may have learned") == 1

    with django_capture_on_commit_callbacks() as after_commit:
        for number in (1, 2):
            tutor.post("training-delete", course, number)
    after_commit[-1]()
    tutor.post("training-activate", course, 2)
    assert (model_loader.active_training(course.pk), later.folder.exists()) == (None, False)
    earlier.refresh_from_db()
    assert earlier.can_activate


def test_the_operator_erases_them_from_every_course_once_they_say_yes(attempt, learner, outsider):
    outsider.member.course.members.create(role="learner", name="L. Roth", email=learner.user.email)
    with pytest.raises(CommandError, match="Add --yes"):
        call_command("erase_learner", "Lena@example.org")
    assert User.objects.filter(pk=learner.user.pk).exists()
    call_command("erase_learner", "Lena@example.org", yes=True)
    assert tables_holding("Roth", "lena@") == set()
    for address in ("lena@example.org", ""):
        with pytest.raises(CommandError, match="No learner has"):
            call_command("erase_learner", address, yes=True)


def test_a_model_that_is_training_when_they_are_erased_is_flagged(course, salt, tutor, learner, work, monkeypatch):
    def erase_meanwhile(examples, *rest):
        assert examples
        erase(tutor, learner.member)
        raise NotEnoughDecisions

    monkeypatch.setattr("grading.engine.training.adapter_pipeline.fine_tune_adapters", erase_meanwhile)
    tutor.decide(salt)
    version = Training.objects.create(course=course, by=tutor.user, number=1)
    training.train.enqueue(training_id=version.pk)
    work()
    version.refresh_from_db()
    assert version.saw_erased
