"""Lab objects, fetched through the user who asks."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404
from django.shortcuts import get_object_or_404

from labscore.models import Calibration, Procedure, Session
from tutormark.accounts.models import User
from tutormark.courses.access import EVERYONE, TUTORS, membership_for_user
from tutormark.courses.models import Membership, Role


def procedure_and_member(user: User, pk: int, roles: tuple[Role, ...]) -> tuple[Procedure, Membership]:
    procedure = get_object_or_404(Procedure, pk=pk)
    member = membership_for_user(user, procedure.course_id, roles)
    procedure.course = member.course
    return procedure, member


def procedure_for_user(user: User, pk: int) -> Procedure:
    return procedure_and_member(user, pk, TUTORS)[0]


def session_and_member(user: User, pk: int, roles: tuple[Role, ...] = EVERYONE) -> tuple[Session, Membership]:
    """A learner finds only their own. A bench session under way is a draft, which nobody else finds."""
    session = get_object_or_404(Session.objects.select_related("procedure", "question", "learner", "attempt"), pk=pk)
    member = membership_for_user(user, session.procedure.course_id, roles)
    is_private = session.source == Session.Source.BENCH and not session.finished_at
    if session.learner_id != member.pk and (member.role == Role.LEARNER or is_private):
        raise Http404
    session.procedure.course = member.course
    return session, member


def session_to_work_on(user: User, pk: int, *sources: Session.Source) -> Session:
    """A bench is its own learner's, and any other session is the tutors'."""
    session, member = session_and_member(user, pk)
    if session.source not in sources:
        raise Http404
    if not (session.learner_id == member.pk if session.source == Session.Source.BENCH else member.is_tutor):
        raise PermissionDenied
    return session


def was_removed_from_session(user: User, pk: int) -> bool:
    """Return whether `user` could work on the session `pk` until they were removed from its course."""
    removed = user.memberships.filter(is_removed=True, course__procedures__sessions=pk)
    return removed.filter(Q(lab_sessions=pk) | Q(role=Role.TUTOR)).exists()


def calibration_for_user(user: User, pk: int) -> Calibration:
    calibration = get_object_or_404(Calibration.objects.select_related("job", "by"), pk=pk)
    calibration.procedure = procedure_for_user(user, calibration.procedure_id)
    return calibration
