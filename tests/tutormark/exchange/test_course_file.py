import json
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from django.apps import apps
from django.conf import settings

from tests import banks, choices, lab
from tests.exports import preview
from tests.quiz import PARTLY, PERFECT
from tests.visitor import url
from tutormark.accounts.models import User
from tutormark.courses import people
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Attempt, Course, Question, Response
from tutormark.exchange.course_file import loading, views, zipping
from tutormark.exchange.course_file.tables import tables
from tutormark.jobs import running
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job
from tutormark.privacy.tasks import tidy

# Secrets, uploads under way, and what the engine works out again.
LEFT_OUT = {"courses.course", "courses.invitation", "grading.upload", "mcq.upload", "labscore.upload"}
LEFT_OUT |= {"grading.suggestion", "grading.training", "grading.activation", "grading.survey", "grading.trial"}
LEFT_OUT |= {"grading.place", "courses.parcel", "courses.piece", "courses.preview"}
LEFT_OUT |= {"grading.suggestionrefresh", "grading.errorestimate"}
LEFT_OUT |= {"grading.endpointapproval", "grading.rubricdraft"}
LEFT_OUT |= {"courses.erasedidentifier", "courses.absorbedmembership"}


def export(tutor, course):
    return b"".join(tutor.client.get(url("course-export", course)).streaming_content)


@pytest.fixture
def bring(tutor, course, work):
    def upload_and_confirm(data, into=course, by=tutor):
        page = preview(by, into, data, "course.json")
        by.send(page)
        work()
        return by.open(page.path) if "/imports/" in page.path else page

    return upload_and_confirm


@pytest.fixture
def taught(course, quiz, tutor, learner, classmate, sit, work):
    """The course, with every kind of question answered, a changed mark, and a second release."""
    first = sit(learner, PARTLY)
    tutor.decide(first.responses.first(), ticks=[1, 2], comment="Zürich ✓")
    tutor.client.post(url("release", quiz))
    classmate.answer(quiz, *PERFECT)
    tutor.edit_concept(quiz.questions.last(), 3, weight=2)
    exam = choices.import_exam(tutor, course, work)
    key = exam.questions.first().key_versions.get()
    key.options[0]["values"] = {str(course.areas.get(name="Energy").pk): "0.5"}
    key.pk, key._state.adding = None, True
    key.save()
    practical = course.assessments.create(title="Practical", is_open=True)
    lab.sit(classmate, lab.add_question(tutor, practical, course.procedures.create(definition=lab.TEA)), lab.FILL)
    short = banks.import_bank(tutor, course, work, "Two and two? {=four =%50%4#In words.}")
    short.questions.get().pictures.create(media_type="image/png", data=b"\x89PNG\r\n\xff")
    banks.sit(classmate, short, "4")
    for assessment in (exam, practical, short):
        tutor.client.post(url("release", assessment))
    work()
    assert set(Question.objects.values_list("kind", flat=True)) == KINDS.keys()
    return course


def test_every_table_is_in_the_file_or_left_out_on_purpose():
    models = {
        model._meta.label_lower
        for app in ["courses", *settings.KIND_APPS]
        for model in apps.get_app_config(app).get_models()
    }
    assert models - {table.name for table in tables()} == LEFT_OUT


def test_a_course_imports_again_equal(taught, tutor, bring):
    data = export(tutor, taught)
    assert "“Science” is imported" in bring(data).text
    copy = Course.objects.last()
    assert copy != taught
    assert export(tutor, copy) == data
    assert tutor.gradebook(copy) == tutor.gradebook(taught)

    def feedback(course):
        released = Attempt.objects.filter(assessment__course=course).exclude(release=None)
        return [tutor.get("attempt-feedback", attempt).text for attempt in released]

    def suggested(course):
        return [
            tutor.ticks(each) for each in Response.objects.filter(question__assessment__course=course, state="review")
        ]

    assert feedback(copy) == feedback(taught)
    assert suggested(copy) == suggested(taught) != []


def test_it_fills_an_empty_course_and_lets_nobody_else_in_until_they_are_invited(
    taught, tutor, outsider, learner, bring
):
    theirs = outsider.member.course
    bring(export(tutor, taught), theirs, outsider)
    theirs.refresh_from_db()
    assert (theirs.title, theirs.assessments.count()) == ("Science", 4)
    assert tutor.get("course", theirs).status == learner.get("course", theirs).status == 404
    attempt = theirs.assessments.first().attempts.first()
    assert (attempt.release.by.name, attempt.release.by.is_active) == ("Tess Ward", False)

    people.accept(theirs.invitations.create(role="learner", email=learner.user.email), learner.user)
    assert "Zürich ✓" in learner.get("result", attempt).text


