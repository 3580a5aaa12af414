from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.quiz import PARTLY, WRONG
from tests.visitor import url


def count_queries(act):
    with CaptureQueriesContext(connection) as queries:
        act()
    return len(queries)


def test_pages_take_no_more_queries_for_more_rows(course, quiz, tutor, learner, enrol, sit, imported, work):
    names = iter(["Ada", "Bo", "Cy", "Di", "Ed", "Flo"])

    def add_rows():
        released = sit(learner, PARTLY)
        learner.post("regrade-ask", released, released.responses.first(), reason="Look again.")
        ready, undecided = (enrol(next(names)).answer(quiz, *texts) for texts in (PARTLY, WRONG))
        work()
        tutor.confirm_all(ready)
        tutor.change_settings(quiz, attempts_allowed=quiz.attempts.count())
        course.invitations.create(role="learner", email=f"{released.pk}@example.org")
        imported()
        return released, undecided.responses.first()

    def counts(released, response):
        for_tutor = [
            ["home"],
            *([name, course] for name in ("course", "people", "gradebook", "course-edit", "insights")),
            *([name, quiz] for name in ("assessment", "assessment-changes", "release", "regrades")),
            ["gradebook-export", course, "csv"],
            ["question-answers", response.question],
            ["review", response],
            ["attempt", released],
            ["trends", course, learner.member],
            ["mark-history", released.responses.first()],
        ]
        visits = [
            *((tutor, page) for page in for_tutor),
            (learner, ["home"]),
            (learner, ["course", course]),
            (learner, ["result", released]),
        ]
        return [
            (page[0], count_queries(lambda visitor=visitor, page=page: visitor.client.get(url(*page))))
            for visitor, page in visits
        ]

    few = counts(*add_rows())
    tutor.write_question(quiz, "Why does ice float?", {"It is less dense": 1})
    course.areas.create(name="Light")
    add_rows()
    tutor.confirm_all(enrol("Gus").answer(quiz))
    assert counts(*add_rows()) == few


def test_releasing_takes_no_more_queries_for_more_attempts(quiz, tutor, enrol, work):
    def queries_to_release(names):
        for name in names:
            tutor.confirm_all(enrol(name).answer(quiz))
        work()
        return count_queries(lambda: tutor.client.post(url("release", quiz)))

    # The first release also stores the paper that the later ones share.
    queries_to_release(["Zoe"])
    assert queries_to_release(["Ada"]) == queries_to_release(["Bo", "Cy", "Di"])
