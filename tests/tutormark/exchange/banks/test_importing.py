import io
import json
from fractions import Fraction

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import banks, choices
from tests.banks import MOODLE_XML, PNG
from tests.visitor import url
from tutormark.courses.models import Parcel, Question
from tutormark.exchange.banks import storing
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job


@pytest.fixture
def load(tutor, course, work):
    return lambda content, **fields: banks.import_bank(tutor, course, work, content, **fields)


def scores(attempt):
    return [response.mark and response.mark.score for response in attempt.responses.order_by("question__number")]


def test_the_preview_says_what_it_will_do_and_stores_nothing(tutor, course):
    page = banks.upload(tutor, course, MOODLE_XML, "week_1.xml")
    assert "week_1.xml is a Moodle XML question bank" in page.text
    assert "4 questions will be imported, and 1 skipped" in page.text
    assert "(“Neutral”): Skipped: tutormark has no questions of the type “numerical”" in page.text
    assert page.fields["concepts_3"] == ["Tell the teacher (weight 2)\nWear gloves (weight 1)"]
    assert not course.assessments.exists()


def test_inspect_prints_what_the_preview_shows(tmp_path):
    (tmp_path / "bank").write_text(MOODLE_XML)
    call_command("inspect", tmp_path / "bank", stdout=(out := io.StringIO()))
    printed = json.loads(out.getvalue())
    assert (printed["format"], printed["questions"]) == ("moodle-xml", 5)
    assert printed["types"] == dict.fromkeys(["multi", "shortanswer", "truefalse", "essay", "numerical"], 1)
    assert [problem["place"] for problem in printed["problems"]] == ["question 5 (“Neutral”)"]


def test_answers_earn_what_they_would_in_moodle(load, course, learner, classmate):
    assessment = load(MOODLE_XML)
    assert [float(question.marks) for question in assessment.questions.all()] == [2.125, 1, 1, 3]
    assert scores(banks.sit(learner, assessment, ["A", "C", "D"], "Nb", "B", "")) == [Fraction(1, 5), 0.5, 1, None]
    assert scores(banks.sit(classmate, assessment, ["B", "C"], "na", "A", "")) == [0, 0, 0, None]
    assert [area.name for area in course.areas.all()] == ["Mixtures", "Energy", "Forces", "Acids/bases"]
    assert assessment.questions.first().relevances.get().area.name == "Energy"


@pytest.mark.parametrize(
    ("answers", "ticked", "earned"),
    [("~%100%a ~%100%b ~c", ["A"], 1), ("~%100%a ~%100%b ~c", ["A", "B"], 1), ("~%25%a ~%25%b ~c", ["A", "B"], 0.5)],
)
def test_fractions_that_do_not_total_one_are_not_rescaled(load, learner, answers, ticked, earned):
    assert scores(banks.sit(learner, load(f"Which? {{{answers}}}"), ticked)) == [earned]


@pytest.mark.parametrize(("second", "total"), [("A", 25), ("B", 0)])
def test_a_penalty_counts_against_other_questions_but_no_total_is_negative(load, tutor, learner, second, total):
    assessment = load("One? {=a ~%-50%b}\n\nTwo? {=a ~b}")
    attempt = banks.sit(learner, assessment, "B", second)
    tutor.post("release", assessment)
    assert attempt.releases.get().total == total


def test_saving_an_imported_question_untouched_changes_no_mark(load, tutor, learner):
    assessment = load(MOODLE_XML)
    banks.sit(learner, assessment, ["A", "D"], "Nb", "B", "")
    for question in assessment.questions.all():
        assert "is saved" in tutor.send(tutor.get("question-edit", question)).text
    tutor.send(tutor.get("values", assessment.questions.first()))
    assert not assessment.changes.exists()


def test_a_learner_sees_the_picture_and_no_markup_or_notes(load, tutor, learner):
    assessment = load(MOODLE_XML)
    tutor.post("assessment-open", assessment)
    page = learner.get("answer", learner.start(assessment))
    picture = assessment.questions.first().pictures.get()
    assert "What does a fire need? [Picture 1]" in page.text
    assert "O₂" in page.text
    assert f'src="{picture.get_absolute_url()}" alt="A flame"' in page.html
    assert not [secret for secret in ("alert(1)", "triangle", "Wear gloves") if secret in page.html]
    assert learner.client.get(picture.get_absolute_url()).content == PNG


@pytest.mark.parametrize("attempts", [1, 2])
def test_general_feedback_waits_until_the_key_may_be_seen(load, tutor, learner, attempts):
    assessment = load("Ice floats. {T####It is less dense.}")
    attempt = banks.sit(learner, assessment, "B")
    tutor.change_settings(assessment, attempts_allowed=attempts)
    tutor.post("release", assessment)
    assert ("less dense" in learner.get("result", attempt).text) == (attempts == 1)


def test_the_tutor_corrects_the_draft_of_concepts(load, tutor):
    assessment = load(MOODLE_XML, concepts_3="Tell an adult (3 marks)\r\nWash it off")
    assert "Tell an adult (weight 3) Wash it off (weight 1)" in tutor.get("assessment", assessment).text


def test_an_essay_without_notes_is_pre_marked_once_it_has_concepts(load, tutor, learner, work):
    assessment = load("Why does ice float? {}")
    response = banks.sit(learner, assessment, "It is less dense.").responses.get()
    work()
    assert "This question has no key concepts" in tutor.get("assessment", assessment).text
    assert "no key concepts yet" in tutor.get("review", response).text
    assert tutor.decide(response).status == 200
    assert response.mark is None
    tutor.edit_concept(response.question, 1, text="It is less dense", weight=1)
    work()
    assert tutor.ticks(response) == [1]
    assert "has no key concepts" not in tutor.get("assessment", assessment).text


def test_confirming_twice_imports_once(tutor, course, work):
    page = banks.upload(tutor, course, "Ice floats. {T}")
    tutor.send(page)
    tutor.send(page)
    work()
    assert "Imported 1 question." in tutor.send(page).text
    assert (course.assessments.count(), Parcel.objects.count()) == (1, 0)


def test_a_crash_midway_stores_nothing(tutor, course, monkeypatch):
    tutor.send(banks.upload(tutor, course, MOODLE_XML))
    monkeypatch.setattr(storing, "by_kind", None)
    run_job(Job.objects.get().pk)
    assert (course.assessments.count(), Question.objects.count(), course.areas.count()) == (0, 0, 3)


def test_more_questions_cost_no_more_queries(load):
    counts = []
    for copies in (1, 10):
        with CaptureQueriesContext(connection) as queries:
            load("A? {T}\n\nB? {=b}\n\nC? {}\n\n" * copies)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_export_imports_again_as_the_same_questions(load, tutor):
    xml = tutor.client.get(url("bank-download", load(MOODLE_XML))).content
    for before, after in zip(banks.read(MOODLE_XML).questions, banks.read(xml).questions, strict=True):
        assert vars(after) | {"category": after.category[-1]} == vars(before) | {"category": before.category[-1]}


def test_an_export_keeps_text_as_text_and_says_what_moodle_marks_otherwise(quiz, tutor):
    text = "Is a < b & <b>c</b>?\n  x = 1"
    choices.write(tutor, quiz, text, ["Fuel*", "Heat*", "Sand"], style="multi", scheme="all-or-nothing")
    assert "Question 3: Moodle adds up each tick's share" in tutor.get("bank-export", quiz).text
    _, fire, choice = banks.read(tutor.client.get(url("bank-download", quiz)).content).questions
    assert (fire.full_weight, len(fire.concepts), fire.marks, choice.text) == (2, 3, 3, text)
