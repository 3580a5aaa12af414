from fractions import Fraction

import pytest

from grading import rubrics
from grading.rubrics import Wording
from grading.verdicts import rubric_id_of
from tests.quiz import PARTLY, PERFECT, SALT_CONCEPTS
from tutormark.courses.models import Mark


@pytest.mark.parametrize(("rule", "full_marks"), [("all", 100), ("two", 50), ("one", 20), ("custom", 75)])
def test_full_marks_follow_the_rule(quiz, tutor, rule, full_marks):
    tutor.write_question(quiz, "Name metals.", {"Iron": 50, "Tin": 20, "Zinc": 30, "": ""}, rule=rule, full_marks=75)
    question = quiz.questions.get(number=3)
    assert rubrics.rubric_of(question).full_marks == full_marks
    assert tutor.get("question-edit", question).fields["rule"] == [rule]


@pytest.mark.parametrize("concepts", [{"": 1}, {"Iron": 0}, {"Iron": ""}, {"Iron": -1}, {"Iron": 1, "iron": 1}])
def test_a_rubric_that_cannot_score_is_refused(quiz, tutor, concepts):
    assert tutor.write_question(quiz, "Name metals.", concepts).fields["text"] == ["Name metals."]
    assert quiz.questions.count() == 2


def test_editing_one_concept_marks_only_that_concept_again(salt, tutor, work, predictor):
    predictor.asked.clear()
    tutor.edit_concept(salt.question, 2, text="Starts with It")
    work()
    assert [(pair.concept, pair.answer) for pair in predictor.asked] == [("Starts with It", salt.text)]
    assert tutor.ticks(salt) == [1, 2]


@pytest.mark.parametrize("field", ["text", "model_answer"])
def test_rewording_what_the_engine_reads_marks_the_question_again(salt, tutor, work, predictor, field):
    predictor.asked.clear()
    tutor.send(tutor.get("question-edit", salt.question), **{field: "Other words"})
    work()
    assert [pair.concept for pair in predictor.asked] == list(SALT_CONCEPTS)


def test_a_new_weight_rescores_with_no_model_and_is_on_record(salt, tutor, colleague, work, predictor):
    tutor.decide(salt, comment="Kept")
    first = salt.mark
    predictor.asked.clear()
    colleague.edit_concept(salt.question, 1, weight=1)
    work()
    salt.refresh_from_db()
    mark = salt.mark
    assert (mark.score, mark.comment, mark.by, mark.replaces) == (Fraction(1, 2), "Kept", colleague.user, first)
    assert rubric_id_of(mark) == salt.question.rubrics.get(version=2).pk
    assert predictor.asked == []


def test_a_new_concept_reopens_the_answer_and_a_rejected_suggestion_stays_rejected(salt, tutor, work):
    tutor.decide(salt, [])
    tutor.edit_concept(salt.question, 3, text="Starts with It", weight=1)
    work()
    salt.refresh_from_db()
    assert (salt.state, salt.mark.score) == ("review", None)
    assert tutor.ticks(salt) == [3]


def test_a_removed_concept_no_longer_counts(salt, tutor):
    tutor.decide(salt)
    tutor.edit_concept(salt.question, 2, text="")
    salt.refresh_from_db()
    assert (salt.state, salt.mark.score) == ("decided", 1)


def test_a_tutors_own_score_outlives_an_edit(salt, tutor):
    tutor.decide(salt, override=10, reason="Copied")
    tutor.edit_concept(salt.question, 1, text="The water boils")
    salt.refresh_from_db()
    assert (salt.state, salt.mark.score) == ("decided", Fraction(1, 10))


def test_the_preview_saves_nothing_and_says_what_would_reopen(salt, tutor):
    tutor.decide(salt)
    page = tutor.edit_concept(salt.question, 1, text="The water boils", confirmed=False)
    assert "1 decided answer will go back to review" in page.text
    assert "keep the decisions" in page.text
    assert Wording.of(rubrics.rubric_of(salt.question)).concepts == list(SALT_CONCEPTS.items())


def test_fixing_a_typo_keeps_decisions_and_releases_and_is_on_record(quiz, learner, tutor, sit):
    attempt = sit(learner, PARTLY)
    marks = Mark.objects.count()
    tutor.edit_concept(quiz.questions.first(), 1, text="Water evaporates", same_meaning="on", confirmed=False)
    attempt.refresh_from_db()
    assert (attempt.state, Mark.objects.count()) == ("released", marks)
    assert "1The water evaporates" in learner.get("result", attempt).text
    change = quiz.changes.get()
    assert change.before.startswith("The water evaporates")
    assert change.after.startswith("Water evaporates")


def test_a_corrected_concept_is_found_again_in_open_answers(salt, tutor, work):
    tutor.edit_concept(salt.question, 2, text="Starts with It", same_meaning="on")
    work()
    assert tutor.ticks(salt) == [1, 2]


def test_swapping_two_concepts_is_no_correction(salt, tutor):
    tutor.decide(salt, [1])
    first, second = SALT_CONCEPTS
    swapped = {"concept-0-text": second, "concept-1-text": first, "concept-0-same_meaning": "on"}
    tutor.send(tutor.get("question-edit", salt.question), confirmed="", **swapped)
    assert tutor.ticks(salt) == [2]


