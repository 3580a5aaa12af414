from grading.auditing import audit
from grading.models import Remembered
from tests.visitor import concept_ids
from tutormark.courses.models import Mark

DRIES = "In the sun all the water evaporates"
TYPO = "In the sun all the watter evaporates"


def test_one_confirmation_decides_a_group_and_shows_the_words_that_differ(tutor, answered, scores):
    salt = answered(DRIES, "Boil it", TYPO, DRIES, "In the sun not all the water evaporates")
    page = tutor.get("review-groups", salt)
    assert "3 answers say this" in page.text
    assert "<del>water</del><ins>watter</ins>" in page.html
    after = tutor.send(page)
    assert "Saved for 3 answers." in after.text
    assert "No more groups" in after.text
    assert scores(salt) == [67, None, 67, 67, None]
    assert {(mark.act, mark.by) for mark in Mark.objects.all()} == {("grouped", tutor.user)}


def test_near_copies_with_different_suggestions_are_not_a_group(tutor, answered):
    salt = answered(DRIES, "In the sun all the water evaporats")
    assert "No more groups" in tutor.get("review-groups", salt).text


def test_the_tutor_corrects_the_ticks_and_leaves_an_answer_out(tutor, answered, scores):
    salt = answered(DRIES, DRIES, TYPO)
    page = tutor.get("review-groups", salt)
    tutor.send(page, present=concept_ids(salt), answers=page.fields["answers"][:1])
    assert scores(salt) == [100, 100, None]


def test_a_skipped_group_stays_skipped(tutor, answered, scores):
    salt = answered(DRIES, DRIES, DRIES, "Boil it", "Boil it")
    assert "No more groups" in tutor.send(tutor.get("review-groups", salt, 1)).text
    assert scores(salt) == [None, None, None, 0, 0]


def test_a_colleague_s_decision_stands_and_the_tutor_is_told(tutor, colleague, answered, scores):
    salt = answered(DRIES, DRIES, DRIES)
    page = tutor.get("review-groups", salt)
    colleague.decide(salt.responses.earliest("pk"), ticks=[])
    reply = tutor.send(page)
    assert "1 answer changed while you were reading" in reply.text
    assert "Saved for 2 answers" in reply.text
    assert scores(salt) == [0, 67, 67]


def test_sending_a_group_twice_decides_it_once(tutor, answered):
    page = tutor.get("review-groups", answered(DRIES, DRIES))
    tutor.send(page)
    assert "not saved" not in tutor.send(page).text
    assert Mark.objects.count() == 2


def test_a_rubric_that_gains_a_concept_meanwhile_leaves_the_answers_undecided(tutor, answered, scores, work):
    salt = answered(DRIES, DRIES)
    page = tutor.get("review-groups", salt)
    tutor.edit_concept(salt, 2, text="Only salt is left")
    work()
    tutor.send(page)
    assert scores(salt) == [None, None]


def test_undo_brings_the_group_back_and_forgets_it(tutor, answered, scores):
    salt = answered(DRIES, DRIES, DRIES)
    tutor.send(tutor.get("review-groups", salt))
    assert Remembered.objects.count() == 2, "one look at three copies is one lesson for each concept"
    page = tutor.post("bulk-undo", Mark.objects.last())
    assert "Undone in 3 answers." in page.text
    assert "3 answers say this" in page.text
    assert scores(salt) == [None] * 3
    assert not Remembered.objects.exists()


def test_answers_for_the_blind_audit_stay_out(tutor, answered):
    salt = answered(*[DRIES] * 60, audit_share=50)
    drawn = set(audit.in_audit(salt.responses.all()))
    everyone = " ".join(str(response.pk) for response in salt.responses.all())
    tutor.send(tutor.get("review-groups", salt), answers=everyone)
    assert set(salt.responses.filter(mark=None)) == drawn != set()


def test_answers_of_another_assessment_cannot_be_slipped_in(tutor, answered, salt):
    page = tutor.get("review-groups", answered(DRIES, DRIES))
    tutor.send(page, answers=salt.pk, suggested_absent=concept_ids(salt.question))
    assert not Mark.objects.exists()


def test_markup_in_an_answer_stays_text(tutor, answered):
    page = tutor.get("review-groups", answered(f"<b>{DRIES}</b> well", f"<b>{TYPO}</b>"))
    assert "2 answers say this" in page.text
    assert "<b>" not in page.html
