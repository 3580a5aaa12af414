from tutormark.courses.reports import gradebook
from tutormark.courses.views.paging import FromNearerEnd


def test_late_pages_have_the_same_rows_in_the_same_order(course):
    course.members.bulk_create(
        course.members.model(course=course, role="learner", name=n, is_on_roster=True) for n in "bAaCcbDaEeb"
    )
    learners = gradebook.learners(course)
    assert [each for page in FromNearerEnd(learners, 3) for each in page] == list(learners)
