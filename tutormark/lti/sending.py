"""Posting one grade to a platform, and recording how that went."""

from datetime import timedelta

import requests
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.exception import LtiServiceException
from pylti1p3.grade import Grade as Score

from tutormark.courses.models import Role
from tutormark.lti import platforms
from tutormark.lti.claims import SCORE_SCOPE
from tutormark.lti.models import Grade, Link

# Scores are percentages. The platform scales them to its column's maximum.
MAXIMUM = 100
RETRY_GAPS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 2 * 60, 8 * 60, 24 * 60, 48 * 60)]
# Otherwise Canvas counts each post as another attempt, handed in at that moment.
NOT_A_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
STALE_TIMESTAMP = gettext_lazy("It holds a grade with a later time. Check both servers' clocks if this goes on.")
# By a phrase in the body of Canvas's reply, since it uses 400 and 422 for several causes each.
CANVAS_CAUSES = {
    "before last updated timestamp": STALE_TIMESTAMP,
    "course has concluded": gettext_lazy("The course has concluded, and takes no grades until it is reopened."),
    "is not a student": gettext_lazy("The learner is no longer a student of the course."),
    "still unpublished": gettext_lazy("The assignment is not published."),
}
LIKELY_CAUSES = {
    400: gettext_lazy("The learner may no longer be a student of the course, or the LMS may hold a later grade."),
    401: gettext_lazy("The tool may not be allowed to send grades."),
    403: gettext_lazy("The tool may not be allowed to send grades, or the activity may have been deleted."),
    404: gettext_lazy("The activity may have been deleted, or the course may have concluded."),
    409: STALE_TIMESTAMP,
    422: gettext_lazy("The course may have concluded, the assignment be unpublished, or the learner have left."),
}


class NotSent(Exception):
    """The message tells a tutor why."""


class Column:
    """A link's column in the platform's gradebook. It asks for one access token, however many grades it is sent."""

    def __init__(self, link: Link, connection: requests.Session) -> None:
        self.platform = link.context.platform
        connector = platforms.Connector(platforms.registration(self.platform), connection)
        self.service = AssignmentsGradesService(connector, {"scope": [SCORE_SCOPE], "lineitem": link.line_item})

    def send(self, grade: Grade) -> None:
        # Moodle refuses a timestamp that is not a whole second later than the last.
        now = timezone.now()
        stamp = max(now, grade.tried_at + timedelta(seconds=1)) if grade.tried_at else now
        row = Grade.objects.filter(pk=grade.pk)
        # A release may change the score at any moment. Its grade then stays due, and goes next.
        unchanged = row.filter(score=grade.score)
        if not unchanged.filter(tried_at=grade.tried_at).update(tried_at=stamp, accepted=None):
            return
        grade.tried_at = stamp
        try:
            self._post(grade, stamp.isoformat(timespec="milliseconds"))
        except NotSent as problem:
            due_at = timezone.now() + RETRY_GAPS[grade.failures] if grade.failures < len(RETRY_GAPS) else None
            unchanged.update(state=Grade.State.FAILED, problem=str(problem), failures=grade.failures + 1, due_at=due_at)
        else:
            unchanged.update(state=Grade.State.SENT, problem="", due_at=None, accepted=grade.score)

    def _post(self, grade: Grade, timestamp: str) -> None:
        if not self.platform.is_active:
            raise NotSent(_("An administrator has switched this platform off."))
        if grade.seat.member.role != Role.LEARNER or grade.seat.member.is_removed:
            raise NotSent(_("They are no longer a learner of this course."))
        score = (
            Score()
            .set_user_id(grade.seat.identity.subject)
            .set_score_maximum(MAXIMUM)
            .set_timestamp(timestamp)
            .set_activity_progress("Completed")
            .set_grading_progress("FullyGraded")
            .set_extra_claims(NOT_A_SUBMISSION)
        )
        # A platform clears its grade when `scoreGiven` is absent.
        if grade.score is not None:
            score.set_score_given(float(grade.score))
        try:
            self.service.put_grade(score)
        except LtiServiceException as error:
            raise NotSent(self._refusal(error.response)) from error
        except requests.Timeout as error:
            raise NotSent(
                _("The LMS did not answer within %(timeout_seconds)s seconds.")
                % {"timeout_seconds": platforms.TIMEOUT_SECONDS}
            ) from error
        except requests.TooManyRedirects as error:
            raise NotSent(_("The LMS answered with a redirect, which is not followed.")) from error
        except (requests.JSONDecodeError, KeyError, TypeError) as error:
            raise NotSent(_("The LMS's answer is not what LTI 1.3 asks for.")) from error
        except requests.RequestException as error:
            raise NotSent(_("The LMS can't be reached, or its certificate is not trusted.")) from error

    def _refusal(self, response: requests.Response) -> str:
        status = response.status_code
        if "Authorization" not in response.request.headers:
            return _("The LMS gave no access token (%(status)s). An administrator should check its registration.") % {
                "status": status
            }
        answer = _("The LMS answered %(status)s.") % {"status": status}
        stated_causes = (cause for phrase, cause in CANVAS_CAUSES.items() if phrase in response.text)
        return f"{answer} {next(stated_causes, LIKELY_CAUSES.get(status, ''))}".strip()
