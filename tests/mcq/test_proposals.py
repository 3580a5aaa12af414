"""Teaching by example, from the expert's page to the learners' marks."""

import pytest

from mcq import keys, marking
from tests import choices
from tests.visitor import url
from tutormark.jobs.models import Job

# Each right tick earns its share, and E undoes them all.
VETO = {"ABC": 1, "A": 0.4, "B": 0.3, "C": 0.3, "AB": 0.7, "AD": 0.4, "BCD": 0.6, "ABCDE": 0, "AE": 0, "BCE": 0}


def page_for(expert, question, ticked):
    return expert.open(f"{url('teach', question)}?ticked={ticked}")


def score(expert, question, ticked, overall, **fields):
    return expert.send(page_for(expert, question, ticked), overall=overall, **fields)


def activate(visitor, question, number):
    return visitor.post("teach-activate", question, number=number, confirmed="")


def mark_of(attempt):
    return float(attempt.responses.get().mark.score)


@pytest.fixture
def taught(multi, expert, work):
    for ticked, overall in VETO.items():
        score(expert, multi, ticked, overall)
    work()
    return multi


def test_the_key_and_every_tick_are_asked_first_then_doubtful_and_common_answers(check, multi, expert, learner):
    learner.answer(check, list("AD"))
    page, asked = expert.get("teach", multi), []
    for _ in range(4):
        asked += page.fields["ticked"]
        page = expert.send(page, overall="0.5")
    assert [asked[0], asked[1], asked[3]] == ["ABC", "ABCDE", "AD"]
    assert len(set(asked)) == 4


def test_a_proposal_is_shown_and_changes_nothing_until_it_is_activated(check, taught, tutor, expert, learner):
    attempt = learner.answer(check, list("ABCE"))
    page = tutor.get("teach", taught)
    for words in ["Proposal 1 from 10 examples", "the networks' error", "the scheme's error", "The network for"]:
        assert words in page.text
    assert "1 learner's score would change" in page.text
    assert "Lena Roth" in page.text
    preview = expert.post("teach-activate", taught, number=1)
    assert "1 will cross the pass mark" in preview.text
    assert "Lena" not in preview.html + expert.get("teach", taught).html
    assert mark_of(attempt) == 2 / 3

    activate(expert, taught, 1)
    assert mark_of(attempt) == 0
    assert "GPNN, proposal 1" in tutor.get("assessment-changes", check).text
    activate(expert, taught, 0)
    assert mark_of(attempt) == 2 / 3


def test_active_networks_score_with_no_worker_and_an_example_gets_exactly_its_scores(
    course, check, taught, expert, learner, work
):
    score(expert, taught, "CD", "0.1234", **{str(course.areas.get(name="Energy").pk): "0.9"})
    work()
    activate(expert, taught, 2)
    release = learner.answer(check, list("CD")).release
    assert (str(release.total), release.areas) == ("12.34", [["Energy", "90.00"]])
    assert mark_of(learner.answer(check, [])) == 0
    assert not Job.objects.filter(state=Job.State.WAITING).exists()


def test_a_new_example_starts_a_new_proposal_and_leaves_the_active_one_in_use(taught, expert, work):
    activate(expert, taught, 1)
    assert "training the next" in score(expert, taught, "AC", 0.7).text
    work()
    page = expert.get("teach", taught)
    assert "Now scored by proposal 1" in page.text
    assert "Proposal 2 from 11 examples" in page.text


def test_a_proposal_that_was_replaced_cannot_be_activated(taught, expert, work):
    score(expert, taught, "AB", "", withdraw="")
    work()
    assert "A newer proposal" in activate(expert, taught, 1).text
    assert "Proposal 2 from 9 examples" in expert.get("teach", taught).text


def test_correcting_the_key_gives_scoring_back_to_the_scheme(taught, tutor):
    activate(tutor, taught, 1)
    page = tutor.get("question-edit", taught)
    tutor.send(page, text="Reworded")
    assert keys.version_of(taught).proposal
    page = tutor.get("question-edit", taught)
    tutor.send(page, **choices.option_fields(["Fuel*", "Oxygen*", "Heat", "Sand", "Water"]))
    assert not keys.version_of(taught).proposal


