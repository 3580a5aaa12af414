"""From writing a question to the learner's chart, and correcting it afterwards."""

import pytest

from mcq import keys
from tests import choices
from tests.quiz import PARTLY
from tests.visitor import answer_fields, url
from tutormark.courses.models import Mark


def result(attempt):
    return float(attempt.release.total), {area: float(score) for area, score in attempt.release.area_scores.items()}


def edit(tutor, question, options, **fields):
    return tutor.send(tutor.get("question-edit", question), **choices.option_fields(options), **fields)


def test_areas_are_weighted_by_relevance_and_an_irrelevant_one_has_no_bar(check, single, multi, learner):
    attempt = learner.answer(check, "B", ["A", "B", "D"])
    assert result(attempt) == (66.67, {"Mixtures": 100, "Energy": 50})
    page = learner.get("result", attempt)
    assert "Your weakest area is Energy" in page.text
    assert "Forces" not in page.text


def test_an_option_earns_the_experts_value_in_each_area(course, check, single, expert, learner):
    mixtures, energy, _ = course.areas.all()
    expert.send(expert.get("values", single), **{f"value_D_{mixtures.pk}": "0.3", f"value_D_{energy.pk}": "0.8"})
    assert result(learner.answer(check, "D")) == (40, {"Mixtures": 30, "Energy": 80})
    assert 'placeholder="0.4"' in expert.get("values", single).html


def test_an_overall_value_stands_and_a_new_value_in_an_area_alone_marks_again(course, check, single, expert, learner):
    expert.send(expert.get("values", single), value_D_overall="0.5")
    answer, energy = learner.answer(check, "D").responses.get(), course.areas.get(name="Energy").pk
    expert.send(expert.get("values", single), confirmed="", **{f"value_D_{energy}": "0.8"})
    answer.refresh_from_db()
    assert (answer.mark.score, answer.mark.areas) == (0.5, {str(energy): "4/5"})


def test_an_option_that_becomes_right_loses_its_value(check, single, tutor, learner):
    tutor.send(tutor.get("values", single), value_D_overall="0.5")
    edit(tutor, single, ["Sieve", "Still", "Magnet", "Pan*"])
    assert result(learner.answer(check, "D"))[0] == 100


def test_fractions_are_even_again_once_the_key_changes(check, write, tutor, learner):
    question = write(["Fuel*", "Heat*", "Air", "Sand"], style="multi", scheme="fractions")
    tutor.send(tutor.get("values", question), value_A_overall="0.7", value_B_overall="0.3")
    edit(tutor, question, ["Fuel*", "Heat*", "Air*", "Sand"])
    assert result(learner.answer(check, ["A", "B"])) == (66.67, {})


@pytest.mark.parametrize("value", ["1.5", "-1", "NaN", "much"])
def test_a_value_out_of_range_is_named_and_not_stored(single, expert, value):
    page = expert.send(expert.get("values", single), value_D_overall=value)
    assert "The value of D (overall) must be from 0 to 1" in page.text
    assert single.key_versions.count() == 1


def test_fractions_can_be_set_but_not_so_that_every_tick_pays(check, write, expert, learner):
    question = write(["Fuel*", "Heat*", "Sand"], style="multi", scheme="fractions")
    page = expert.get("values", question)
    assert "or ticking everything would earn full marks" in expert.send(page, value_C_overall="0").text
    assert "must total 1" in expert.send(page, value_A_overall="0.7").text
    expert.send(page, value_A_overall="0.7", value_B_overall="0.3", value_C_overall="-0.25")
    assert result(learner.answer(check, ["A", "C"])) == (45, {})


def test_true_or_false_needs_no_words(check, write, learner):
    write(["", "*", "", ""], style="truefalse")
    assert "True False" in learner.get("answer", learner.start(check)).text
    assert result(learner.answer(check, "B")) == (100, {})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["Sieve", "Still"], "Tick the option that is right"),
        (["Sieve*", ""], "at least two options"),
        (["Sieve*", "Sieve"], "the same words"),
        (["Sieve", "Still", "*"], "has no words"),
        ([f"{number}*" for number in range(27)], "at most 26"),
    ],
)
def test_a_question_that_cannot_be_scored_is_not_saved(check, tutor, options, message):
    assert message in choices.write(tutor, check, "Which?", options).text
    assert not check.questions.exists()


@pytest.mark.parametrize(("ticks", "message"), [(["A", "B"], "Choose only one"), (["Z"], "options have changed")])
def test_an_impossible_answer_is_not_submitted(check, single, learner, ticks, message):
    assert message in learner.post("answer", learner.start(check), **answer_fields(check, ticks)).text
    assert not Mark.objects.exists()


