import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests import banks, exports
from tests.exports import ANSWERS, MOODLE, PLAIN, as_csv, preview, preview_into, rows_of, stored
from tests.quiz import SALT_CONCEPTS
from tutormark.courses.models import Attempt
from tutormark.exchange.responses import storing
from tutormark.jobs.models import Job
from tutormark.jobs.queueing import cancel, retry
from tutormark.jobs.running import run_job

EVERY_LAYOUT = [MOODLE, exports.CANVAS, exports.GOOGLE, exports.MICROSOFT, PLAIN]
IDS = ["moodle", "canvas", "google", "microsoft", "plain"]


@pytest.mark.parametrize("text", EVERY_LAYOUT, ids=IDS)
def test_an_export_is_pre_marked_and_adds_nothing_the_second_time(mixed, bring, tutor, text):
    assert "Imported 2 new attempts and 6 answers." in bring(text, into=mixed.pk).text
    assert stored(mixed) == ANSWERS
    salt, _, gases = mixed.attempts.first().responses.order_by("question__number")
    assert (salt.state, tutor.ticks(salt), gases.mark.score) == ("review", [1], 1)

    saved_again = as_csv([rows_of(text)[0], *reversed(rows_of(text)[1:])], delimiter=";")
    assert "Nothing was added" in bring(saved_again).text
    assert (stored(mixed), mixed.course.assessments.count(), mixed.course.members.count()) == (ANSWERS, 1, 3)


def test_a_bank_and_then_its_shuffled_responses_are_scored_as_in_moodle(tutor, course, work, bring):
    gift = "Two and two? {=four =%50%4}\n\nIce is cold. {T}\n\nA metal: {=Iron ~Wood}"
    quiz = banks.import_bank(tutor, course, work, gift)
    bring(
        "Surname,First name,State,Grade/3.00,Question 1,Response 1,Question 2,Response 2,Question 3,Response 3\n"
        'Li,Joy,Finished,2.5,"A metal:\n: Wood\n; Iron",Iron,Two and two?,4,Ice is cold.,True\n'
        'Bo,Al,Finished,1,Ice is cold.,False,"A metal:\n: Iron\n; Wood",-,Two and two?,FOUR\n'
    )
    tutor.post("release", quiz)
    assert [tutor.gradebook(course)[name][0] for name in ("Joy Li", "Al Bo")] == ["83.33", "33.33"]


def test_the_preview_counts_and_stores_nothing(mixed, tutor, course):
    page = preview_into(tutor, mixed, MOODLE)
    assert "is Moodle's Responses report" in page.text
    assert "2 new attempts and 6 new answers" in page.text
    assert "matched in order" in page.text
    assert (Attempt.objects.count(), course.members.count()) == (0, 1)


def test_a_longer_export_adds_only_new_attempts_even_an_identical_second_one(mixed, bring):
    bring(PLAIN, into=mixed.pk)
    page = bring(PLAIN + "Sam Reyes,7B,- Boil it,,B\nJoy Li,7B,Wait.,Heat.,A\n", names_in_file="same")
    assert "2 rows had been imported before" in page.text
    assert stored(mixed) == [*ANSWERS, ANSWERS[1], ("Joy Li", ["Wait.", "Heat.", "A"])]
    assert mixed.course.members.filter(name="Sam Reyes").count() == 1


def test_a_column_that_was_left_out_joins_its_attempts_later(mixed, bring, tutor, course):
    page = tutor.send(preview_into(tutor, mixed, PLAIN), refresh="", **{f"column-{mixed.pk}-2": "none"})
    assert "The file lacks answers to question 1" in page.text
    bring(PLAIN, into=mixed.pk, missing_answers="unasked", **{f"column-{mixed.pk}-2": "none"})
    for attempt in mixed.attempts.all():
        tutor.decide(attempt.responses.get(question__number=2))
    assert {attempt.state for attempt in mixed.attempts.all()} == {"ready"}

    bring(PLAIN)
    assert stored(mixed) == ANSWERS
    assert {attempt.state for attempt in mixed.attempts.all()} == {"marking"}


