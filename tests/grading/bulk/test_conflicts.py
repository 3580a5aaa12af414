"""Two tutors at one sample, group or list: neither's decision is dropped or reverted without a word."""

from importlib import import_module

import pytest
from django.apps import apps

from grading.models import SureBatch, SureItem
from grading.verdicts import Basis, Verdicts
from tests.visitor import concept_ids, url
from tutormark.courses.models import Mark

ANSWERS = [f"It evaporates into crystals by day {day}" for day in range(15)]


def open_sample(tutor, question):
    page = tutor.post("review-sure", question)
    page.path = url("review-sample", question, SureBatch.objects.last())
    return page


def replace_verdicts(tutor, question, conflict_page, **changes):
    return tutor.post("bulk-replace", question, **conflict_page.fields | changes)


def count_sample_verdicts(question):
    responses = question.responses.select_related("mark")
    verdicts = [verdict for response in responses for verdict in Verdicts.standing(response.mark).by_concept.values()]
    return sum(verdict.basis == Basis.SAMPLE for verdict in verdicts)


@pytest.fixture
def question(answered):
    return answered(*ANSWERS)


@pytest.fixture
def confirmed_batch(tutor, question):
    """A sample of 11, which allows no correction, and 19 suggestions confirmed by it."""
    tutor.send(open_sample(tutor, question))
    return SureBatch.objects.get()


def test_check_sample_corrected_after_confirmation_stops_batch_and_shows_both(tutor, colleague, question):
    page = open_sample(colleague, question)
    tutor.send(open_sample(tutor, question))
    assert count_sample_verdicts(question) == 19

    reply = colleague.send(page, present=page.fields["present"][3:])

    assert "Tess Ward had already checked this sample. With your check it has 3 corrected" in reply.text
    assert reply.text.count("Theirs: present (last marked by Tess Ward) Yours: absent") == 3
    assert count_sample_verdicts(question) == 0
    history = tutor.get("review-sure", question).text
    assert "Corrected 3 of a sample of 11" in history
    assert "Later corrections made that too many" in history

    replace_verdicts(colleague, question, reply)
    for item in SureItem.objects.filter(pk__in=page.fields["present"][:3]):
        assert item.concept_id not in Verdicts.standing(item.response.mark).present


def test_check_sample_agreeing_with_first_check_keeps_batch(tutor, colleague, question):
    page = open_sample(colleague, question)
    tutor.send(open_sample(tutor, question))
    mark_count = Mark.objects.count()
    assert "Tess Ward had already checked this sample" in colleague.send(page).text
    assert (Mark.objects.count(), count_sample_verdicts(question)) == (mark_count, 19)


def test_check_sample_contradicted_by_colleague_counts_correction(tutor, colleague, question):
    page = open_sample(tutor, question)
    colleague.decide(SureItem.objects.filter(is_sampled=True).first().response, ticks=[])
    assert "Theirs: absent (last marked by Colin Diaz) Yours: present" in tutor.send(page).text
    assert (SureBatch.objects.get().state, count_sample_verdicts(question)) == ("stopped", 0)


def test_decide_contradicting_confirmed_sample_stops_batch(colleague, question, confirmed_batch):
    reply = colleague.decide(confirmed_batch.items.filter(is_sampled=True).first().response, ticks=[])
    assert "one correction too many for a sample" in reply.text
    assert count_sample_verdicts(question) == 0


def test_release_verdict_of_stopped_batch_restored_by_undo_sends_attempt_back(tutor, question, confirmed_batch):
    unseen = confirmed_batch.items.filter(is_sampled=False).first().response
    tutor.decide(unseen, comment="Seen")
    sampled = confirmed_batch.items.filter(is_sampled=True).exclude(response=unseen).first().response
    tutor.decide(sampled, ticks=[])
    tutor.undo(unseen)
    tutor.post("release", question.assessment)
    assert question.assessment.attempts.get(responses=unseen).release is None


def test_check_sample_withdrawn_batch_reports_unsaved(tutor, question):
    page = open_sample(tutor, question)
    SureBatch.objects.all().delete()
    assert "Not saved: that sample was withdrawn" in tutor.send(page).text


