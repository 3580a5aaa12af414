import re

import pytest

from tests import choices
from tests.exports import preview, preview_into, stored
from tests.quiz import RUBRIC_FILE
from tests.sample_files import read_sample
from tutormark.courses.models import Attempt, ErasedIdentifier
from tutormark.exchange.responses import storing
from tutormark.jobs.models import Job
from tutormark.jobs.queueing import retry
from tutormark.jobs.running import run_job
from tutormark.privacy.erasing import erase
from tutormark.privacy.models import Erasure

MARIAS = "Name,Why?\nMaria Rossi,Because.\nMaria Rossi,No idea.\n"
CLASS = "Name,Email,Why?\nNia Okafor,nia@example.org,Sun.\nSam Reyes,sam@example.org,Wind.\n"


def get_row_field(page, row):
    return re.search(rf'name="(learner-{row}-\w+)"', page.html)[1]


def count_attempts(course, name):
    return [member.attempts.count() for member in course.members.filter(name=name).order_by("pk")]


@pytest.mark.parametrize(("choice", "expected"), [("new", [1, 1]), ("row-2", [2])])
def test_import_repeated_name_requires_choice(course, tutor, work, choice, expected):
    page = tutor.send(preview(tutor, course, MARIAS))
    work()
    assert not Attempt.objects.exists()
    assert "Row 3: Maria Rossi Needs an answer" in page.text
    tutor.send(page, **{get_row_field(page, 3): choice})
    work()
    assert count_attempts(course, "Maria Rossi") == expected


def test_import_namesakes_again_asks_nothing_and_adds_nothing(course, bring):
    bring(MARIAS, names_in_file="new")
    assert "Nothing was added" in bring(MARIAS).text
    assert count_attempts(course, "Maria Rossi") == [1, 1]


@pytest.mark.parametrize(("choice", "expected"), [("new", [1, 1]), ("same", [2])])
def test_import_name_from_earlier_file_requires_choice(course, bring, choice, expected):
    bring("Name,Why?\nRené Roy,Because.\n")
    table = 'Name,How?\n"ROY, Rene\u0301",So.\n'
    assert "The course already has learners with these names" in bring(table).text
    bring(table, names_in_course=choice)
    assert [member.attempts.count() for member in course.members.filter(role="learner").order_by("pk")] == expected


def test_import_row_choice_overrides_choice_for_all(course, tutor, work, learner, classmate):
    page = preview(tutor, course, "Name,Why?\nLena Roth,Sun.\nOmar Aziz,Wind.\n")
    tutor.send(page, names_in_course="same", **{get_row_field(page, 3): "new"})
    work()
    assert [count_attempts(course, name) for name in ("Lena Roth", "Omar Aziz")] == [[1], [0, 1]]


def test_import_choice_of_member_from_another_course_is_rejected(course, tutor, work, learner, outsider):
    page = preview(tutor, course, "Name,Why?\nLena Roth,Sun.\n")
    tutor.send(page, **{get_row_field(page, 2): f"member-{outsider.member.pk}"})
    work()
    assert not Attempt.objects.exists()


def test_import_namesakes_with_different_addresses_asks_nothing(course, bring):
    bring(read_sample("essay_quiz-responses.csv"))
    assert count_attempts(course, "Ann Smith") == [1, 1]


def test_import_namesake_added_after_preview_is_refused(course, tutor, work):
    page = preview(tutor, course, "Name,Why?\nMaria Rossi,Because.\n")
    tutor.send(page)
    course.members.create(role="learner", name="Maria Rossi")
    work()
    assert "The course has changed since the preview" in tutor.open(page.path).text
    assert not Attempt.objects.exists()


def test_import_resumed_after_crash_keeps_choices(course, tutor, work, monkeypatch):
    page = preview(tutor, course, MARIAS + "Maria Rossi,Third.\n")
    calls = iter([storing.hand_over] * 2)
    with monkeypatch.context() as patch:
        patch.setattr(storing, "ROWS_TO_A_BATCH", 1)
        patch.setattr(storing, "hand_over", lambda *arguments: next(calls)(*arguments))
        tutor.send(page, **{get_row_field(page, 3): "new", get_row_field(page, 4): "row-3"})
        run_job((job := Job.objects.get(task="exchange.store")).pk)
    job.refresh_from_db()
    retry(job)
    work()
    assert count_attempts(course, "Maria Rossi") == [1, 2]


