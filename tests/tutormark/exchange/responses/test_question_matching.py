import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import banks, exports
from tests.exports import as_csv, preview, preview_into, stored
from tests.sample_files import read_sample
from tutormark.courses.models import Attempt


def make_report(*attempts):
    """Return a Moodle Responses report. Each attempt is a list of (wording, response)."""
    header = ["Last name", "First name", "Status", "Grade/10.00"]
    header += [f"{part} {number + 1}" for number in range(len(attempts[0])) for part in ("Question", "Response")]
    rows = [
        [f"Learner{index}", "A", "Finished", "1", *(cell for pair in attempt for cell in pair)]
        for index, attempt in enumerate(attempts)
    ]
    return as_csv([header, *rows])


def get_totals(tutor, assessment):
    tutor.post("release", assessment)
    return [str(attempt.release.total) for attempt in assessment.attempts.all()]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("bank1-shuffled.csv", ["57.58"]),
        ("bank1-shuffled2.csv", ["75.76"]),
        ("bank1-responses.csv", ["100.00", "28.79"]),
    ],
)
def test_import_choices_sharing_a_stem_are_matched_by_options(course, tutor, work, bring, name, expected):
    assessment = banks.import_bank(tutor, course, work, read_sample("bank1.xml"))
    bring(read_sample(name))
    assert get_totals(tutor, assessment) == expected


def test_import_short_answers_with_look_alikes_score_full_marks(course, tutor, work, bring):
    assessment = banks.import_bank(tutor, course, work, read_sample("typed.gift"))
    bring(read_sample("typed.csv"))
    assert get_totals(tutor, assessment) == ["100.00"]
    assert stored(assessment) == [("Ann Lee", ["Ohm’s law", "carbon\u00a0dioxide", "Na\u200b"])]


def test_import_essays_with_same_words_keep_their_answers(course, bring):
    bring(read_sample("convert.csv"))
    assert stored(course.assessments.get()) == [
        ("Ola One", ["Add 273.", "Subtract 273."]),
        ("Ted Two", ["Plus 273.15", "Take away 273.15"]),
    ]


@given(st.lists(st.permutations(range(4)), min_size=1, max_size=4), st.permutations(["a", "b", "c"]))
def test_read_export_any_shuffle_gives_one_column_per_question(orders, options):
    def get_pair(question, index):
        shown = "; ".join(options[index % 3 :] + options[: index % 3])
        return [
            (f"Pick: {shown}; x", "x"),
            (f"Pick: y; {shown}", "y"),
            ("From a to b: why?", "One"),
            ("From b to a: why?", "Two"),
        ][question]

    report = make_report(*([get_pair(question, index) for question in order] for index, order in enumerate(orders)))
    columns = banks.read(report, "report.csv").export.questions
    assert sorted(list(column.cells.values()) for column in columns) == [
        [answer] * len(orders) for answer in ("One", "Two", "x", "y")
    ]


def test_read_export_large_random_pool_keeps_questions_apart():
    words = [first + second for first in "abcdef" for second in "ghijkl"]
    report = make_report(*([(f"Define {word}.", word)] for word in words))
    assert len(banks.read(report, "report.csv").export.questions) == len(words)


def test_read_export_calculated_question_is_one_column():
    report = make_report(*([(f"What is {number} + 1?", str(number + 1))] for number in range(40)))
    assert len(banks.read(report, "report.csv").export.questions) == 1


def test_import_indistinguishable_questions_requires_choice(course, tutor, work):
    assessment = banks.import_bank(tutor, course, work, "::P1::Name the part. {=lens}\n\n::P2::Name the part. {=stage}")
    page = preview(tutor, course, "Name,Name the part.,Name the part.\nNia,stage,lens\n")
    assert "The file doesn't say which question 2 columns answer" in page.text
    assert "Choose the question that this column answers" in tutor.send(page).text
    first, second = assessment.questions.all()
    tutor.send(page, **{f"column-{assessment.pk}-1": second.pk, f"column-{assessment.pk}-2": first.pk})
    work()
    assert get_totals(tutor, assessment) == ["100.00"]


def test_import_shared_stem_without_options_is_matched_by_cells(course, tutor, work, bring):
    assessment = banks.import_bank(tutor, course, work, "Pick one. {=Red ~Blue}\n\nPick one. {=Dog ~Cat}")
    bring("Name,Pick one.,Pick one.\nNia,Dog,Red\n")
    assert get_totals(tutor, assessment) == ["100.00"]


def test_import_flattened_option_equal_to_another_is_refused(course, tutor, work):
    banks.import_bank(tutor, course, work, "A hundred? {=10² ~102}")
    assert (
        "“102” could be either of two options"
        in preview(tutor, course, make_report([("A hundred?: 102; 102", "102")])).text
    )
    assert "could be either" not in preview(tutor, course, make_report([("A hundred?: 10²; 102", "102")])).text


@pytest.mark.parametrize("table", [exports.MOODLE, exports.PLAIN], ids=["moodle", "plain"])
def test_preview_numbered_columns_default_to_new_assessment(mixed, tutor, course, table):
    assert preview(tutor, course, table).fields["into"] == ["new"]


@pytest.mark.parametrize(("choice", "total"), [("empty", "50.00"), ("unasked", "100.00")])
@pytest.mark.parametrize(
    "table", ["Name,Two and two?\nNia,four\n", "question_id,answer,learner\nsum,four,Nia\n"], ids=["wide", "long"]
)
def test_import_question_without_column_requires_choice(course, tutor, work, table, choice, total):
    assessment = banks.import_bank(tutor, course, work, "::sum::Two and two? {=four}\n\nIce is cold. {T}")
    page = tutor.send(preview_into(tutor, assessment, table))
    work()
    assert not Attempt.objects.exists()
    assert "The file lacks answers to question 2" in page.text
    tutor.send(page, missing_answers=choice)
    work()
    assert get_totals(tutor, assessment) == [total]


def test_import_long_table_with_gap_adds_empty_answer_on_request(course, bring):
    bring("question_id,answer,learner\nq1,Sun.,Nia\nq2,Air.,Nia\nq1,Wind.,Sam\nq2,Fuel.,\n", missing_answers="empty")
    assert [answers for _, answers in stored(course.assessments.get())] == [["Sun.", "Air."], ["Wind.", ""], ["Fuel."]]


def test_preview_moodle_dash_warns(course, tutor):
    page = preview(tutor, course, read_sample("essay_quiz-responses.csv"))
    assert "Row 3: 1 answer is “-”, which is read as empty" in page.text


@pytest.mark.parametrize(("choice", "total"), [("empty", "0.00"), ("literal", "100.00")])
def test_import_moodle_dash_is_accepted_answer_requires_choice(course, tutor, work, choice, total):
    assessment = banks.import_bank(tutor, course, work, "Sign of an electron? {=-}")
    page = tutor.send(preview(tutor, course, make_report([("Sign of an electron?", "-")])))
    assert "“-” is also an answer to question 1" in page.text
    tutor.send(page, dashes=choice)
    work()
    assert get_totals(tutor, assessment) == [total]


def test_import_short_answer_over_limit_is_refused(course, tutor, work, bring):
    banks.import_bank(tutor, course, work, "Two and two? {=four}")
    assert (
        "the answer has 1,001 characters, and the limit is 1,000" in bring(f"Name,Two and two?\nNia,{'x' * 1001}").text
    )
    assert not Attempt.objects.exists()


def test_import_key_row_is_left_out(course, bring):
    bring("Name,Q1,Q2\nKEY,A,B\nNia,A,C\n")
    assert stored(course.assessments.get()) == [("Nia", ["A", "C"])]
