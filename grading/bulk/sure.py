"""Confirming an assessment's sure suggestions on the strength of a random sample."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random, SystemRandom

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from grading.bulk import rulings, sample_outcomes, undecided
from grading.bulk.pivots import Pivots
from grading.bulk.rulings import Ruling
from grading.engine import sampling
from grading.engine.types import Prediction
from grading.models import SureBatch, SureItem
from grading.suggesting import suggestions
from grading.verdicts import Basis
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.models import Assessment, Mark, Response
from tutormark.courses.refusal import Refused

# Suggestions to a batch, and the answers that are looked through at a time to find them.
LARGEST, ANSWERS = 2000, 2000


def awaiting_check(assessment: Assessment) -> SureBatch | None:
    return assessment.sure_batches.filter(state=SureBatch.State.DRAWN).first()


def draw(assessment: Assessment, by: User, chance: Random = SystemRandom()) -> SureBatch | None:  # noqa: B008
    """A sample that has been drawn stays until it is checked, so nobody can draw again for an easier one."""
    items = [] if awaiting_check(assessment) else list(islice(_sure_items(assessment), LARGEST))
    if not items:
        return awaiting_check(assessment)
    sample = chance.sample(items, sampling.sample_size(len(items)))
    with transaction.atomic():
        batch, is_new = assessment.sure_batches.get_or_create(
            state=SureBatch.State.DRAWN, defaults={"by": by, "size": len(items), "sample_size": len(sample)}
        )
        for item in sample:
            item.is_sampled = True
        for item in items:
            item.batch = batch
        SureItem.objects.bulk_create(items if is_new else [])
    return batch


def sample_of(batch: SureBatch) -> list[SureItem]:
    sampled = batch.items.filter(is_sampled=True).select_related("response__question", "concept")
    return list(sampled.order_by("response__question__number", "concept", "-present", "pk"))


@transaction.atomic
def check(batch: SureBatch, ticked: Collection[int], by: User) -> rulings.Outcome:
    """Record a tutor's check of the sample, and confirm or stop `batch`, which is updated in place.

    `ticked` has the ids of the sampled items in which the tutor finds the concept. A further check adds its corrections
    to the first one's, so it can stop a confirmed batch, and never confirms a stopped one.
    """
    locking.lock(batch.assessment_id)
    batch.refresh_from_db()
    if batch.items.filter(is_sampled=True, response__state=Response.State.WAITING).exists():
        raise Refused(
            _("Not saved: these answers are being pre-marked again. Your ticks are still here, so try again soon.")
        )
    sample = sample_of(batch)
    corrected_ids = [item.pk for item in sample if (item.pk in ticked) != item.present]
    batch.items.filter(pk__in=corrected_ids).update(is_corrected=True)
    seen = [Ruling(item.response_id, item.concept_id, item.pk in ticked, item.present) for item in sample]
    outcome = rulings.record(batch.assessment, seen, Mark.Act.TICKED, Basis.ANSWER, by)
    batch.refresh_from_db()
    if batch.state == SureBatch.State.DRAWN:
        _decide_batch(batch, len(sample), by)
    else:
        sample_outcomes.reassess_batch(batch, by)
    return replace(outcome, last_mark_id=rulings.get_last_mark_id())


def _decide_batch(batch: SureBatch, sample_size: int, user: User) -> None:
    # Counted again, since a learner or a question may have been deleted.
    batch.size, batch.sample_size = batch.items.count(), sample_size
    batch.errors = sample_outcomes.count_errors(batch)
    batch.by, batch.at, batch.state = user, timezone.now(), SureBatch.State.STOPPED
    if sample_size and sampling.passes(batch.size, batch.sample_size, batch.errors):
        batch.state = SureBatch.State.CONFIRMED
        batch.confirmed = rulings.record(
            batch.assessment, _still_sure(batch), Mark.Act.SAMPLED, Basis.SAMPLE, user
        ).verdicts
    batch.save()


def _still_sure(batch: SureBatch) -> Iterator[Ruling]:
    """Decisions since the draw, the sample's among them, may have taught the engine to doubt some of the rest."""
    by_concept = defaultdict(list)
    for item in batch.items.filter(is_sampled=False).select_related("response"):
        by_concept[item.concept_id].append(item)
    for concept_id, items in by_concept.items():
        predictions = suggestions.suggest_each([item.response for item in items], concept_id)
        for item in items:
            if (
                (prediction := predictions.get(item.response_id))
                and prediction.sure
                and prediction.present == item.present
            ):
                yield Ruling(item.response_id, concept_id, item.present, item.present)


def _sure_items(assessment: Assessment) -> Iterator[SureItem]:
    """Empty answers are left out, since they would make any sample look good. So is what a sample has stopped."""
    pivots = Pivots(assessment)
    stopped = SureItem.objects.filter(batch__assessment=assessment, batch__state=SureBatch.State.STOPPED)
    refused = set(stopped.values_list("response", "concept"))
    candidates = dict(undecided.open_answers(pivots.rubrics).order_by("attempt").values_list("pk", "attempt"))
    attempt_ids = list(dict.fromkeys(candidates.values()))
    step = max(1, ANSWERS * len(attempt_ids) // max(1, len(candidates)))
    for start in range(0, len(attempt_ids), step):
        attempts = pivots.answers(attempt_ids[start : start + step])
        predictions = _get_predictions([answer for attempt in attempts.values() for answer in attempt], pivots)
        for attempt in attempts.values():
            ticks = _ticks(attempt, predictions, pivots)
            for answer in (
                each for each in attempt if each.pk in candidates and each.pk in ticks and not each.is_blank
            ):
                for concept, prediction in predictions[answer.pk].items():
                    is_eligible = prediction.sure and (answer.pk, concept) not in refused
                    if is_eligible and not pivots.turns_on(concept, answer, attempt, ticks):
                        yield SureItem(
                            response=answer, concept_id=concept, present=prediction.present, is_sampled=False
                        )


def _get_predictions(answers: Sequence[Response], pivots: Pivots) -> dict[int, dict[int, Prediction]]:
    by_question = defaultdict(list)
    for answer in answers:
        if answer.state == Response.State.REVIEW and answer.question_id in pivots.rubrics:
            by_question[answer.question_id].append(answer)
    return {
        pk: found
        for question_id, each in by_question.items()
        for pk, found in undecided.get_open_predictions(each, pivots.rubrics[question_id]).items()
    }


def _ticks(
    attempt: Sequence[Response], predictions: dict[int, dict[int, Prediction]], pivots: Pivots
) -> dict[int, set[int]]:
    """The concepts that each open answer seems to have, where every concept has a verdict or a suggestion."""
    return {
        answer.pk: {concept for concept, present in guess.items() if present}
        for answer in attempt
        if answer.pk in predictions
        for guess in [undecided.best_guess(answer, predictions[answer.pk])]
        if len(guess) == len(pivots.rubrics[answer.question_id].weights)
    }