def test_roster_name_only_learners_are_offered_for_linking(course, tutor, work, bring):
    bring(read_sample("names-only.csv"), names_in_file="new")
    page = preview(tutor, course, "Name,Email\nTom Lee,tom@example.org\nMia Wong,mia@example.org\n")
    page = tutor.send(page, names_in_course="same")
    assert "Row 2: Tom Lee · tom@example.org Needs an answer" in page.text
    second_tom = course.members.filter(name="Tom Lee").last()
    tutor.send(page, **{get_row_field(page, 2): f"member-{second_tom.pk}"})
    work()
    assert [attempt.learner.email for attempt in Attempt.objects.all()] == ["", "tom@example.org", "mia@example.org"]


def test_roster_two_addresses_for_one_name_only_learner_requires_row_choices(course, tutor, work, bring):
    bring("Name,Why?\nAnn Smith,Sun.\n")
    page = preview(tutor, course, "Name,Email\nAnn Smith,a1@example.org\nAnn Smith,a2@example.org\n")
    assert "Needs an answer" in tutor.send(page, names_in_course="same").text
    work()
    assert Attempt.objects.get().learner.email == ""


def test_roster_unconfirmed_account_is_not_offered(course, tutor, learner):
    learner.member.email = ""
    learner.member.save()
    assert "Who are they?" not in preview(tutor, course, "Name,Email\nLena Roth,lena@example.org\n").text


def test_roster_existing_learners_previews_none_to_add(course, tutor, bring):
    bring(CLASS)
    page = preview(tutor, course, "Name,Email\nNia Okafor,nia@example.org\nSam Reyes,SAM@example.org\n")
    assert "0 learners to add 2 in the course already" in page.text


@pytest.mark.parametrize(("choice", "attempt_count"), [("new", 3), ("known", 2)])
def test_import_nameless_rows_with_earlier_answers_requires_choice(course, tutor, work, bring, choice, attempt_count):
    bring("Q1,Q2\nSun.,Fuel.\n")
    assessment = course.assessments.get()
    page = tutor.send(preview_into(tutor, assessment, "Q1,Q2\nSun.,Fuel.\nWind.,Air.\n"))
    assert "1 row names nobody, and has the same answers as an attempt imported before" in page.text
    tutor.send(page, nameless_repeats=choice)
    work()
    assert assessment.attempts.count() == attempt_count


@pytest.mark.parametrize(("choice", "names"), [("skip", []), ("new", ["Nia Okafor"])])
def test_import_longer_export_with_erased_learner_requires_choice(course, bring, choice, names):
    bring(CLASS)
    erase(course, [course.members.get(name="Nia Okafor")], Erasure.Cause.TUTOR)
    longer = CLASS + "Joy Li,joy@example.org,Heat.\n"
    assert "Learners who were erased from this course" in bring(longer).text
    assert Attempt.objects.count() == 1
    bring(longer, erased_learners=choice)
    assert [name for name, _ in stored(course.assessments.get())] == ["Sam Reyes", *names, "Joy Li"]


def test_erased_identifiers_depend_on_secret_key(course, tutor, bring, settings):
    bring(CLASS)
    erase(course, [course.members.get(name="Nia Okafor")], Erasure.Cause.TUTOR)
    settings.SECRET_KEY = "another key"
    erase(course, [course.members.create(role="learner", name="Nia Okafor")], Erasure.Cause.TUTOR)
    assert ErasedIdentifier.objects.count() == 3


@pytest.mark.parametrize(("choice", "expected"), [("new", [0, 1]), ("same", [1])])
def test_rubric_upload_namesake_requires_choice(course, tutor, work, learner, choice, expected):
    answers = "answer_id,question_id,answer,learner\n1,q1,Sun.,Lena Roth\n2,q2,Air.,Lena Roth\n"
    page = tutor.send(tutor.upload(course, RUBRIC_FILE, answers))
    assert not course.assessments.exists()
    tutor.send(page, names_in_course=choice)
    work()
    assert count_attempts(course, "Lena Roth") == expected


def test_rubric_upload_erased_learner_can_be_left_out(course, imported):
    imported()
    erase(course, [course.members.get(name="Nia Okafor")], Erasure.Cause.TUTOR)
    assert [name for name, _ in stored(imported(erased_learners="skip"))] == ["a3"]


def test_choice_upload_namesakes_and_erased_learner_require_choices(course, tutor, work):
    choices.import_exam(tutor, course, work)
    erase(course, [course.members.get(name="Joy")], Erasure.Cause.TUTOR)
    page = tutor.send(choices.upload(tutor, course, responses=choices.RESPONSES_FILE + "Sam,A,B,A\n"))
    assert course.assessments.count() == 1
    tutor.send(page, names_in_course="same", names_in_file="new", erased_learners="skip")
    work()
    assert [count_attempts(course, name) for name in ("Nia", "Sam", "Joy")] == [[2], [2, 1], []]
    assert stored(course.assessments.last())[-1] == ("Sam", ["A", "B", "A"])