def test_two_people_who_contradict_each_other_are_told(multi, tutor, expert):
    stale = page_for(tutor, multi, "AB")
    score(expert, multi, "AB", "0.7")
    told = tutor.send(stale, overall="0.2")
    assert "Edda Berg has given A, B other scores: 0.7 overall" in told.text
    assert multi.examples.count() == 1
    tutor.send(told)
    assert multi.examples.latest("pk").scores == {"overall": "0.2"}


@pytest.mark.parametrize(
    ("ticked", "overall", "message"),
    [("AB", "7", "Overall must be from 0 to 1"), ("ABZ", "1", "There is no option Z")],
)
def test_a_bad_example_is_explained_and_not_stored(multi, expert, ticked, overall, message):
    assert message in expert.post("teach", multi, ticked=ticked, overall=overall).text
    assert not multi.examples.exists()


def test_the_limit_on_options_is_stated(write, expert):
    question = write(["a*", *"bcdefghijklm"], style="multi")
    assert "Networks take at most 12 options" in expert.get("teach", question).text


def correct_key(tutor, question, options=("Fuel*", "Oxygen*", "Heat", "Sand", "Water")):
    tutor.send(tutor.get("question-edit", question), **choices.option_fields(options), confirmed="")


def test_activate_key_corrected_since_training_is_refused(taught, tutor, expert):
    correct_key(tutor, taught)
    page = expert.get("teach", taught)
    assert "Proposal 1 Outdated" in page.text
    assert "Activate" not in page.text
    assert "This proposal is outdated" in activate(expert, taught, 1).text
    assert keys.version_of(taught).proposal is None


def test_activate_key_restored_is_allowed_again(taught, tutor):
    correct_key(tutor, taught)
    correct_key(tutor, taught, ["Fuel*", "Oxygen*", "Heat*", "Sand", "Water"])
    activate(tutor, taught, 1)
    assert keys.version_of(taught).proposal.number == 1


def test_train_key_corrected_uses_only_examples_saved_again(taught, tutor, expert, work):
    correct_key(tutor, taught)
    page = expert.post("teach-train", taught)
    work()
    assert taught.proposals.get().number == 1
    assert "10 examples were scored before the key was corrected" in page.text
    assert (page.fields["ticked"], page.fields["overall"]) == (["ABC"], ["1"])

    expert.send(expert.send(expert.send(page, overall="0.5")))
    work()
    assert taught.proposals.get().examples.keys() == {"ABC", "A", "B"}
    activate(expert, taught, 2)
    assert keys.score(keys.version_of(taught), "ABC").overall == 0.5


def test_teach_key_corrected_while_page_open_asks_again(multi, tutor, expert):
    page = page_for(expert, multi, "ABC")
    correct_key(tutor, multi)
    reply = expert.send(page, overall="1")
    assert ("The key was corrected" in reply.text, reply.fields["overall"]) == (True, ["1"])
    assert not multi.examples.exists()
    expert.send(reply, overall="0.5")
    assert multi.examples.get().scores == {"overall": "0.5"}


def test_outdated_proposal_already_active_warns_and_moves_marks_only_when_confirmed(check, taught, tutor, learner):
    correct_key(tutor, taught)
    marking.save_key(taught, keys.version_of(taught).key, tutor.user, taught.proposals.get())
    attempt = learner.answer(check, list("ABC"))
    assert "trained for an earlier key" in tutor.get("assessment", check).text
    assert "trained for an earlier key" in tutor.get("teach", taught).text

    preview = tutor.send(tutor.get("question-edit", taught))
    assert mark_of(attempt) == 1
    tutor.send(preview, confirmed="")
    assert mark_of(attempt) == 0.5


def test_teach_page_two_attempts_counts_one_learner(check, taught, tutor, learner):
    for _ in range(2):
        learner.answer(check, list("ABCE"))
    page = tutor.get("teach", taught)
    assert "1 learner's score would change" in page.text
    assert page.text.count("Lena Roth") == 1
