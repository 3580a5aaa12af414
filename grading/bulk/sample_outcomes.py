"""Counting the errors in a sure batch's sample, and revoking a batch that is undone or no longer passes.

Every function that writes expects its caller to hold the assessment's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Sum
from django.utils import timezone

from grading.engine import sampling
from grading.models import SureBatch, SureItem
from grading.review import ranking
from grading.suggesting import refresh
from grading.verdicts import Basis, Verdicts, build_marks
from tutormark.accounts.models import User
from tutormark.courses import marks
from tutormark.courses.models import Attempt, Mark, Response


def count_errors(batch: SureBatch) -> int:
    """Count the sampled items that a tutor corrected in the sample, or that a current verdict contradicts."""
    items = batch.items.filter(is_sampled=True).select_related("response__mark")
    return sum(item.is_corrected or _is_contradicted(item) for item in items)


def _is_contradicted(item: SureItem) -> bool:
    verdict = Verdicts.standing(item.response.mark).by_concept.get(item.concept_id)
    return verdict is not None and verdict.present != item.present


def reassess_batch(batch: SureBatch, user: User) -> None:
    """Recount the errors of a checked batch, and stop it if they are now too many. A stopped batch stays stopped."""
    error_count = count_errors(batch)
    if batch.state == SureBatch.State.STOPPED:
        batch.errors = max(batch.errors, error_count)
    else:
        batch.errors = error_count
        if not sampling.passes(batch.size, batch.sample_size, error_count):
            revoke_batch(batch, SureBatch.State.STOPPED, user)
    batch.save()


def reassess_batches_of(responses: Collection[Response], user: User) -> int:
    """Reassess each confirmed batch whose sample includes one of `responses`. Return how many responses it reopens."""
    batch_ids = SureItem.objects.filter(response__in=responses, is_sampled=True).values("batch")
    batches = list(SureBatch.objects.filter(pk__in=batch_ids, state=SureBatch.State.CONFIRMED))
    for batch in batches:
        reassess_batch(batch, user)
    return sum(batch.reopened_count for batch in batches)


def revoke_batch(batch: SureBatch, state: SureBatch.State, user: User) -> None:
    """Save `batch` in `state`. If it was confirmed, remove the verdicts that rest on its sample alone."""
    if batch.state == SureBatch.State.CONFIRMED:
        reopened_marks = build_marks(_get_remaining_verdicts(batch), Mark.Act.REOPENED, user)
        # Not `decisions.record`: the engine never learned from these verdicts, so it has nothing to forget.
        marks.record(reopened_marks)
        ranking.queue(mark.response.question_id for mark in reopened_marks)
        refresh.request_refresh_if_outdated([mark.response for mark in reopened_marks])
        batch.revoked_by, batch.revoked_at, batch.reopened_count = user, timezone.now(), len(reopened_marks)
    batch.state = state
    batch.save()


def _get_remaining_verdicts(batch: SureBatch) -> dict[Response, Verdicts]:
    """Return the other verdicts of each response that has one from `batch`. A score set directly is left alone."""
    items = batch.items.filter(is_sampled=False)
    concept_ids = defaultdict(set)
    for response_id, concept_id in items.values_list("response", "concept"):
        concept_ids[response_id].add(concept_id)
    remaining_verdicts = {}
    responses = Response.objects.filter(pk__in=items.values("response"), mark__override_reason="")
    for response in responses.select_related("mark").order_by("pk"):
        verdicts = Verdicts.standing(response.mark).by_concept
        remaining = {
            concept_id: verdict
            for concept_id, verdict in verdicts.items()
            if verdict.basis != Basis.SAMPLE or concept_id not in concept_ids[response.pk]
        }
        if remaining != verdicts:
            remaining_verdicts[response] = Verdicts(remaining)
    return remaining_verdicts


def count_reopened_by(mark: Mark) -> int:
    """Count the responses that were reopened because `mark` was one error too many in a sample."""
    batch_ids = SureItem.objects.filter(response=mark.response_id, is_sampled=True).values("batch")
    batches = SureBatch.objects.filter(pk__in=batch_ids, state=SureBatch.State.STOPPED)
    revoked = batches.filter(revoked_by=mark.by_id, revoked_at__gte=mark.at)
    return revoked.aggregate(count=Sum("reopened_count", default=0))["count"]


def get_revoked_items(attempts: Sequence[Attempt]) -> set[tuple[int, int]]:
    """Return the (response id, concept id) pairs that were in a revoked batch, and are in no confirmed one."""
    items = SureItem.objects.filter(response__attempt__in=attempts, is_sampled=False).values_list("response", "concept")
    return set(items.exclude(batch__revoked_at=None)) - set(items.filter(batch__state=SureBatch.State.CONFIRMED))
