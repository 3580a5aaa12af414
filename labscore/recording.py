"""Starting a session, appending its events and finishing it, wherever they come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from labscore import marking
from labscore.engine import replay
from labscore.engine.instruction import next_instruction
from labscore.engine.procedure import Value
from labscore.models import Event, LabQuestion, Procedure, Session
from labscore.playback import play
from labscore.wording import worded
from tutormark.accounts.models import User
from tutormark.courses import answering, collected, locking, papers
from tutormark.courses.models import Attempt, Membership, Response
from tutormark.courses.refusal import Refused

UNDER_WAY, FINISHED = "Lab session under way.", "Lab session finished."


class SessionLocked(Refused):
    """The session takes no more events, whatever they are."""


@dataclass(frozen=True)
class Sent:
    """An event as it arrives. Without a time, the server's clock gives it one."""

    key: str
    act: str
    subject: str
    value: object
    at: datetime | None = None
    # Instead of `at`: how long the event waited in the sender's browser.
    delay: timedelta | None = None


def create_session(procedure: Procedure, source: str, **fields: Any) -> Session:
    return procedure.sessions.create(source=source, rules_version=Session.CURRENT_RULES, **fields)


@transaction.atomic
def start_practice(procedure: Procedure, member: Membership, mode: str) -> Session:
    """A new session, or the one that is under way."""
    own = member.lab_sessions.filter(procedure=procedure, source=Session.Source.BENCH, mode=mode, attempt=None)
    under_way = own.filter(finished_at=None).first()
    return under_way or create_session(procedure, Session.Source.BENCH, mode=mode, learner=member)


@transaction.atomic
def start_answer(attempt: Attempt, question: LabQuestion, source: str = Session.Source.BENCH) -> Session:
    """An attempt has one session for each question."""
    # The lock orders this after an edit of the question, and before or after the attempt's submission.
    locking.lock(attempt.assessment_id)
    if session := attempt.lab_sessions.filter(question=question).first():
        return session
    if source == Session.Source.BENCH and (reason := _get_attempt_lock_reason(attempt.pk)):
        raise SessionLocked(reason)
    if Attempt.objects.filter(pk=attempt.pk, state=Attempt.State.DRAFT).exists():
        attempt.responses.update_or_create(question=question.question, defaults={"text": UNDER_WAY})
    procedure = Procedure.objects.get(questions=question)
    return create_session(procedure, source, learner=attempt.learner, attempt=attempt, question=question)


@transaction.atomic
def start_elsewhere(
    procedure: Procedure, source: str, learner: Membership | None, question: LabQuestion | None
) -> Session:
    """A session that a tutor watches or a simulator reports. With a question, it is the learner's answer to it."""
    if question is None:
        return create_session(procedure, source, learner=learner)
    if learner is None:
        raise Refused(_("A session that answers a question needs a learner."))
    assessment = question.question.assessment
    collected.check_not_practice(assessment)
    locking.lock(assessment.pk)
    # A second tutor joins the session that a colleague is watching.
    running = question.sessions.filter(learner=learner, source=source, finished_at=None)
    if source == Session.Source.OBSERVED and (watched := running.first()):
        return watched
    standing = answering.Standing.of(learner, assessment)
    unmarked = Response.objects.filter(attempt__learner=learner, question=question.pk, state=Response.State.REVIEW)
    waiting = unmarked.exclude(attempt__lab_sessions__question=question).first()
    attempt = waiting.attempt if waiting else standing.draft
    if attempt is None and not standing.attempts_left:
        raise Refused(
            _("%(learner)s has used every attempt at “%(assessment)s”. Allow another in its settings.")
            % {"learner": learner, "assessment": assessment}
        )
    if attempt and attempt.lab_sessions.filter(question=question).exists():
        raise Refused(
            _("%(learner)s already has a session for this question in the attempt that is under way.")
            % {"learner": learner}
        )
    session = start_answer(attempt or answering.create_draft(learner, assessment), question, source)
    session.has_created_attempt = attempt is None
    session.save(update_fields=["has_created_attempt"])
    return session


@transaction.atomic
def append(session: Session, sent: Sequence[Sent], by: User) -> None:
    """All of them or none. One that is already stored is passed over, even after the end."""
    if session.source != Session.Source.BENCH:
        # A late event rescores the answer, and the assessment's lock must be taken before the session's.
        _lock_assessment(session)
    _lock(session)
    known = {event.key: event for event in session.events.filter(key__in=[each.key for each in sent])}
    new = []
    for each in sent:
        value = replay.checked(session.procedure.parsed, each.act, each.subject, each.value)
        event = Event(
            session=session,
            by=by,
            key=each.key,
            happened_at=each.at or _compute_event_time(session, each.delay, by),
            act=each.act,
            subject=each.subject,
            value=value,
        )
        if (first := known.setdefault(each.key, event)) is event:
            _check_allowed(session, event, is_timed=each.at is not None or each.delay is not None)
            new.append(event)
        elif (first.act, first.subject, first.value) != (each.act, each.subject, value):
            raise Refused(_("The id “%(key)s” already belongs to another event.") % {"key": each.key})
    if not new:
        return
    if session.events.count() + len(new) > Session.MOST_EVENTS:
        raise Refused(
            _("A session can have at most %(most)s events. Finish this one.") % {"most": intcomma(Session.MOST_EVENTS)}
        )
    Event.objects.bulk_create(new)
    move_start_back(session, min(event.happened_at for event in new))
    if session.finished_at:
        settle(session, by)


