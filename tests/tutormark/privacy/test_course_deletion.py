from grading.models import Training
from tests.tutormark.privacy.traces import ANSWER, DRAFT, tables_holding
from tutormark.courses.models import Course


def test_delete_course_needs_archiving_and_its_title(course, tutor, work):
    assert "Archive the course before" in tutor.post("course-delete", course, title="Science").text
    tutor.post("course-archive", course)
    assert "That is not the course's title" in tutor.post("course-delete", course, title="History").text
    work()
    assert tutor.get("course", course).status == 200


def test_delete_course_leaves_nothing_and_spares_other_courses(
    course, tutor, expert, schooled, outsider, work, django_capture_on_commit_callbacks
):
    course.procedures.get().sessions.get().expert_scores.create(member=expert.member, score=50, by=expert.user)
    training = Training.objects.create(course=course, by=tutor.user, number=1)
    training.folder.mkdir(parents=True)
    tutor.post("assessment-close", course.assessments.first(), drafts="keep")
    tutor.post("course-archive", course)
    assert "is being deleted" in tutor.post("course-delete", course, title=" science ").text
    assert tutor.get("course", course).status == schooled.get("course", course).status == 404
    with django_capture_on_commit_callbacks(execute=True):
        work()
    assert list(Course.objects.values_list("title", flat=True)) == ["History"]
    assert tables_holding("Lena", ANSWER, DRAFT) == set()
    assert not training.folder.exists()
    assert outsider.get("course", outsider.member.course).status == tutor.get("home").status == 200