def test_rows_that_name_nobody_are_known_again_by_their_answers(quiz, bring):
    bring("Q1,Q2\nSun.,Fuel.\nSun.,Fuel.\n", into=quiz.pk)
    bring("Q1,Q2\nWind.,Air.\nSun.,Fuel.\nSun.,Fuel.\n", into=quiz.pk, nameless_repeats="known")
    assert [answers for _, answers in stored(quiz)] == [["Sun.", "Fuel."], ["Sun.", "Fuel."], ["Wind.", "Air."]]


def test_unknown_columns_are_mapped_by_the_tutor(quiz, bring):
    salt, fire = quiz.questions.all()
    uses = [fire.pk, "name", salt.pk]
    mapping = {f"column-{quiz.pk}-{place}": use for place, use in enumerate(uses)}
    bring("Tuli?,Oppilas,Suola?\nHappi.,Aino,Haihtuu.\n", into=quiz.pk, **mapping)
    assert stored(quiz) == [("Aino", ["Haihtuu.", "Happi."])]


def test_choices_that_make_no_sense_or_were_never_seen_import_nothing(mixed, tutor, course):
    page = preview_into(tutor, mixed, PLAIN)
    twice = tutor.send(page, **{f"column-{mixed.pk}-3": mixed.questions.first().pk})
    assert "“Q1” and “Q2” are set to the same thing" in twice.text
    assert "Check what each column is" in tutor.send(page, into="new").text
    assert not Job.objects.filter(task="exchange.store").exists()


def test_another_courses_assessment_is_no_destination(mixed, tutor, course, outsider):
    theirs = outsider.member.course.assessments.create(title="Theirs")
    assert "Select a valid choice" in tutor.send(preview(tutor, course, PLAIN), into=theirs.pk).text


def test_with_no_bank_the_columns_become_questions_that_wait_for_concepts(bring, course, tutor, work):
    bring(exports.CANVAS)
    made = course.assessments.get()
    assert made.title == "Class test"
    assert [(each.text, each.marks) for each in made.questions.all()][1:] == [(exports.SALT, 1), (exports.FIRE, 3)]
    answer = made.attempts.first().responses.get(question__number=2)
    assert answer.mark is None

    concepts = {"concept-TOTAL_FORMS": 1, "concept-0-text": next(iter(SALT_CONCEPTS)), "concept-0-weight": 1}
    tutor.send(tutor.get("question-edit", answer.question), confirmed="", rule="all", **concepts)
    work()
    assert tutor.ticks(answer) == [1]


def test_another_quiz_with_as_many_responses_is_not_taken_for_the_first(bring, course):
    bring(MOODLE)
    bring(MOODLE)
    bring(MOODLE.replace("It evaporates.", "In 1066.").replace("Boil it", "Later"))
    assert [each.attempts.count() for each in course.assessments.all()] == [2, 2]


def test_one_unreadable_cell_stores_nothing_unless_its_row_is_given_up(mixed, bring):
    text = PLAIN.replace(",B\n", ",Neon\n")
    page = bring(text, into=mixed.pk)
    assert "Nothing was imported. Row 3: Under “Q3”, “Neon” is not among the question's options." in page.text
    assert (Attempt.objects.count(), mixed.course.members.count()) == (0, 1)
    bring(text, into=mixed.pk, skips="on")
    assert stored(mixed) == ANSWERS[:1]


@pytest.fixture
def crash_halfway(tutor, work, monkeypatch):
    """Call it to confirm a preview, whose job crashes in its second batch. It gives the job."""

    def confirm(page, **choices):
        calls = iter([storing.hand_over])
        with monkeypatch.context() as patch:
            patch.setattr(storing, "ROWS_TO_A_BATCH", 1)
            patch.setattr(storing, "hand_over", lambda *arguments: next(calls)(*arguments))
            tutor.send(page, **choices)
            job = Job.objects.filter(task="exchange.store").last()
            run_job(job.pk)
        job.refresh_from_db()
        assert (job.crashes, job.notes["rows_stored"]) == (1, 1)
        return job

    return confirm


