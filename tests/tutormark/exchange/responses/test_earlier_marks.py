from fractions import Fraction

import pytest

from grading.models import Remembered
from tests import exports
from tests.quiz import RUBRIC_FILE
from tests.visitor import url

MARKED = """\
Name;Q1;Q2;Q1 mark;Q2 mark;Feedback on Q2
Nia;Leave it in the sun.;Wood.;1;1,5;Name another.
Sam;It evaporates.;Air.;0;;
"""
DECISIONS = """\
question_id,answer,concept_id,present
q1,Leave it in the sun.,c1,1
q1,Leave it in the sun.,c2,0
"""


def scores(assessment):
    return [
        [each.mark and each.mark.score for each in attempt.responses.order_by("question__number")]
        for attempt in assessment.attempts.all()
    ]


def test_marks_become_decisions_and_an_empty_cell_is_not_zero(quiz, bring, tutor, learner, work):
    assert "with 3 earlier marks" in bring(MARKED, into=quiz.pk).text
    assert scores(quiz) == [[1, Fraction(1, 2)], [0, None]]
    nia = quiz.attempts.first()
    tutor.client.post(url("release", quiz))
    assert "Name another." in tutor.get("attempt-feedback", nia).text
    assert tutor.gradebook(quiz.course)["Nia"][0] == "62.50"
    assert tutor.get("review", nia.responses.get(question__number=2)).status == 200

    later = learner.answer(quiz, "Leave it in the sun.", "Wood.")
    work()
    # Full marks tell that every concept was there. Half marks don't tell which.
    assert [tutor.ticks(each) for each in later.responses.order_by("question__number")] == [[1, 2], []]


@pytest.mark.parametrize(
    ("choice", "nias", "sams"),
    [({}, [None, None], [None, None]), ({"taking": "above-zero"}, [Fraction(1, 2), None], [None, None])],
)
def test_the_zeros_that_canvas_writes_for_unmarked_essays_are_not_taken(mixed, bring, choice, nias, sams):
    bring(exports.CANVAS, **choice)
    assert scores(mixed) == [[*nias, 1], [*sams, 0]]


def test_full_marks_for_any_two_do_not_tell_which_two(quiz, bring):
    bring(MARKED.replace(";1;1,5;", ";1;3;"), into=quiz.pk)
    assert scores(quiz)[0] == [1, 1]
    assert not Remembered.objects.filter(concept__question__number=2).exists()


def test_marks_added_later_never_replace_a_decision_made_here(quiz, bring, tutor):
    bring(MARKED, taking="none", into=quiz.pk)
    tutor.decide(quiz.attempts.first().responses.get(question__number=1), ticks=[2])
    bring(MARKED)
    assert scores(quiz) == [[Fraction(1, 3), Fraction(1, 2)], [0, None]]


def test_moodles_grades_report_marks_the_answers_of_its_responses_report(mixed, bring):
    bring(exports.MOODLE, into=mixed.pk)
    bring(
        "Last name,First name,Email address,Status,Grade/10.00,Q. 1 /2.00,Q. 2 /6.00,Q. 3 /2.00\n"
        "Okafor,Nia,nia@example.org,Finished,Not yet graded,0.50,Requires grading,2.00\n"
        "Li,Joy,joy@example.org,Finished,10,2,6,2\nOverall average,,,,5,1,3,1\n",
        into=mixed.pk,
    )
    assert scores(mixed) == [[Fraction(1, 4), None, 1], [None, None, 0]]
    assert not mixed.course.members.filter(email="joy@example.org").exists()


@pytest.mark.parametrize(("mark", "reason"), [("4", "is not from 0 to the question's 3"), ("good", "is not a number")])
def test_a_mark_that_cannot_be_stores_nothing(quiz, bring, mark, reason):
    assert reason in bring(MARKED.replace("1,5", mark), into=quiz.pk).text
    assert not quiz.attempts.exists()


def test_decisions_on_concepts_teach_the_engine_which_reads_their_answers(imported, bring, tutor):
    swapped = RUBRIC_FILE.replace("c1,The water", "c2,The water").replace("c2,What is", "c1,What is")
    assessment = imported(swapped)
    bring(DECISIONS, into=assessment.pk)
    bring(DECISIONS, into=assessment.pk, nameless_repeats="known")
    taught = Remembered.objects.exclude(suggestion=None).order_by("concept")
    assert [(each.concept.text, each.present) for each in taught] == [
        ("The water evaporates", False),
        ("What is left forms crystals", True),
    ]


def test_a_decision_on_an_unknown_concept_is_refused(quiz, bring):
    mapping = {"into": quiz.pk, f"column-{quiz.pk}-0": quiz.questions.first().pk}
    assert "the concept “c7” is not in the rubric" in bring(DECISIONS.replace("c2", "c7"), **mapping).text
