"""Cancel a watched session that was started for the wrong learner."""

from django.db import transaction
from django.utils.translation import gettext as _

from labscore.models import Session
from tutormark.accounts.models import User
from tutormark.courses import locking, marks
from tutormark.courses.models import Attempt, Mark, Response
from tutormark.courses.refusal import Refused


@transaction.atomic
def cancel_session(session: Session, by: User) -> None:
    """Leave the learner as if `session` had never started. Raise `Refused` if its mark was released.

    A running session is deleted. A finished one stays, with no learner, since experts may have scored it.
    """
    locking.lock_for(Attempt.objects.filter(lab_sessions=session))
    if (stored := Session.objects.select_for_update().filter(pk=session.pk).first()) is None:
        return
    if stored.attempt:
        _withdraw_answer(stored, stored.attempt, by)
    if stored.finished_at:
        Session.objects.filter(pk=stored.pk).update(learner=None, attempt=None, question=None)
    else:
        stored.delete()


def _withdraw_answer(session: Session, attempt: Attempt, by: User) -> None:
    response = attempt.responses.select_related("mark").get(question=session.question_id or 0)
    is_marked_by_session = response.mark is not None and not response.mark.override_reason
    if is_marked_by_session and attempt.release_id:
        raise Refused(_("This session's mark is released, so it can't be cancelled. Set the score yourself."))
    has_other_work = attempt.responses.exclude(pk=response.pk).exclude(text="").exists()
    has_own_mark = attempt.responses.filter(mark__override_reason__gt="").exists()
    if session.has_created_attempt and not (has_other_work or has_own_mark or attempt.release_id):
        attempt.delete()
    elif response.state == Response.State.DRAFT:
        response.delete()
    else:
        attempt.responses.filter(pk=response.pk).update(text="")
        if is_marked_by_session:
            marks.record([Mark(response=response, by=by, act=Mark.Act.UNDONE, replaces=response.mark)])
