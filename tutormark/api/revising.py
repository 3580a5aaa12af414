from collections.abc import Callable

from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Assessment
from tutormark.courses.revising import Effect, revise

CONFIRMED = OpenApiParameter(
    "confirmed",
    bool,
    description="Make the edit whatever it does to marks or results, and give it to learners who are writing.",
)
CONFIRMATION = OpenApiParameter(
    "confirmation",
    str,
    description="From this edit's 409. Like `confirmed`, but only if the edit and its effect are still the same.",
)


class UnconfirmedEditError(APIException):
    status_code = 409

    def __init__(self, effect: Effect) -> None:
        super().__init__(
            f"This edit changes what is marked. Answers scored again: {effect.rescored}. Answers reopened: "
            f"{effect.reopened}. Results changed: {effect.changed}, between pass and fail: {effect.flipped}. "
            "Add ?confirmed=true to make it."
        )
        self.token = effect.token


def revise_or_refuse(request: Request, assessment: Assessment, edit: Callable[[], object]) -> None:
    """Where the page would preview an effect on marks, this is a 409 that says what the edit would do."""
    is_confirmed = request.query_params.get(CONFIRMED.name) == "true"
    tokens = request.query_params.getlist(CONFIRMATION.name)
    confirmation = Confirmation([request.path, request.data], tokens, covers_any_effect=is_confirmed)
    if effect := revise(assessment, edit, request.user, confirmation, updates_drafts=is_confirmed or bool(tokens)):
        raise UnconfirmedEditError(effect)