def test_undo_confirmed_batch_reads_undone(tutor, question, confirmed_batch):
    page = tutor.post("bulk-undo", Mark.objects.last())
    assert "Undone by Tess Ward" in page.text
    assert "more were confirmed" not in page.text
    assert count_sample_verdicts(question) == 0


def test_undo_confirmed_batch_after_rescoring_removes_its_verdicts(tutor, colleague, question, confirmed_batch):
    mark = Mark.objects.last()
    colleague.edit_concept(question, 1, weight=1, confirmed=True)
    colleague.edit_concept(question, 2, text="")
    tutor.post("bulk-undo", mark)
    assert count_sample_verdicts(question) == 0


@pytest.mark.parametrize(("is_undone", "expected_state"), [(True, "undone"), (False, "confirmed")])
def test_migration_batch_stored_as_confirmed_gets_its_true_state(tutor, confirmed_batch, is_undone, expected_state):
    if is_undone:
        tutor.post("bulk-undo", Mark.objects.last())
    SureBatch.objects.update(state="confirmed", revoked_by=None, revoked_at=None, reopened_count=0)
    import_module("grading.migrations.0004_undone_batches_and_contradictions").mark_undone_batches(apps, None)
    assert SureBatch.objects.get().state == expected_state


@pytest.fixture(params=["review-groups", "review-concepts"])
def conflict(request, answered, tutor, colleague):
    """The question, and the tutor's page of conflicts: they found concept 1 where a colleague has just denied it."""
    question = answered(*["It evaporates"] * 3)
    arguments = concept_ids(question)[:1] if request.param == "review-concepts" else []
    page = tutor.get(request.param, question, *arguments)
    colleague.decide(question.responses.earliest("pk"), ticks=[], comment="No")
    return question, tutor.send(page)


def test_bulk_act_contrary_to_colleague_shows_both_and_can_replace(tutor, conflict, scores):
    question, page = conflict
    assert "It evaporates Theirs: absent (last marked by Colin Diaz) Yours: present" in page.text
    assert scores(question)[0] == 0

    replace_verdicts(tutor, question, page)
    mark = question.responses.earliest("pk").mark
    assert (scores(question)[0], mark.by, mark.comment) == (67, tutor.user, "No")

    tutor.post("bulk-undo", mark)
    assert scores(question)[0] == 0


def test_replace_verdicts_marked_again_meanwhile_is_a_new_conflict(tutor, colleague, conflict, scores):
    question, page = conflict
    colleague.decide(question.responses.earliest("pk"), ticks=[2])
    assert "Theirs: absent" in replace_verdicts(tutor, question, page).text
    assert scores(question)[0] == 33


def test_replace_verdicts_score_set_directly_keeps_score(tutor, colleague, conflict, scores):
    question, page = conflict
    colleague.decide(question.responses.earliest("pk"), override=10, reason="Copied")
    reply = replace_verdicts(tutor, question, page, last_seen_mark=Mark.objects.last().pk)
    assert "a score of 10%, set directly" in reply.text
    assert scores(question)[0] == 10


def test_bulk_act_naming_draft_shows_nothing_of_it(quiz, tutor, learner):
    question, attempt = quiz.questions.first(), learner.start(quiz)
    draft = attempt.responses.create(question=question, text="Still private")
    reply = tutor.post("review-concepts", question, concept_ids(question)[0], suggested_absent=draft.pk)
    assert "Still private" not in reply.text


def test_undo_bulk_act_marked_since_reports_skipped_answers(tutor, colleague, answered):
    question = answered(*["It evaporates"] * 3)
    tutor.send(tutor.get("review-groups", question))
    mark = Mark.objects.last()
    colleague.decide(question.responses.earliest("pk"), ticks=[])
    assert "Undone in 2 answers. 1 answer has been marked since" in tutor.post("bulk-undo", mark).text


def test_regrade_contradicting_confirmed_sample_stops_batch(tutor, question, confirmed_batch):
    tutor.post("release", question.assessment)
    response = confirmed_batch.items.filter(is_sampled=True).first().response
    regrade = question.assessment.regrades.create(mark=response.mark, reason="Why?")
    page = tutor.send(tutor.get("regrade", regrade), text="It says neither.", present=[])
    assert "is sent" in page.text
    assert (SureBatch.objects.get().state, count_sample_verdicts(question)) == ("stopped", 0)
