from grading.bulk import by_concept
from grading.models import Remembered
from tests.visitor import concept_ids, url
from tutormark.courses.models import Mark

PADDING = "We went to the beach with a bucket and filled a flat dish. " * 5


def tick_down(tutor, question):
    page = tutor.get("review-concepts", question)
    for _ in range(20):
        if "Confirm these" not in page.text:
            return page
        page = send(tutor, page)
    raise AssertionError("The lists never ran out.")


def send(tutor, page, **changes):
    """The page at the question's address holds the form of its first open concept."""
    page.path = page.html.split('id="ticks"')[1].split('action="')[1].split('"')[0]
    return tutor.send(page, **changes)


def test_an_answer_is_decided_once_each_of_its_concepts_is_ticked(tutor, answered, scores):
    salt = answered("It dries", "Boil it", "It dries")
    first = tutor.get("review-concepts", salt)
    assert "The water evaporates" in first.text
    assert "It dries × 2" in first.text
    second = send(tutor, first, present=first.fields["suggested_absent"][:1])
    assert "Saved for 3 answers." in second.text
    assert scores(salt) == [None] * 3
    assert "Every answer to this question is decided" in send(tutor, second).text
    assert scores(salt) == [67, 0, 67]


def test_the_unsure_come_first_and_the_sure_ones_are_named_as_such(tutor, answered):
    salt = answered("It evaporates", "Boil it")
    first = tutor.get("review-concepts", salt)
    assert "Boil it" in first.text
    assert "It evaporates" not in first.text
    assert "The engine is sure of these" in send(tutor, first).text


def test_every_list_is_ticked_down_across_questions(tutor, answered, scores):
    salt = answered(*[(f"It evaporates by day {day}", "Some fuel") for day in range(25)])
    tick_down(tutor, salt)
    assert scores(salt) == [67] * 25
    assert set(salt.assessment.attempts.values_list("state", flat=True)) == {"ready"}


def test_a_long_answer_shows_its_evidence_with_the_whole_behind_it(tutor, answered):
    page = tutor.get("review-concepts", answered(f"{PADDING}The water evaporates."))
    assert "1 evaporates Whole answer We went to the beach" in page.text


def test_the_review_page_starts_from_the_ticks_so_far(tutor, answered):
    salt = answered("It dries into crystals")
    page = tutor.get("review-concepts", salt)
    send(tutor, page, present=page.fields["suggested_absent"])
    assert tutor.ticks(salt.responses.get()) == [1, 2]
    assert list(Remembered.objects.values_list("concept", "present")) == [(concept_ids(salt)[0], True)]


def test_two_tutors_can_take_a_concept_each(tutor, colleague, answered, scores):
    salt = answered("It evaporates into crystals")
    mine, theirs = (tutor.get("review-concepts", salt, concept) for concept in concept_ids(salt))
    tutor.send(mine)
    colleague.send(theirs)
    assert scores(salt) == [100]


def test_a_new_concept_is_all_that_is_left_to_tick(tutor, answered, scores, work):
    salt = answered("It evaporates, and leaves salt")
    tutor.decide(salt.responses.get(), comment="Well put.")
    tutor.edit_concept(salt, 2, text="What is left is salt")
    work()
    page = tutor.get("review-concepts", salt)
    assert "What is left is salt" in page.text
    send(tutor, page)
    assert (scores(salt), salt.responses.get().mark.comment) == ([100], "Well put.")


def test_an_undone_decision_is_not_completed_behind_the_tutor_s_back(tutor, answered, scores, work):
    salt = answered("It evaporates, and leaves salt")
    response = salt.responses.get()
    tutor.decide(response)
    tutor.undo(response)
    tutor.edit_concept(salt, 2, text="What is left is salt")
    work()
    tutor.post("review-concepts", salt, concept_ids(salt)[1], suggested_present=response.pk, present=response.pk)
    assert scores(salt) == [None]


def test_undo_takes_back_the_last_list_and_no_more(tutor, answered, scores):
    salt = answered("It evaporates into crystals")
    tick_down(tutor, salt)
    page = tutor.post("bulk-undo", Mark.objects.last())
    assert page.path == url("review-concepts", salt, concept_ids(salt)[1])
    assert scores(salt) == [None]
    tutor.send(page, present=[])
    assert scores(salt) == [67]


def test_a_form_with_no_ids_in_it_is_refused(tutor, answered):
    salt = answered("Boil it")
    for bad in ("abc", "9" * 30):
        assert tutor.post("review-concepts", salt, concept_ids(salt)[0], suggested_absent=bad).status == 400


def test_concept_list_with_a_window_of_sure_answers_shows_the_unsure_one_after_it(tutor, answered, monkeypatch):
    monkeypatch.setattr(by_concept, "ANSWERS", 2)
    question = answered("It evaporates into crystals.", "Water evaporates, leaving crystals.", "Sand is left.")
    assert "Sand is left." in tutor.get("review-concepts", question).text