def test_a_new_concept_leaves_alone_the_answers_whose_score_it_cannot_change(quiz, learner, classmate, tutor, sit):
    full, blank = sit(learner, PERFECT), sit(classmate, ("", ""))
    tutor.edit_concept(quiz.questions.last(), 4, text="It needs a spark", weight=1, confirmed=False)
    assert len(rubrics.rubric_of(quiz.questions.last()).criteria.all()) == 4
    assert [each.state for each in quiz.attempts.filter(pk__in=[full.pk, blank.pk])] == ["released", "released"]


def test_any_two_does_not_count_a_misconception_as_one(quiz, tutor):
    fire = quiz.questions.last()
    tutor.edit_concept(fire, 4, text="It needs luck", is_misconception="on")
    assert (rubrics.rubric_of(fire).full_marks, tutor.get("question-edit", fire).fields["rule"]) == (2, ["two"])


def test_a_removed_concept_leaves_the_feedback_even_where_the_score_stays(quiz, learner, tutor, sit):
    tutor.change_settings(quiz, shows_missed="on")
    attempt = sit(learner, PERFECT)
    assert "It needs heat" in learner.get("result", attempt).text
    tutor.edit_concept(quiz.questions.last(), 3, text="")
    tutor.post("release", quiz)
    assert "It needs heat" not in learner.get("result", attempt).text


def test_taking_a_new_concept_out_again_decides_the_answer_again(salt, tutor):
    tutor.decide(salt)
    tutor.edit_concept(salt.question, 3, text="It is warm", weight=1)
    tutor.edit_concept(salt.question, 3, text="")
    salt.refresh_from_db()
    assert (salt.state, salt.mark.score) == ("decided", Fraction(2, 3))


def test_an_edit_does_not_bring_back_an_undone_decision(salt, tutor):
    tutor.decide(salt)
    tutor.undo(salt)
    tutor.edit_concept(salt.question, 1, weight=5)
    salt.refresh_from_db()
    assert salt.mark.score is None


def test_a_concept_that_gains_a_weight_reopens_answers_with_a_suggestion(salt, tutor, work):
    tutor.decide(salt)
    tutor.edit_concept(salt.question, 3, text="Starts with It", weight=0)
    work()
    tutor.edit_concept(salt.question, 3, weight=1)
    work()
    assert tutor.ticks(salt) == [1, 3]


def test_another_wording_is_found_and_reopens_nothing(quiz, salt, classmate, tutor, work, predictor):
    tutor.decide(salt, [])
    other = classmate.answer(quiz, "The sun dries it.", "").responses.first()
    work()
    assert tutor.ticks(other) == []
    predictor.asked.clear()
    tutor.edit_concept(salt.question, 1, other_wordings="It boils\n\n The sea dries ", confirmed=False)
    work()
    assert [pair.concept for pair in predictor.asked] == ["The water evaporates", "It boils", "The sea dries"] * 2
    assert (tutor.ticks(other), tutor.ticks(salt)) == ([1], [])


def test_too_many_wordings_are_refused_and_kept_in_the_form(salt, tutor):
    page = tutor.edit_concept(salt.question, 1, other_wordings="\n".join("abcdef"))
    assert "up to 5 other wordings" in page.text
    assert page.fields["concept-0-other_wordings"] == ["a\nb\nc\nd\ne\nf"]


def test_a_misconception_is_pointed_out_earns_nothing_and_is_never_missed(quiz, tutor, learner, classmate, sit):
    tutor.change_settings(quiz, shows_missed="on")
    tutor.edit_concept(quiz.questions.first(), 3, text="The salt melts", weight=9, is_misconception="on")
    mistaken, right = sit(learner, ("It melts.", "")), sit(classmate, PERFECT)
    assert (mistaken.release.total, right.release.total) == (0, 100)
    assert "this is a common mistake 3The salt melts" in learner.get("result", mistaken).text
    assert "The salt melts" not in classmate.get("result", right).text


def test_the_api_corrects_a_concept_and_gives_it_wordings(salt, tutor, program):
    tutor.decide(salt)
    scoring = program.get("question", salt.question)["open"]
    first = scoring["concepts"][0]
    first |= {"text": "Water evaporates", "same_meaning_as": first["id"], "other_wordings": ["It dries up"]}
    scoring["concepts"].append({"text": "The salt melts", "is_misconception": True})
    corrected, _, mistake = program.patch("question", salt.question, open=scoring)["open"]["concepts"]
    assert [corrected[name] for name in ("id", "text", "other_wordings")] == [
        first["id"],
        "Water evaporates",
        ["It dries up"],
    ]
    assert (mistake["is_misconception"], float(mistake["weight"])) == (True, 0)


def test_an_export_to_moodle_says_that_it_leaves_misconceptions_out(quiz, tutor):
    assert "left out" not in tutor.get("bank-export", quiz).text
    tutor.edit_concept(quiz.questions.first(), 3, text="The salt melts", is_misconception="on")
    assert "misconceptions are left out" in tutor.get("bank-export", quiz).text
