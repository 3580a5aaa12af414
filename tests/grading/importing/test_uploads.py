from unittest.mock import Mock

import pytest
from django.utils import timezone

from grading import rubrics
from grading.importing import uploads
from grading.models import Upload
from tests.quiz import ANSWERS_FILE, RUBRIC_FILE
from tutormark.courses.models import Assessment, Attempt, Membership, Response
from tutormark.files import grids
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job

STORED = [
    ("Nia Okafor", "a1", "It evaporates."),
    ("Nia Okafor", "a2", "Some fuel."),
    ("a3", "a3", "  You see crystals."),
]


def stored():
    return list(Response.objects.order_by("pk").values_list("attempt__learner__name", "code", "text"))


def test_the_preview_stores_nothing_and_confirming_stores_what_it_showed(course, tutor, work):
    preview = tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE)
    work()
    assert all(part in preview.text for part in ("2 questions", "3 answers", "2 attempts"))
    assert not Assessment.objects.exists()
    tutor.send(preview)
    work()
    assert (stored(), Attempt.objects.count()) == (STORED, 2)
    assert set(Response.objects.values_list("state", flat=True)) == {"review"}


@pytest.mark.parametrize(
    ("rubric", "answers", "message"),
    [
        (RUBRIC_FILE + "q2,,c2,It needs heat,lots\n", ANSWERS_FILE, "rubric.csv, row 5: the weight “lots”"),
        (RUBRIC_FILE, ANSWERS_FILE + "a4,<q9>,Hm,,\n", "answers.csv, row 5: the question_id “<q9>”"),
        (RUBRIC_FILE, ANSWERS_FILE + "a4,q1,Hm,Raj,raj@\n", "answers.csv, row 5: “raj@” is not an e-mail"),
        (ANSWERS_FILE, RUBRIC_FILE, "rubric.csv, row 1: there is no column named"),
    ],
)
def test_one_bad_row_stores_nothing(course, tutor, rubric, answers, message):
    assert message in tutor.upload(course, rubric, answers).text
    assert not Upload.objects.exists()
    assert not Assessment.objects.exists()


def test_an_upload_over_the_limit_is_refused(course, tutor, monkeypatch):
    monkeypatch.setattr(grids, "MOST_BYTES", 1 << 20)
    assert "larger than 1 MB" in tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE + "\n" * (1 << 20)).text


def test_confirming_twice_and_running_twice_store_once(course, tutor, work):
    preview = tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE)
    seen_by_a_second_request = Upload.objects.get()
    tutor.send(preview)
    uploads.confirm(
        seen_by_a_second_request, Assessment(course=course), tutor.user, None, fills_gaps=False, learner_choices={}
    )
    work()
    Job.objects.update(state=Job.State.WAITING)
    work()
    assert (stored(), Assessment.objects.count()) == (STORED, 1)


def test_an_import_that_is_interrupted_goes_on_where_it_stopped(course, tutor, work, monkeypatch):
    monkeypatch.setattr(uploads, "BATCH", 1)
    tutor.send(tutor.upload(course, RUBRIC_FILE, ANSWERS_FILE))
    with monkeypatch.context() as patch:
        patch.setattr(uploads.premarking, "queue", Mock(side_effect=[None, RuntimeError]))
        run_job(Job.objects.get().pk)
    assert stored() == STORED[:2]
    Job.objects.update(due_at=timezone.now())
    work()
    assert stored() == STORED


@pytest.mark.parametrize(("meaning", "full_marks"), [("100", 100), ("total", 150)])
def test_weights_over_100_need_the_tutors_word(course, tutor, meaning, full_marks):
    preview = tutor.upload(course, RUBRIC_FILE.replace("evaporates,2", "evaporates,149"), ANSWERS_FILE)
    tutor.send(preview)
    assert not Assessment.objects.exists()
    tutor.send(preview, full_marks=meaning)
    assert [rubrics.rubric_of(each).full_marks for each in Assessment.objects.get().questions.all()] == [full_marks, 1]


def test_weights_of_just_100_leave_nothing_to_ask(imported):
    assessment = imported(RUBRIC_FILE.replace("evaporates,2", "evaporates,99"))
    assert rubrics.rubric_of(assessment.questions.first()).full_marks == 100


@pytest.mark.parametrize(("gaps", "total"), [("empty", "50.00"), ("unasked", "100.00")])
def test_the_tutor_says_what_a_missing_row_means(course, imported, tutor, gaps, total):
    assessment = imported(answers=ANSWERS_FILE + "a4,q2,Dry fuel.,Raj Nair,\n", gaps=gaps)
    for attempt in assessment.attempts.exclude(learner__email="nia@example.org"):
        tutor.confirm_all(attempt)
    tutor.post("release", assessment)
    totals = {name: cells[0] for name, cells in tutor.gradebook(course).items() if name != "Learner"}
    assert totals == {"Raj Nair": total, "a3": "33.33", "Nia Okafor": ""}


def test_an_address_finds_its_learner_and_a_name_alone_does_not(imported, learner, classmate):
    rubric = RUBRIC_FILE.partition("q2")[0]
    imported(
        rubric,
        "answer_id,question_id,answer,learner,email\n1,q1,x,L. Roth,LENA@example.org\n2,q1,y,Omar Aziz,\n",
        names_in_course="new",
    )
    assert [each.member.attempts.count() for each in (learner, classmate)] == [1, 0]


def test_a_second_upload_finds_named_learners_again_but_not_nameless_ones(imported):
    imported()
    imported()
    assert [Membership.objects.filter(name=name).count() for name in ("Nia Okafor", "a3")] == [1, 2]
