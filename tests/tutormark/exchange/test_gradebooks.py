import pytest

from tests.exports import rows_of
from tests.quiz import PARTLY, PERFECT, WRONG
from tests.visitor import url


@pytest.fixture
def grades(quiz, tutor, learner, classmate, enrol, sit):
    """Lena has two released attempts, Omar an unmarked one, and Ada none."""
    sit(learner, PARTLY)
    sit(learner, WRONG)
    classmate.answer(quiz, *PERFECT)
    enrol("Ada King")

    def download(**query):
        response = tutor.client.get(url("grades-file", quiz), {"download": "", **query})
        return rows_of(b"".join(response.streaming_content).decode())

    return download


def test_moodles_file_has_no_empty_cell_and_the_page_lists_who_is_left_out(grades, quiz, tutor):
    assert grades() == [["Email address", "Name", "Quiz"], ["lena@example.org", "Lena Roth", "54.17"]]
    assert "Ada KingNo attemptOmar AzizUnmarked" in tutor.get("grades-file", quiz).text
    assert grades(system="moodle-by-number") == [["ID number", "Name", "Quiz"]]


def test_canvass_file_has_its_header_its_ids_and_the_points(grades, learner):
    learner.member.canvas_id, learner.member.name = "501", "=Lena"
    learner.member.save()
    assert grades(system="canvas", out_of="4", title="Final Score quiz") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Final-Score quiz"],
        ["Points Possible", "", "", "", "", "4"],
        ["'=Lena", "501", "", "lena@example.org", "", "54.17%"],
    ]


def test_an_address_that_was_never_confirmed_gets_nobody_a_grade(grades, quiz, tutor, learner):
    learner.member.email = ""
    learner.member.save()
    assert grades()[1:] == []
    assert "Lena RothNo confirmed e-mail address" in tutor.get("grades-file", quiz).text


@pytest.mark.parametrize(
    ("system", "names", "alike"),
    [
        ("moodle", ["Lena Roth"], "Twin"),
        ("moodle-by-number", ["Numbered", "Twin"], ""),
        ("canvas", ["Lena Roth", "Numbered"], "émile"),
    ],
)
def test_the_page_leaves_out_just_whom_the_file_does(grades, course, quiz, tutor, system, names, alike):
    odd = [
        {"name": "Émile"},
        {"name": "émile"},
        {"name": "Twin", "student_id": "7", "email": "twins@example.org"},
        {"name": "Other twin", "canvas_id": "7", "email": "twins@example.org"},
        {"name": "Numbered", "student_id": "8"},
        {"name": "Nobody", "is_anonymous": True},
        {"name": "Gone", "email": "gone@example.org", "is_removed": True},
        {"name": "Promoted", "email": "promoted@example.org", "role": "expert"},
    ]
    for fields in odd:
        attempt = quiz.attempts.create(learner=course.members.create(**{"role": "learner"} | fields), state="released")
        attempt.release = attempt.releases.create(total=50, pass_mark=60, areas=[], mark_ids=[], by=tutor.user)
        attempt.save()
    rows = grades(system=system)
    assert ([row[0] for row in rows[2:]] if system == "canvas" else [row[1] for row in rows[1:]]) == names
    page = tutor.open(f"{url('grades-file', quiz)}?system={system}").text
    assert f"Download {len(names)} grade" in page
    assert f"Left out ({3 + len(odd) - len(names)})" in page
    assert "NobodyNames nobody" in page
    assert "GoneNot a learner in the course" in page
    assert (f"{alike}Can't be told from another learner" in page) == bool(alike)


def test_canvas_file_default_full_marks_has_percentages(grades):
    assert grades(system="canvas")[2][-1] == "54.17%"


@pytest.mark.parametrize(
    ("query", "heading"), [({}, "Midterm [2026]"), ({"assignment_id": "71"}, "Midterm (2026) (71)")]
)
def test_canvas_heading_title_ending_in_number_is_not_read_as_assignment_id(grades, query, heading):
    assert grades(system="canvas", title="Midterm (2026)", **query)[0][-1] == heading


def test_canvas_file_name_only_learner_with_namesake_is_left_out(grades, course, learner):
    learner.member.email = ""
    learner.member.save()
    course.members.create(role="learner", name="LENA ROTH", canvas_id="9")
    assert grades(system="canvas")[2:] == []
