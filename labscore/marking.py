"""Turning sessions into marks. A tutor's override stands, whatever happens to the session's own score."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from labscore.engine.report import Report
from labscore.models import Procedure, Session
from labscore.playback import Version, play, play_all
from tutormark.accounts.models import User
from tutormark.courses import marks
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Assessment, Mark, Response
from tutormark.courses.refusal import Refused
from tutormark.courses.revising import Effect, revise

BATCH = 500
OUT_OF = Decimal(100)


@dataclass(frozen=True)
class Rescoring:
    """An answer whose mark differs from what its session earns."""

    response: Response
    report: Report
    version: Version

    @property
    def earned(self) -> Decimal:
        return _earned(self.report)


def session_of(response: Response) -> Session | None:
    return Session.objects.filter(attempt=response.attempt_id, question=response.question_id).first()


def rescorings(
    procedure: Procedure, sessions: QuerySet[Session], version: Version, *, released_too: bool
) -> Iterator[list[Rescoring]]:
    """A batch at a time."""
    version_for = (lambda _: version) if released_too else _keeping_released(procedure, version)
    answers = sessions.exclude(attempt=None).exclude(finished_at=None).select_related("question").order_by("pk")
    last = 0
    while batch := list(answers.filter(pk__gt=last)[:BATCH]):
        last = batch[-1].pk
        submitted = Response.objects.filter(
            attempt__in=[session.attempt_id for session in batch],
            question__in={session.question_id for session in batch},
        ).exclude(state=Response.State.DRAFT)
        responses = {
            (response.attempt_id, response.question_id): response
            for response in submitted.select_related("mark", "attempt__learner", "attempt__assessment")
            if not (response.mark and response.mark.override_reason)
        }
        found = [
            Rescoring(response, played.report(own := version_for(response)), own)
            for played in play_all(procedure, batch)
            if (response := responses.get((played.session.attempt_id or 0, played.session.question_id or 0)))
        ]
        yield [each for each in found if not each.response.mark or each.response.mark.earned != each.earned]


def _keeping_released(procedure: Procedure, version: Version) -> Callable[[Response], Version]:
    """A released mark keeps the version that gave it, so that extra time or a late event brings in no other."""
    earlier = cache(partial(Version.activated, procedure))

    def version_for(response: Response) -> Version:
        if response.attempt.release_id and response.mark and response.mark.details:
            return earlier(response.mark.details["activation"])
        return version

    return version_for


@transaction.atomic
def rescore(procedure: Procedure, sessions: QuerySet[Session], by: User, *, released_too: bool = False) -> None:
    """What a learner was shown stands until a tutor releases again."""
    for batch in rescorings(procedure, sessions, Version.in_force(procedure), released_too=released_too):
        if batch:
            marks.record([_mark(each.response, each.report, each.version, by) for each in batch])


def rescore_sessions(sessions: QuerySet[Session], by: User) -> None:
    """Rescore each of `sessions` by the procedure that it was started with."""
    for procedure in Procedure.objects.filter(pk__in=sessions.values("procedure")):
        rescore(procedure, sessions.filter(procedure=procedure), by)


@transaction.atomic
def preview_or_rescore(sessions: QuerySet[Session], by: User, confirmation: Confirmation) -> Effect | None:
    """Rescore `sessions` in every assessment. If a mark would move unconfirmed, only return the effect."""
    effects = {}
    for assessment in Assessment.objects.filter(pk__in=sessions.values("attempt__assessment")).order_by("pk"):
        edit = partial(rescore_sessions, sessions.filter(attempt__assessment=assessment), by)
        if effect := revise(assessment, edit, by, confirmation):
            effects[assessment] = effect
    return _combine_effects(effects, confirmation) if effects else None


def _combine_effects(effects: dict[Assessment, Effect], confirmation: Confirmation) -> Effect:
    return Effect(
        rescored=sum(each.rescored for each in effects.values()),
        reopened=sum(each.reopened for each in effects.values()),
        changed=sum(each.changed for each in effects.values()),
        flipped=sum(each.flipped for each in effects.values()),
        token=" ".join([*confirmation.tokens, *(effect.token for effect in effects.values())]),
        examples=[
            (f"{name} · {assessment}", before, after)
            for assessment, effect in effects.items()
            for name, before, after in effect.examples
        ],
    )


def decide(
    response: Response, seen_mark: int | None, score: Decimal | None, reason: str, comment: str, by: User
) -> None:
    """A tutor's own score, or with None the session's. Raises `marks.Stale` if they saw an older mark."""
    session = session_of(response)
    if session and session.finished_at:
        version = _keeping_released(session.procedure, Version.in_force(session.procedure))(response)
        mark = _mark(response, play(session).report(version), version, by)
    elif score is None:
        raise Refused(_("There is no finished session to take a score from. Enter one."))
    else:
        mark = Mark(response=response, by=by, out_of=OUT_OF)
    if score is not None:
        mark.earned, mark.override_reason = score, reason
    mark.act, mark.replaces_id, mark.comment = Mark.Act.DECIDED, seen_mark, comment
    marks.record([mark])


def provisional_mark(response: Response) -> Mark:
    """In practice no tutor will watch it done elsewhere, so an answer with no session earns nothing."""
    if (session := session_of(response)) is None:
        return Mark(response=response, earned=Decimal(0), out_of=OUT_OF)
    version = Version.in_force(session.procedure)
    return _mark(response, play(session).report(version), version, by=None)


def _mark(response: Response, report: Report, version: Version, by: User | None) -> Mark:
    return Mark(
        response=response,
        by_id=by.pk if by else None,
        act=Mark.Act.RESCORED if response.mark else Mark.Act.DECIDED,
        replaces=response.mark,
        earned=_earned(report),
        out_of=OUT_OF,
        comment=response.mark.comment if response.mark else "",
        details={"report": report, "version": version.name, "activation": version.activation and version.activation.pk},
    )


def _earned(report: Report) -> Decimal:
    return Decimal(f"{report['score']:.6f}")