def test_a_course_shows_only_when_whole_and_a_killed_import_leaves_nothing_over(
    quiz, tutor, learner, sit, work, monkeypatch
):
    sit(learner, PARTLY)
    data = export(tutor, quiz.course)
    tutor.send(preview(tutor, quiz.course, data, "course.json"))
    job = Job.objects.get(task="exchange.store")
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(loading, "_check", sys.exit)
        run_job(job.pk)
    assert tutor.get("course", Course.objects.exclude(pk=quiz.course_id).get()).status == 404

    Job.objects.filter(pk=job.pk).update(state=Job.State.WAITING)
    work()
    assert export(tutor, Course.objects.exclude(pk=quiz.course_id).get()) == data
    assert User.objects.count() == 3


def test_a_course_too_large_to_upload_comes_as_a_zip_that_imports(quiz, tutor, learner, sit, bring, monkeypatch):
    sit(learner, PARTLY)
    plain = export(tutor, quiz.course)
    with monkeypatch.context() as patch:
        patch.setattr(views, "MOST_BYTES", len(plain) - 1)
        packed = export(tutor, quiz.course)
    assert len(packed) < len(plain)
    assert "“Science” is imported" in bring(packed).text
    assert export(tutor, Course.objects.last()) == plain
    monkeypatch.setattr(zipping, "MOST_UNPACKED_BYTES", len(plain) - 1)
    assert "move it with a backup" in preview(tutor, quiz.course, packed, "course.zip").text


@pytest.mark.parametrize(("killed_at", "courses"), [((loading, "_check"), 1), ((running, "_record"), 2)])
def test_an_import_that_is_given_up_leaves_no_hidden_course(
    quiz, tutor, learner, sit, work, monkeypatch, killed_at, courses
):
    sit(learner, PARTLY)
    tutor.send(preview(tutor, quiz.course, export(tutor, quiz.course), "course.json"))
    job = Job.objects.filter(task="exchange.store")
    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(*killed_at, lambda *arguments: sys.exit())
        run_job(job.get().pk)
    job.update(state=Job.State.FAILED)
    tidy.enqueue()
    work()
    assert (Course.objects.count(), User.objects.count()) == (courses, courses + 1)


def test_drafts_stay_private(quiz, tutor, learner):
    draft = learner.start(quiz)
    learner.client.post(url("draft", draft), {f"answer_{quiz.questions.first().pk}": "Half a thought"})
    assert draft.responses.exists()
    assert b"Half a thought" not in export(tutor, quiz.course)


@pytest.mark.parametrize(
    ("table", "change", "message"),
    [
        ("courses.mark", {"details": {"rubric": 99}}, "in courses.mark, id 1, something is named that is not there"),
        ("courses.response", {"attempt": 99}, "the attempt is not valid"),
        ("courses.question", {"marks": "lots"}, "the marks is not valid"),
        ("courses.question", {"kind": "dance"}, "something is named that is not there"),
        ("courses.picture", {"media_type": "text/html"}, "the media_type is not valid"),
        ("courses.relevance", {"level": 9}, "don't fit together"),
        ("grading.rubric", {"question": 2, "version": 2}, "don't fit together"),
    ],
)
def test_a_file_that_was_tampered_with_stores_nothing(quiz, tutor, learner, sit, bring, table, change, message):
    sit(learner, PARTLY)
    quiz.questions.first().pictures.create(media_type="image/png", data=b"")
    document = json.loads(export(tutor, quiz.course))
    document[table][0] |= change
    assert message in bring(json.dumps(document)).text
    assert (Course.objects.count(), User.objects.count()) == (1, 2)


@pytest.mark.parametrize("ending", ['"title": "Sci', '"title": ' + "[" * 100_000])
def test_a_cut_off_or_deeply_nested_file_is_refused(tutor, course, ending):
    assert "damaged or cut off" in preview(tutor, course, '{"format": "tutormark-course", ' + ending).text


def test_course_file_from_0_1_0_imports_whole_and_fixes_wording(tutor, bring):
    stored = Path(__file__).with_name("stored")
    bring((stored / "course-0.1.0.json").read_bytes())
    course = Course.objects.last()
    assert tutor.gradebook(course) == json.loads((stored / "gradebook-0.1.0.json").read_text())
    attempts = Attempt.objects.exclude(release=None)
    pages = [tutor.get("attempt-feedback", attempt).text for attempt in attempts]
    assert "Zürich ✓" in pages[0]
    Question.objects.update(text="Reworded")
    assert [tutor.get("attempt-feedback", attempt).text for attempt in attempts] == pages
