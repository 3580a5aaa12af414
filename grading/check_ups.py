"""This kind's part of `tutormark doctor`."""

from django.conf import settings

from grading.engine import downloads
from grading.engine.language_model.drafting import draft_concepts
from grading.engine.language_model.types import EndpointUnavailableError, InvalidReplyError
from grading.language_model.endpoint import get_endpoint
from tutormark.hosting.check_ups import Problem, check_up


@check_up
def models() -> str:
    for model in downloads.NEEDED:
        if downloads.files_wanting(model, settings.MODELS_DIR, thorough=True):
            shortfall = downloads.shortfall(model, settings.MODELS_DIR)
            raise Problem(f"{shortfall} Run `tutormark models`. Until then, open answers can only be marked by hand.")
    return f"All {len(downloads.NEEDED)} marking models are whole."


@check_up
def llm() -> str:
    if (endpoint := get_endpoint()) is None:
        return "No language model is configured."
    try:
        draft_concepts(endpoint.create_client(), "What does a fire need?", "A fire needs fuel and oxygen.")
    except (EndpointUnavailableError, InvalidReplyError) as error:
        advice = "Check its server, and the TUTORMARK_LLM_ variables. The standard suggestions stand meanwhile."
        raise Problem(f"{endpoint.label} can't be used: {error}. {advice}") from None
    return f"{endpoint.label} answers."
