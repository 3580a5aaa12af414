import pytest

from grading.models import Trial
from grading.suggesting import premarking
from tests.quiz import PARTLY, SALT_CONCEPTS
from tutormark.courses.models import Response


@pytest.fixture
def ask(quiz, tutor):
    """Call it to send the salt question's form, with changes, to one of the editor's tools."""

    def send(tool, **changes):
        return tutor.post(tool, quiz, **tutor.get("question-edit", quiz.questions.first()).fields | changes)

    return send


def test_the_bench_reads_the_rubric_in_the_form_and_saves_none_of_it(ask, quiz, tutor, work):
    unsaved = {"concept-1-text": "It is <b>dry", "concept-1-same_meaning": "on", "concept-0-other_wordings": "It boils"}
    assert "No marking worker" in ask("rubric-try", trial_answer="It boils until <b>dry.", **unsaved).text
    work()
    page = tutor.get("rubric-trial", quiz)
    assert "It boils until <b>dry." in page.text
    assert "It is <b>dry Found" in page.text
    assert "Suggested score: 100%" in page.text
    assert [each.text for each in quiz.questions.first().concepts.all()] == list(SALT_CONCEPTS)


def test_each_tutor_keeps_only_their_own_latest(ask, quiz, tutor, colleague, work, predictor):
    ask("rubric-try", trial_answer="First")
    ask("rubric-try", trial_answer="Second")
    work()
    assert {pair.answer for pair in predictor.asked} == {"Second"}
    assert "Second" not in colleague.get("rubric-trial", quiz).text


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"trial_answer": " "}, "Type an answer"),
        ({"trial_answer": "a" * 20_001}, "at most 20000"),
        ({"concept-0-weight": ""}, "Give a weight"),
        ({"concept-0-text": "", "concept-1-text": ""}, "at least one key concept"),
        ({"concept-TOTAL_FORMS": "many"}, "ManagementForm"),
    ],
)
def test_the_bench_says_what_to_change(ask, changes, said):
    assert said in ask("rubric-try", **{"trial_answer": "It dries."} | changes).text
    assert not Trial.objects.exists()


def test_a_trial_goes_before_answers_that_were_waiting(ask, quiz, learner, work, predictor):
    learner.answer(quiz, *PARTLY)
    ask("rubric-try", trial_answer="Mine")
    work()
    assert predictor.asked[0].answer == "Mine"
    assert not Response.objects.filter(state="waiting").exists()


def test_long_answers_are_taken_a_few_at_a_time(quiz, learner, work, predictor, monkeypatch):
    monkeypatch.setattr(premarking, "MOST_WORK", 1000)
    lots = []
    find = predictor.predict
    predictor.predict = lambda pairs: lots.append(len(pairs)) or find(pairs)
    learner.answer(quiz, "a" * 1000, "b")
    work()
    assert lots == [2, 3]


def test_a_model_answer_is_drafted_without_what_is_there_already(ask):
    page = ask(
        "rubric-draft", model_answer="The sun warms it. It dries up.\n- the water evaporates\n- Rake it (2 marks)"
    )
    assert "3 concepts are drafted" in page.text
    assert 'data-words="Rake it" data-weight="2"' in page.html
    assert "Paste a model answer" in ask("rubric-draft", model_answer="").text


def test_advice_comes_for_the_words_in_the_form(ask):
    assert ask("rubric-advice").text == ""
    assert "two ideas" in ask("rubric-advice", **{"concept-0-text": "The water evaporates and it leaves salt"}).text
