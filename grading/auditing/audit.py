"""The blind audit: answers that a tutor first marks with no suggestion.

An answer's lot is a scramble of its id. So it has nothing to do with what was written or suggested, it never changes,
and nothing is stored. Raising the share only adds answers.
"""

from collections.abc import Collection, Mapping

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from grading.engine.types import Prediction
from grading.models import BlindVerdict, Rubric
from grading.suggesting import suggestions
from grading.verdicts import Verdicts
from tutormark.accounts.models import User
from tutormark.courses.models import Response

# A question's first answers are never drawn, since a share of a small class would prove nothing.
SPARED = 20
# The product of two numbers below this prime fits a database's integer.
PRIME, MULTIPLIER = 2**31 - 1, 1_583_458_089

_SCRAMBLED = F("pk") % PRIME * MULTIPLIER % PRIME
# From 0 to 99. Squared, or the lots of one question's answers, whose ids are evenly spaced, would soon repeat.
LOT = _SCRAMBLED * _SCRAMBLED % PRIME % 100


def in_audit(responses: QuerySet[Response]) -> QuerySet[Response]:
    return responses.filter(_drawn())


def outside_audit(responses: QuerySet[Response]) -> QuerySet[Response]:
    return responses.exclude(_drawn())


def _drawn() -> Q:
    earlier = Response.objects.filter(question=OuterRef("question"), pk__lt=OuterRef("pk"))
    return Q(question__assessment__audit_share__gt=LOT) & ~Q(text="") & Q(Exists(earlier[SPARED - 1 :]))


def is_blind(response: Response) -> bool:
    """Drawn and undecided, unless a tutor ruled on its suggestion before the share grew to take it in."""
    was_shown = any(each.suggested is not None for each in Verdicts.of(response.mark).by_concept.values())
    if response.state == Response.State.DECIDED or response.is_blank or was_shown:
        return False
    return in_audit(Response.objects.filter(pk=response.pk)).exists()


def shown(response: Response, rubric: Rubric) -> dict[int, Prediction]:
    """The suggestion, as far as a tutor may know it."""
    return {} if is_blind(response) else suggestions.suggest(response, rubric)


def note(response: Response, rubric: Rubric, present: Collection[int], by: User) -> None:
    """Keep a blind decision beside the suggestion that would have been shown at this moment."""
    hidden = {concept: prediction.present for concept, prediction in suggestions.suggest(response, rubric).items()}
    compare(response, present, hidden, BlindVerdict.Against.ENGINE, by)


def compare(response: Response, present: Collection[int], hidden: Mapping[int, bool], against: str, by: User) -> None:
    """Only the first word on a concept was blind, so a later one is not kept."""
    BlindVerdict.objects.bulk_create(
        [
            BlindVerdict(
                response=response, concept_id=concept, against=against, by=by, present=concept in present, hidden=other
            )
            for concept, other in hidden.items()
        ],
        ignore_conflicts=True,
    )


def withdraw(response: Response, against: str, by: User) -> None:
    BlindVerdict.objects.filter(response=response, against=against, by=by).delete()