def test_after_a_crash_halfway_the_import_goes_on_in_the_assessment_that_it_made(course, tutor, work, crash_halfway):
    page = preview(tutor, course, "Student,Q1,Q2\nNia,Sun.,Fuel.\nNia,Sun.,Fuel.\n,Wind.,Air.\n")
    retry(crash_halfway(page, names_in_file="same"))
    work()
    assert [answers for _, answers in stored(course.assessments.get())] == [["Sun.", "Fuel."]] * 2 + [["Wind.", "Air."]]
    assert course.members.count() == 3
    assert "Imported 3 new attempts and 6 answers." in tutor.open(page.path).text


def test_after_a_crash_halfway_a_later_column_still_joins_its_attempts(quiz, course, tutor, bring, work, crash_halfway):
    salt, fire = quiz.questions.all()
    bring(
        "Student,Q1\nNia,Sun.\nSam,Wind.\n", into=quiz.pk, missing_answers="unasked", **columns(quiz, "name", salt.pk)
    )
    page = preview(tutor, course, "Student,Q2\nNia,Fuel.\nSam,Air.\n")
    retry(crash_halfway(page, into=quiz.pk, names_in_course="same", **columns(quiz, "name", fire.pk)))
    work()
    assert stored(quiz) == [("Nia", ["Sun.", "Fuel."]), ("Sam", ["Wind.", "Air."])]


def columns(assessment, *uses):
    return {f"column-{assessment.pk}-{place}": use for place, use in enumerate(uses)}


def test_an_import_that_was_given_up_halfway_says_so_and_can_be_finished(mixed, course, tutor, work, crash_halfway):
    page = preview_into(tutor, mixed, PLAIN)
    cancel(crash_halfway(page))
    Job.objects.update(crashes=0)
    page = tutor.open(page.path)
    assert "Only part of this file was imported" in page.text
    tutor.send(page)
    work()
    assert stored(mixed) == ANSWERS


def test_a_courses_second_import_waits_for_its_first(mixed, course, tutor):
    for _ in range(2):
        tutor.send(preview(tutor, course, PLAIN))
    second = Job.objects.filter(task="exchange.store").last()
    run_job(second.pk)
    second.refresh_from_db()
    assert (second.state, "earlier import" in second.message, stored(mixed)) == ("waiting", True, [])


def test_an_address_finds_a_learner_with_an_account_and_a_name_does_not(quiz, bring, learner):
    bring(
        "Name,Email,Q1,Q2\nL. Roth,LENA@example.org,Sun.,Fuel.\nLena Roth,,Wind.,Air.\n",
        into=quiz.pk,
        names_in_course="new",
    )
    assert [attempt.learner.user for attempt in quiz.attempts.all()] == [learner.user, None]


def test_a_student_number_under_another_name_is_another_learner(quiz, bring):
    bring("Name,Student ID,Q1,Q2\nNia Okafor,1,Sun.,Fuel.\n", into=quiz.pk)
    bring('Name,Student ID,Q1,Q2\nSam Reyes,1,Wind.,Air.\n"Okafor, Nia",1,Heat.,Wood.\n', into=quiz.pk)
    assert [name for name, _ in stored(quiz)] == ["Nia Okafor", "Sam Reyes", "Nia Okafor"]


def test_a_table_with_a_row_an_answer(quiz, bring):
    bring("question_id,answer,learner,email\nq1,Sun.,Nia,nia@example.org\nq2,Fuel.,Nia,\nq2,Air.,,\n", into=quiz.pk)
    assert stored(quiz) == [("Nia", ["Sun.", "Fuel."]), ("Row 4 of class_test.csv", ["Air."])]


def test_more_rows_take_no_more_queries(mixed, tutor, course):
    def queries(first, count):
        rows = "".join(f"Learner {number},7B,Sun {number}.,Fuel.,A\n" for number in range(first, first + count))
        with CaptureQueriesContext(connection) as made:
            page = tutor.send(preview(tutor, course, "Student,Class,Q1,Q2,Q3\n" + rows), into=mixed.pk, refresh="")
            tutor.send(page)
            run_job(Job.objects.filter(task="exchange.store").last().pk)
        return len(made)

    queries(0, 1)
    assert queries(1, 2) == queries(3, 60)
    assert mixed.attempts.count() == 63
