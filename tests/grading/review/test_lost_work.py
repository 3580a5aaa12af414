"""What a tutor typed or decided outlasts an undo, a conflict, a regrade and an edit to the rubric."""

import re

from grading.models import BlindVerdict
from grading.verdicts import Verdicts
from tests.quiz import PARTLY
from tests.visitor import concept_ids
from tutormark.courses.models.regrades import LONGEST_MESSAGE


def get_draft_key(page):
    return re.search(r'data-draft="([^"]*)"', page.html)[1]


def test_review_conflict_keeps_browser_draft_off_colleagues_mark(salt, tutor, colleague):
    card = tutor.get("review", salt)
    colleague.decide(salt, [1, 2])
    conflict_page = tutor.send(card, comment="Rejected")
    assert get_draft_key(conflict_page) == get_draft_key(card) != get_draft_key(tutor.get("review", salt))


def test_undo_override_keeps_score_and_reason_in_form(salt, tutor):
    tutor.decide(salt, override="12.5", reason="Copied", comment="See me")
    fields = tutor.undo(salt).fields
    assert (fields["override"], fields["reason"], fields["comment"]) == (["12.5"], ["Copied"], ["See me"])
    assert salt.mark.score is None


def test_undo_decision_over_colleagues_partial_verdict_restores_it(salt, tutor, colleague):
    first_id, _ = concept_ids(salt.question)
    colleague.post("review-concepts", salt.question, first_id, suggested_present=salt.pk)
    tutor.decide(salt, [1, 2])
    tutor.undo(salt)
    verdicts = Verdicts.standing(salt.mark).by_concept
    assert {concept_id: verdict.present for concept_id, verdict in verdicts.items()} == {first_id: False}
    assert (salt.state, tutor.ticks(salt)) == ("review", [1, 2])


def test_undo_replaced_mark_without_htmx_reports_it(salt, tutor, colleague):
    tutor.decide(salt)
    mark = salt.mark
    colleague.decide(salt, [])
    assert "nothing was undone" in tutor.post("review-undo", mark).text


def test_decide_after_longest_regrade_reply_saves(quiz, learner, tutor, sit, program):
    response = sit(learner, PARTLY).responses.get(question__number=1)
    reply = "First line.\n".ljust(LONGEST_MESSAGE, "x")
    tutor.send(tutor.get("regrade", quiz.regrades.create(mark=response.mark, reason="Why?")), text=reply, score=90)

    tutor.decide(response, comment="Added later")
    assert (response.mark.comment, response.mark.override_reason) == ("Added later", reply)

    rubric_id = response.question.rubrics.get().pk
    program.post(
        "decision", response, rubric=rubric_id, present=[], seen_mark=response.mark_id, override=5, reason=reply
    )


def test_second_mark_differing_from_own_earlier_one_reports_unsaved(salt, tutor, colleague):
    tutor.decide(salt)
    rubric_id = salt.question.rubrics.get().pk
    assert "Second mark saved" in colleague.post("second-mark", salt, rubric=rubric_id).text
    reply = colleague.post("second-mark", salt, rubric=rubric_id, present=concept_ids(salt.question))
    assert "Colin Diaz has already second-marked that answer" in reply.text
    assert not BlindVerdict.objects.filter(present=True).exists()


def test_saved_comment_concept_reworded_is_still_offered(salt, tutor, classmate, quiz, work):
    tutor.decide(salt, comment="Say where the water goes.", keep_for=concept_ids(salt.question)[0])
    tutor.edit_concept(salt.question, 1, text="The water boils")
    response = classmate.answer(quiz, *PARTLY).responses.get(question__number=1)
    work()
    assert "Say where the water goes." in tutor.get("review", response).text
