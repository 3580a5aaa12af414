import io
import zipfile

from python_calamine import CalamineWorkbook

from tests.quiz import PARTLY, PERFECT, WRONG
from tutormark.courses.reports import gradebook


def sheet(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_unmarked_is_not_zero(course, quiz, tutor, learner, classmate, enrol, sit, work):
    sit(learner, WRONG)
    classmate.answer(quiz, *PERFECT)
    decided = enrol("Pia Lund").answer(quiz, *PERFECT)
    enrol("Raj Nair").start(quiz)
    work()
    tutor.confirm_all(decided)
    assert tutor.gradebook(course) == {
        "Learner": ["Quiz: total", "Quiz: result", "Quiz: attempts"],
        "Lena Roth": ["0.00", "Fail", "1"],
        "Omar Aziz": ["", "Unmarked", "1"],
        "Pia Lund": ["", "Not released", "1"],
        "Raj Nair": ["", "Not submitted", "0"],
    }
    assert [row[2] for row in sheet(tutor.download(course, "xlsx"))[1:]] == [0, "", "", ""]
    assert tutor.get("gradebook", course).text.count("0%") == 1


def test_a_half_decided_attempt_has_no_total(attempt, salt, tutor):
    tutor.decide(salt)
    page = tutor.get("attempt", attempt).text
    assert "Unmarked" in page
    assert "Fail" not in page


def test_the_best_released_attempt_counts(course, quiz, tutor, learner, sit, work):
    tutor.change_settings(quiz, attempts_allowed=4)
    for texts in (WRONG, PARTLY, WRONG):
        sit(learner, texts)
    unreleased = learner.answer(quiz, *PERFECT)
    work()
    tutor.confirm_all(unreleased)
    assert tutor.gradebook(course)["Lena Roth"] == ["54.17", "Fail", "4"]
    tutor.post("release", quiz)
    assert tutor.gradebook(course)["Lena Roth"] == ["100.00", "Pass", "4"]


def test_one_assessments_export_has_its_areas(course, quiz, tutor, learner, classmate, sit, monkeypatch):
    monkeypatch.setattr(gradebook, "BATCH", 1)
    sit(learner, PARTLY)
    assert {name: cells[3:] for name, cells in tutor.gradebook(course, quiz).items()} == {
        "Learner": ["Mixtures", "Energy"],
        "Lena Roth": ["66.67", "54.17"],
        "Omar Aziz": ["", ""],
    }


def test_a_leading_equals_sign_stays_text(course, tutor, learner):
    course.members.filter(pk=learner.member.pk).update(name="=1+1")
    assert "'=1+1" in tutor.gradebook(course)
    workbook = tutor.download(course, "xlsx")
    assert sheet(workbook)[1][0] == "=1+1"
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")


def test_a_removed_learner_stays_only_if_they_answered(course, attempt, tutor, learner, classmate):
    for visitor in (learner, classmate):
        tutor.post("member-remove", course, visitor.member)
    assert list(tutor.gradebook(course)) == ["Learner", "Lena Roth"]
