"""Editing the options of a question that learners have started."""

import pytest

from mcq import keys
from tests import choices
from tests.visitor import answer_fields

OPTIONS = ["Sieve", "Still*", "Magnet", "Pan"]


def edit_options(tutor, question, options, **fields):
    return tutor.send(tutor.get("question-edit", question), **choices.option_fields(options), confirmed="", **fields)


def submit(learner, attempt, ticks):
    """Return the result page of a self-assessment."""
    return learner.post("answer", attempt, **answer_fields(attempt.assessment, ticks))


def get_score(attempt):
    return attempt.responses.get().mark.score


@pytest.mark.parametrize("is_submitted", [True, False])
@pytest.mark.parametrize(
    ("options", "fields", "message"),
    [
        (OPTIONS, {"style": "truefalse"}, "can't become true or false"),
        (["Sieve", "Kettle", "Flask*", "Pan"], {}, "“Still” can't become another option"),
        (["Sieve", "Still", "Magnet", "Pan", "Flask*"], {}, "could not give the answer"),
        (["Sieve*", "Still*", "Magnet", "Pan"], {"style": "multi"}, "could not give the answer"),
        (["", "Still*", "Magnet", "Pan"], {}, "“Sieve”"),
    ],
)
def test_editor_edit_changing_what_ticks_mean_is_refused(
    check, single, tutor, learner, is_submitted, options, fields, message
):
    learner.answer(check, "A") if is_submitted else learner.start(check)
    assert message in edit_options(tutor, single, options, **fields).text
    assert single.key_versions.count() == 1


def test_editor_nobody_started_takes_any_edit(single, tutor):
    edit_options(tutor, single, OPTIONS, style="truefalse")
    assert [option.text for option in keys.version_of(single).key.options] == ["True", "False"]


@pytest.mark.parametrize("is_submitted", [True, False])
def test_editor_multi_to_single_losing_ticks_is_refused(check, multi, tutor, learner, is_submitted):
    learner.answer(check, ["A", "B"]) if is_submitted else learner.start(check)
    assert "would lose their ticks" in tutor.send(tutor.get("question-edit", multi), style="single", confirmed="").text


def test_editor_uploaded_exam_multi_to_single_rescores(course, tutor, work):
    question = choices.import_exam(tutor, course, work).questions.get(code="Q2")
    tutor.send(tutor.get("question-edit", question), style="single", confirmed="")
    assert {response.text: response.mark.score for response in question.responses.all()} == {
        "BD": 0,
        "B": 1,
        "ABCDE": 0,
    }


def test_editor_option_added_and_then_made_right_is_refused(check, multi, tutor, learner):
    learner.start(check)
    options = ["Fuel*", "Oxygen*", "Heat*", "Sand", "Water"]
    assert "is saved" in edit_options(tutor, multi, [*options, "Spark"]).text
    assert "could not give the answer" in edit_options(tutor, multi, [*options, "Spark*"]).text


def test_editor_options_swapped_under_open_paper_keep_their_meaning(check, single, tutor, learner):
    attempt = learner.start(check)
    assert "is saved" in edit_options(tutor, single, ["Still*", "Sieve", "Magnet", "Pan"]).text
    assert "Still Chosen" in learner.send(submit(learner, attempt, "B")).text
    assert get_score(attempt) == 1


def test_editor_options_swapped_in_two_edits_is_refused(check, single, tutor, learner):
    learner.start(check)
    edit_options(tutor, single, ["Sieve", "Kettle*", "Magnet", "Pan"])
    assert "as another option" in edit_options(tutor, single, ["Still", "Kettle*", "Magnet", "Pan"]).text


def test_api_options_reordered_without_letters_keep_their_meaning(check, single, learner, program):
    attempt = learner.start(check)
    options = [{"text": "Still", "is_right": True}, {"text": "Pan"}, {"text": "Magnet"}, {"text": "Sieve"}]
    program.patch("question", single, choice={"options": options})
    submit(learner, attempt, "B")
    assert get_score(attempt) == 1


def test_api_answered_question_to_true_or_false_is_refused(check, single, learner, program):
    learner.answer(check, "A")
    options = [{"letter": "A", "text": "True"}, {"letter": "B", "text": "False", "is_right": True}]
    reply = program.patch("question", single, status=400, choice={"style": "truefalse", "options": options})
    assert "true or false" in reply["detail"]


def test_answer_page_option_reworded_meanwhile_is_shown_before_submit(check, single, tutor, learner, classmate):
    submitted, attempt = classmate.answer(check, "B"), learner.start(check)
    edit_options(tutor, single, ["Sieve", "Kettle*", "Magnet", "Pan", "Funnel"])
    page = submit(learner, attempt, "B")
    assert "Not submitted yet" in page.text
    assert "Kettle Chosen" in learner.send(page).text
    assert get_score(attempt) == 1
    assert "Still Chosen" in classmate.get("result", submitted).text
    assert all(words in tutor.get("question-answers", single).text for words in ["B. Still", "B. Kettle"])


def test_result_options_reworded_after_release_stays_as_released(check, single, tutor, learner):
    attempt = learner.answer(check, "A")
    edit_options(tutor, single, ["Net", "Still*", "Magnet", "Pan"], **{"option-0-feedback": "Too coarse."})
    result = learner.get("result", attempt).text
    assert ("Sieve Chosen" in result, "Too coarse" in result) == (True, False)


def test_result_key_corrected_changes_only_at_next_release(check, single, tutor, learner, classmate):
    tutor.change_settings(check, shows_missed="on")
    unaffected, affected = learner.answer(check, "C"), classmate.answer(check, "A")
    edit_options(tutor, single, ["Sieve*", "Still", "Magnet", "Pan"])
    assert "Still Right answer" in learner.get("result", unaffected).text
    assert "Still Right answer" in classmate.get("result", affected).text
    tutor.post("release", check)
    assert "Sieve Right answer" in learner.get("result", unaffected).text
    assert "Sieve Chosen: right" in classmate.get("result", affected).text
