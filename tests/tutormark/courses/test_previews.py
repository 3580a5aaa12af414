"""Large files, which only a worker reads."""

import io

import pytest
import xlsxwriter
from django.core.files.uploadedfile import SimpleUploadedFile

from tests import banks, choices, lab
from tests.pages import Page
from tests.quiz import ANSWERS_FILE, RUBRIC_FILE
from tests.tutormark.privacy.traces import tables_holding
from tests.visitor import url
from tutormark.courses.models import Parcel, Response
from tutormark.jobs import queueing
from tutormark.jobs.models import Job

# Empty rows, enough for more than one piece.
PADDING = (" " * 1000 + "\n") * 1100
CLASS = "Name,Why does it rain?\nAda,Clouds cool down\n"


def choose(tutor, name, into, **files):
    sent = {part: SimpleUploadedFile(f"{part}.csv", banks.as_bytes(content)) for part, content in files.items()}
    return Page(tutor.client.post(url(name, into), sent, follow=True))


def send(tutor, page, **changes):
    return Page(tutor.client.post(page.path, {**page.fields, **changes}, follow=True))


def poll(tutor, page):
    return tutor.client.get(page.path, headers={"HX-Request": "true", "HX-Trigger": "reading"})


@pytest.fixture
def after(tutor, work):
    """Call it with the page that waits, for the page to which that leads."""

    def wait_on(page):
        assert "No general worker is running" in poll(tutor, page).text
        work()
        return tutor.open(poll(tutor, page)["HX-Redirect"])

    return wait_on


@pytest.mark.parametrize(
    ("name", "files", "shown"),
    [
        ("import", {"file": CLASS + PADDING}, "1 new attempt"),
        ("upload", {"rubric": RUBRIC_FILE, "answers": ANSWERS_FILE + PADDING}, "2 questions in rubric.csv"),
        (
            "exam-upload",
            {"key": choices.KEY_FILE, "responses": choices.RESPONSES_FILE + PADDING},
            "learners in responses.csv",
        ),
    ],
)
def test_a_large_file_is_previewed_and_imported(course, tutor, after, name, files, shown):
    preview = after(choose(tutor, name, course, **files))
    assert shown in preview.text
    assert not course.assessments.exists()
    end = after(send(tutor, preview, title="Rain"))
    assert end.path == course.assessments.get(title="Rain").get_absolute_url()
    assert Response.objects.exists()
    assert not Parcel.objects.exists()


def test_a_large_table_of_lab_sessions_is_stored(course, tutor, after):
    tea = course.procedures.create(definition=lab.TEA)
    preview = after(choose(tutor, "lab-upload", tea, table=lab.sessions_file() + "\n" + PADDING))
    assert "Stored 24 sessions and 48 scores" in after(send(tutor, preview)).text
    assert not Parcel.objects.exists()


def test_a_wrong_choice_comes_back_with_what_was_typed(course, tutor, after):
    preview = after(choose(tutor, "upload", course, rubric=RUBRIC_FILE, answers=ANSWERS_FILE + PADDING))
    again = after(send(tutor, preview, title="Rain", pass_mark=200))
    assert again.fields["title"] == ["Rain"]
    assert "less than or equal to 100" in again.text
    assert not course.assessments.exists()


def test_a_bad_large_file_is_explained_and_not_kept(course, tutor, after):
    page = after(choose(tutor, "upload", course, rubric=RUBRIC_FILE, answers="Clouds\n" + PADDING))
    assert page.path == url("upload", course)
    assert "answers.csv, row 1: there is no column named" in page.text
    assert not tables_holding("Clouds")


def test_a_cancelled_reading_can_be_tried_again(course, tutor, after):
    page = choose(tutor, "import", course, file=CLASS + PADDING)
    queueing.cancel(Job.objects.get())
    assert "could not be read" in tutor.open(page.path).text
    assert "1 new attempt" in tutor.open(page.path).text


def test_a_small_workbook_that_spans_many_cells_waits_too(course, tutor):
    def workbook(last_row):
        with xlsxwriter.Workbook(file := io.BytesIO()) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["Name", "Why does it rain?"])
            sheet.write_row(last_row, 0, ["Ada", "Clouds cool down"])
        return file.getvalue()

    assert "1 new attempt" in choose(tutor, "import", course, file=workbook(1)).text
    assert choose(tutor, "import", course, file=workbook(90_000)).is_reading


def test_erasing_a_learner_deletes_waiting_files_and_their_previews(course, tutor, learner, work):
    choose(tutor, "import", course, file=CLASS + PADDING)
    tea = course.procedures.create(definition=lab.TEA)
    choose(tutor, "lab-upload", tea, table="session_id,expert,score,fill,heat,brew\nClouds,Ann,8,1,1,0")
    work()
    assert tables_holding("Clouds") == {"courses.piece", "courses.preview"}
    tutor.post("learner-erase", course, learner.member, is_sure="on")
    assert not tables_holding("Clouds")
