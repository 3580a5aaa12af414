"""What a tutor is told when a platform refuses a score. The messages are those in Canvas's source."""

import json

import pytest

from tests.quiz import PERFECT


@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (400, "Provided timestamp of 2027-01-01 before last updated timestamp of 2027-01-02", "with a later time"),
        (422, "This course has concluded. AGS requests will no longer be accepted", "The course has concluded"),
        (422, "User not found in course or is not a student", "is no longer a student"),
        (422, "This assignment is still unpublished", "is not published"),
        (404, "", "the course may have concluded"),
        (400, "", "may no longer be a student"),
    ],
)
def test_send_grade_refused_shows_cause(lms, quiz, tutor, arrive, sit, work, status, message, expected):
    lms.faults["ben"], lms.score_reply_body = lambda: status, json.dumps({"errors": {"message": message}})
    sit(arrive("ben"), PERFECT)
    work()
    assert expected in tutor.get("lti-grades", quiz).text
