"""Move a procedure's sessions to the current rules for moves. Only a tutor's confirmation does so."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from labscore import marking
from labscore.engine.replay import BaseBench
from labscore.models import ExpertScore, Procedure, Session
from labscore.playback import play_all
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Attempt
from tutormark.courses.revising import Effect


@dataclass(frozen=True)
class Upgrade:
    session_count: int
    # How many of the sessions get other step values or penalties.
    changed_count: int
    # The effect on marks, if it was only previewed.
    effect: Effect | None
    is_stored: bool


def get_outdated_sessions() -> QuerySet[Session]:
    """Return the finished evaluations that earlier rules replay. Watched and uploaded sessions have no moves."""
    return Session.objects.filter(
        rules_version__lt=Session.CURRENT_RULES,
        source__in=[Session.Source.BENCH, Session.Source.API, Session.Source.XAPI],
        mode=Session.Mode.EVALUATION,
        finished_at__isnull=False,
    )


def upgrade_sessions(procedure: Procedure, by: User, confirmation: Confirmation) -> Upgrade:
    """Rescore the outdated sessions of `procedure` by the current rules. Store nothing unless it is confirmed."""
    sessions = list(get_outdated_sessions().filter(procedure=procedure).select_related("question"))
    batches = [sessions[start : start + marking.BATCH] for start in range(0, len(sessions), marking.BATCH)]
    # Replaying is the slow part, so it happens before the write lock is taken.
    changed = [session for batch in batches for session in _find_changed_sessions(procedure, batch)]
    changed_ids = [session.pk for session in changed]
    with transaction.atomic():
        locking.lock_for(Attempt.objects.filter(lab_sessions__in=changed_ids))
        for batch in batches:
            Session.objects.filter(pk__in=[each.pk for each in batch]).update(rules_version=Session.CURRENT_RULES)
        _keep_seen_values(changed_ids)
        Session.objects.bulk_update(changed, ["values"], marking.BATCH)
        effect = marking.preview_or_rescore(Session.objects.filter(pk__in=changed_ids), by, confirmation)
        is_stored = bool(confirmation.tokens) and effect is None
        transaction.set_rollback(not is_stored)
    return Upgrade(len(sessions), len(changed), effect, is_stored)


def _find_changed_sessions(procedure: Procedure, sessions: list[Session]) -> list[Session]:
    """Return the sessions that the current rules score differently, with their new `values` set but not saved."""
    old_outcomes = [_get_outcome(played.bench) for played in play_all(procedure, sessions)]
    for session in sessions:
        session.rules_version = Session.CURRENT_RULES
    changed = []
    for old_outcome, played in zip(old_outcomes, play_all(procedure, sessions), strict=True):
        if _get_outcome(played.bench) != old_outcome:
            played.session.values = list(played.bench.reached.values())
            changed.append(played.session)
    return changed


def _get_outcome(bench: BaseBench) -> tuple:
    return bench.reached, bench.as_left, bench.penalty_points


def _keep_seen_values(session_ids: list[int]) -> None:
    """Pair each expert's score with the step values that they judged, so that calibration's inputs do not change."""
    scored = Session.objects.filter(pk__in=session_ids, expert_scores__seen_values__isnull=True)
    for session_id, values in dict(scored.exclude(expert_scores=None).values_list("pk", "values")).items():
        ExpertScore._base_manager.filter(session=session_id, seen_values__isnull=True).update(seen_values=values)
