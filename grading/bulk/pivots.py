"""Concepts on which an attempt of several questions passes or fails. A sample never settles one of those."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from grading import rubrics
from grading.bulk import rulings, sample_outcomes
from grading.verdicts import Basis, Verdicts
from tutormark.accounts.models import User
from tutormark.courses.models import Assessment, Attempt, Mark, Response
from tutormark.courses.results import Results
from tutormark.courses.totals import Weighting, tally


class Pivots:
    def __init__(self, assessment: Assessment) -> None:
        results = Results(assessment)
        self._pass_mark = results.pass_mark
        self._weightings = {pk: Weighting(each.marks, {}) for pk, each in results.weightings.items()}
        self.rubrics = rubrics.in_force(self._weightings)

    def answers(self, attempts: Iterable[Attempt | int]) -> dict[int, list[Response]]:
        """The answers that count, of every kind, by their attempt's id."""
        counted = Response.objects.filter(attempt__in=attempts).select_related("mark").order_by("pk")
        by_attempt: dict[int, list[Response]] = {}
        for response in counted:
            if response.question_id in self._weightings:
                by_attempt.setdefault(response.attempt_id, []).append(response)
        return by_attempt

    def turns_on(
        self, concept_id: int, answer: Response, attempt: Sequence[Response], ticks: Mapping[int, set[int]]
    ) -> bool:
        """`ticks` has the concepts that open answers seem to have, by id. Any other undecided one may earn anything."""
        if len(attempt) < 2:
            return False
        having = {**ticks, answer.pk: ticks[answer.pk] | {concept_id}}
        lacking = {**ticks, answer.pk: ticks[answer.pk] - {concept_id}}
        return self._passes(attempt, having, unknown=1) and not self._passes(attempt, lacking, unknown=0)

    def _passes(self, attempt: Sequence[Response], ticks: Mapping[int, set[int]], unknown: int) -> bool:
        def score(response: Response) -> Fraction:
            if response.pk in ticks:
                return self.rubrics[response.question_id].score(ticks[response.pk])
            known = response.mark.score if response.mark else None
            return Fraction(unknown) if known is None else known

        return tally((score(each), self._weightings[each.question_id]) for each in attempt).total >= self._pass_mark


def send_back(assessment: Assessment, attempts: Sequence[Attempt], by: User) -> set[int]:
    """Reopen each concept that nobody saw and that now decides its attempt's result, and return the attempts' ids.

    Also reopen a verdict from a revoked batch, which an undo or a restored concept can bring back.
    """
    if not Mark.objects.filter(response__attempt__in=attempts, act=Mark.Act.SAMPLED).exists():
        return set()
    pivots = Pivots(assessment)
    revoked_items = sample_outcomes.get_revoked_items(attempts)
    reopened = {}
    for attempt in pivots.answers(attempts).values():
        for answer in attempt:
            if answer.question_id not in pivots.rubrics or (answer.mark and answer.mark.override_reason):
                continue
            verdicts = Verdicts.of(answer.mark)
            ticks = {answer.pk: verdicts.present}
            kept = {
                concept: verdict
                for concept, verdict in verdicts.by_concept.items()
                if verdict.basis != Basis.SAMPLE
                or not ((answer.pk, concept) in revoked_items or pivots.turns_on(concept, answer, attempt, ticks))
            }
            if kept != verdicts.by_concept:
                reopened[answer] = Verdicts(kept)
    rulings.append(reopened, Mark.Act.REOPENED, by)
    return {answer.attempt_id for answer in reopened}
