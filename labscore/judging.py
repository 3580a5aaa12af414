"""Experts' scores: whose turn it is, recording one, and reading those that stand."""

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from labscore.engine.calibration.experts import most_informative
from labscore.engine.calibration.labels import Label
from labscore.models import ExpertScore, Procedure, Session
from tutormark.accounts.models import User
from tutormark.courses.models import Membership

# The queue chooses among this many of the latest sessions, so that it stays quick.
LOOKED_AT = 500
# One session in this many is a colleague's, so that agreement can be measured.
SECOND_OPINION_EVERY = 4


def evaluations(*procedures: Procedure) -> QuerySet[Session]:
    """Work on a practice assessment is left out, since only its learner sees it."""
    sessions = Session.objects.filter(procedure__in=procedures, mode=Session.Mode.EVALUATION)
    return sessions.exclude(attempt__assessment__is_practice=True)


def finished(*procedures: Procedure) -> QuerySet[Session]:
    """Those that experts are asked to score."""
    return evaluations(*procedures).filter(finished_at__isnull=False)


def standing(procedure: Procedure) -> QuerySet[ExpertScore]:
    later = ExpertScore.objects.filter(session=OuterRef("session"), expert=OuterRef("expert"), pk__gt=OuterRef("pk"))
    return ExpertScore.objects.filter(session__procedure=procedure).exclude(Exists(later))


def labels(procedure: Procedure, most: int) -> list[Label]:
    """The latest that stand."""
    # Ids first, so that the sessions' values are not read and sorted for every score.
    latest = ExpertScore.objects.filter(pk__in=standing(procedure).order_by("-pk")[:most]).order_by("-pk")
    rows = latest.values_list("session", "expert", "score", "level", "seen_values", "session__values")
    return [
        Label(str(session), expert, score / 100, level, seen_values or values or [])
        for session, expert, score, level, seen_values, values in rows
    ]


def waiting_for(procedure: Procedure, member: Membership) -> QuerySet[Session]:
    return finished(procedure).exclude(Exists(ExpertScore.objects.filter(session=OuterRef("pk"), member=member)))


def next_for(procedure: Procedure, member: Membership, skipped: list[int]) -> int | None:
    waiting = waiting_for(procedure, member).exclude(pk__in=skipped).order_by("-pk")
    has_score = Exists(ExpertScore.objects.filter(session=OuterRef("pk")))
    pools = [waiting.exclude(has_score), waiting.filter(has_score)]
    if (standing(procedure).filter(member=member).count() + 1) % SECOND_OPINION_EVERY == 0:
        pools.reverse()
    for pool in pools:
        if rows := list(pool.values_list("pk", "values")[:LOOKED_AT]):
            outline = procedure.parsed.outline
            scored = np.array([label.values for label in labels(procedure, LOOKED_AT)]).reshape(-1, len(outline.steps))
            return rows[most_informative(outline, scored, np.array([values for _, values in rows]))][0]
    return None


def record(session: Session, member: Membership, score: float, level: str, by: User) -> None:
    """The same score again changes nothing."""
    own = session.expert_scores.filter(member=member).order_by("pk").last()
    if not own or own.seen_values or (own.score, own.level) != (score, level):
        session.expert_scores.create(member=member, expert=_name(session, member), score=score, level=level, by=by)


def _name(session: Session, member: Membership) -> str:
    scores = ExpertScore.objects.filter(session__procedure=session.procedure_id)
    if earlier := scores.filter(member=member).first():
        return earlier.expert
    return f"{member.name} ({member.pk})" if scores.filter(expert=member.name).exists() else member.name


def latest_by(procedure: Procedure, member: Membership) -> ExpertScore | None:
    return ExpertScore.objects.filter(session__procedure=procedure, member=member).order_by("pk").last()