def _compute_event_time(session: Session, delay: timedelta | None, by: User) -> datetime:
    """Return now minus `delay`, but never before the last event of `by`: a delay can't reorder a sender's events."""
    if delay is None:
        return timezone.now()
    previous = session.events.filter(by=by).aggregate(latest=Max("happened_at"))["latest"]
    return max(timezone.now() - delay, previous or session.started_at)


def get_lock_reason(session: Session, happened_at: datetime | None = None) -> str:
    """Return why `session` refuses an event, or "". A finished one accepts it if `happened_at` is before its end."""
    is_bench = session.source == Session.Source.BENCH
    if is_bench and session.attempt_id and (reason := _get_attempt_lock_reason(session.attempt_id)):
        return reason
    if session.finished_at and not (happened_at and happened_at <= session.finished_at):
        return _("This session is finished, so nothing more can happen in it.")
    return ""


def _get_attempt_lock_reason(attempt_id: int) -> str:
    state, is_open = Attempt.objects.values_list("state", "assessment__is_open").get(pk=attempt_id)
    if not is_open:
        return _("This assessment is closed, so the bench takes no more moves. Your saved moves are kept.")
    if state != Attempt.State.DRAFT:
        return _("This attempt is already submitted, so the bench takes no more moves. Your saved moves are kept.")
    return ""


def _check_allowed(session: Session, event: Event, *, is_timed: bool) -> None:
    if reason := get_lock_reason(session, event.happened_at if is_timed else None):
        raise SessionLocked(reason)
    if session.mode == Session.Mode.INSTRUCTION:
        _check_instructed(session, event.subject, event.value)


def _check_instructed(session: Session, control: str, value: Value) -> None:
    instruction = next_instruction(play(session).bench)
    if instruction is None:
        raise Refused(_("Every step is done."))
    if control != instruction.control.name or (isinstance(value, str) and instruction.value not in (None, value)):
        raise Refused(_("Not that one yet. %(hint)s") % {"hint": worded(instruction.hint)})


def move_start_back(session: Session, at: datetime) -> None:
    if at < session.started_at:
        session.started_at = at
        session.save(update_fields=["started_at"])


@transaction.atomic
def finish(session: Session, by: User, at: datetime | None = None) -> None:
    """Doing so again changes nothing."""
    _lock_assessment(session)
    _lock(session)
    if session.finished_at:
        return
    # A simulator's clock may be ahead of the server's.
    session.finished_at = at or max(timezone.now(), last_active(session))
    move_start_back(session, session.finished_at)
    if session.attempt and session.question:
        _hand_in(session, session.attempt, session.question)
    settle(session, by)


@transaction.atomic
def finish_on_page(session: Session, by: User, delay: timedelta) -> None:
    """Finish as of `delay` ago, when Finish was pressed. Raise `SessionLocked` if the bench takes no more moves."""
    _lock_assessment(session)
    _lock(session)
    if not session.finished_at and (reason := get_lock_reason(session)):
        raise SessionLocked(reason)
    finish(session, by, max(timezone.now() - delay, last_active(session)))


@transaction.atomic
def receive_session(session: Session, *, is_practice: bool = False) -> None:
    """Score a session whose attempt is being submitted, by the learner or by a tutor who closes the assessment.

    A running bench session ends at its last move, so that time spent on other questions costs nothing. A running
    session from elsewhere is scored when it finishes.
    """
    _lock(session)
    if not (by := _find_author(session)):
        return
    if session.finished_at:
        marking.rescore(session.procedure, Session.objects.filter(pk=session.pk), by)
    elif is_practice or session.source == Session.Source.BENCH:
        finish(session, by, last_active(session))


def _find_author(session: Session) -> User | None:
    """Return the user to record on the session's mark: its learner, or for one with no account its last recorder."""
    if session.learner and session.learner.user:
        return session.learner.user
    last_event = session.events.order_by("pk").last()
    return last_event.by if last_event else None


def last_active(session: Session) -> datetime:
    return session.events.aggregate(latest=Max("happened_at"))["latest"] or session.started_at


def _hand_in(session: Session, attempt: Attempt, question: LabQuestion) -> None:
    """A learner submits their own attempt, unless this session took place elsewhere and is the whole of it."""
    attempt.responses.filter(question=question.pk).update(text=FINISHED)
    asked = attempt.assessment.counted_questions.filter(pk__in=papers.get_latest_paper(attempt).items)
    is_whole = not asked.exclude(pk=question.pk).exists()
    if is_whole and session.source != Session.Source.BENCH:
        answering.submit_for_learner(attempt)


def settle(session: Session, by: User) -> None:
    """Bring a finished session's values, and its mark, into line with its events."""
    session.values = list(play(session).bench.reached.values())
    session.save(update_fields=["finished_at", "values"])
    if session.attempt_id:
        marking.rescore(session.procedure, Session.objects.filter(pk=session.pk), by)


def _lock_assessment(session: Session) -> None:
    if session.attempt:
        locking.lock(session.attempt.assessment_id)


def _lock(session: Session) -> None:
    """Lock the session's row, and reload the fields that another request may have changed."""
    fields = ["started_at", "finished_at", "rules_version"]
    try:
        session.refresh_from_db(fields=fields, from_queryset=Session.objects.select_for_update())
    except Session.DoesNotExist:
        raise SessionLocked(_("This session was cancelled.")) from None