def test_shuffled_options_keep_their_order_for_an_attempt_and_their_meaning(check, write, learner):
    write([*"stuvwxy", "z*"], shuffles="on")
    attempt = learner.start(check)
    shown = learner.get("answer", attempt).text
    assert "s t u v w x y z" not in shown
    assert learner.get("answer", attempt).text == shown
    assert result(learner.answer(check, "H")) == (100, {})


def test_a_draft_keeps_its_ticks_and_their_clearing(check, multi, learner):
    attempt, field = learner.start(check), f"answer_{multi.pk}"
    for ticks, shown in [("CA", ["", "A", "C"]), ("", [""])]:
        learner.client.post(url("draft", attempt), {field: ticks})
        assert learner.get("answer", attempt).fields[field] == shown


def test_the_key_stays_hidden_while_attempts_remain_and_text_stays_text(check, write, learner):
    feedback = {"option-0-feedback": "<i>Too fine.</i>", "option-1-feedback": "Yes, it boils."}
    write(["<b>Sieve</b>", "Still*"], {"Mixtures": 4}, **feedback)
    assert "Too fine" not in learner.get("answer", learner.start(check)).html
    first = learner.get("result", learner.answer(check, "A"))
    assert "<b>Sieve</b> <i>Too fine.</i>" in first.text
    assert "Right answer" not in first.html
    assert "it boils" not in first.html
    last = learner.get("result", learner.answer(check, ""))
    assert "Still Right answer" in last.text
    assert "Beside your earlier attempts" in last.text


def test_nothing_is_shown_before_release_unless_the_tutor_allows_it(check, single, tutor, learner):
    tutor.change_settings(check, is_self_assessed=[])
    assert learner.get("result", learner.answer(check, "B")).status == 404


def test_choices_and_open_answers_wait_for_the_tutor_and_share_a_chart(course, quiz, tutor, learner, work):
    tutor.change_settings(quiz, is_self_assessed="on")
    choices.write(tutor, quiz, "Which?", ["Sieve", "Still*"], **choices.area_fields(course, Mixtures=4, Forces=1))
    attempt = learner.answer(quiz, *PARTLY, "B")
    assert attempt.release is None
    work()
    tutor.confirm_all(attempt)
    tutor.post("release", quiz)
    attempt.refresh_from_db()
    assert result(attempt) == (63.33, {"Mixtures": 83.33, "Energy": 54.17, "Forces": 100})


@pytest.mark.parametrize(
    ("options", "fields", "effect", "totals"),
    [
        (["Sieve*", "Still", "Magnet", "Pan"], {}, "2 results will change, and 2 will", ["100.00", "50.00"]),
        (["Sieve*", "Still*", "Magnet", "Pan"], {}, "1 result will change, and 1 will", ["100.00", "100.00"]),
        (["Sieve", "Still*", "Magnet", "Pan"], {"is_dropped": "on"}, "2 results will change", ["100.00", "100.00"]),
    ],
    ids=["another key", "a second option", "dropped"],
)
def test_a_correction_is_previewed_then_applied_and_recorded(
    course, check, single, multi, tutor, learner, classmate, options, fields, effect, totals
):
    learner.answer(check, "A", list("ABC"))
    classmate.answer(check, "B", list("ABC"))
    preview = edit(tutor, single, options, **fields)
    assert effect in preview.text
    assert "Lena Roth 50% Fail 100% Pass" in " ".join(preview.text.replace("Roth", "Roth ").split())
    assert (Mark.objects.count(), single.key_versions.count()) == (4, 1)

    tutor.send(preview, confirmed="")
    assert tutor.gradebook(course)["Lena Roth"][0] == "50.00"
    tutor.post("release", check)
    assert [tutor.gradebook(course)[name][0] for name in ("Lena Roth", "Omar Aziz")] == totals
    assert "Question 1: " + ("dropped" if fields else "key") in tutor.get("assessment-changes", check).text


def test_a_rescored_answer_keeps_its_history(check, single, colleague, learner):
    response = learner.answer(check, "A").responses.get()
    edit(colleague, single, ["Sieve*", "Still", "Magnet", "Pan"], confirmed="")
    page = colleague.get("choice", response)
    assert "Scored again 0% → 100% In the name of Colin Diaz" in page.text
    assert "Scored 0% In the name of Tess Ward" in page.text


def test_answers_keep_their_meaning_when_options_come_and_go(check, single, tutor, learner):
    learner.answer(check, "C")
    assert "“Magnet” has been chosen" in edit(tutor, single, ["Sieve", "Still*", "", "Pan"]).text
    edit(tutor, single, ["", "Still*", "Magnet", "Pan", "Funnel"])
    assert keys.version_of(single).key.letters == "BCDE"
    assert "C. Magnet" in tutor.get("question-answers", single).text
    assert Mark.objects.count() == 1
