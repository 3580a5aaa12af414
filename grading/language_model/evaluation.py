"""Measuring the language model on a course's decisions, on the training worker."""

import random
from collections.abc import Sequence
from dataclasses import asdict

from django.utils.translation import gettext as _

from grading.engine.language_model.circuit_breaker import CircuitBreaker
from grading.engine.language_model.evaluation import evaluate_second_reader
from grading.engine.language_model.types import EndpointUnavailableError
from grading.engine.training.examples import Example, NotEnoughDecisions, distinct
from grading.engine.types import Pair
from grading.language_model.endpoint import ENDPOINT_CHANGED, describe_outage, get_approved_endpoint
from grading.language_model.identities import build_redactor
from grading.models import Training
from grading.suggesting import model_loader
from tutormark.jobs.running import Failed, Run

MIN_DECISION_COUNT = 40
MAX_DECISION_COUNT = 500


def sample_decisions(examples: Sequence[Example]) -> dict[Pair, bool]:
    """Return a seeded sample, so that two models are measured on the same one. Raises `NotEnoughDecisions`."""
    distinct_examples = distinct(examples)
    if len(distinct_examples) < MIN_DECISION_COUNT:
        message = _(
            "Measuring needs at least %(minimum)s decisions, and this course has %(count)s. "
            "Identical answers count once, and blank ones don't count."
        )
        raise NotEnoughDecisions(message % {"minimum": MIN_DECISION_COUNT, "count": len(distinct_examples)})
    sample = random.Random(0).sample(distinct_examples, min(len(distinct_examples), MAX_DECISION_COUNT))
    return {example.pair: example.present for example in sample}


def evaluate_language_model(run: Run, training: Training, examples: Sequence[Example]) -> dict:
    """Return the value for `training.report`. Raises `Failed` if the endpoint is unapproved or unavailable."""
    if (endpoint := get_approved_endpoint(training)) is None:
        raise Failed(str(ENDPOINT_CHANGED))
    decisions = sample_decisions(examples)
    redactor = build_redactor(training.course_id)
    standard = model_loader.load_standard_predictor()
    client = CircuitBreaker(endpoint.create_client(), before_request=run.check)
    try:
        report = evaluate_second_reader(decisions, standard, client, redactor, run.progress)
    except EndpointUnavailableError as error:
        raise Failed(describe_outage(endpoint, str(error))) from error
    return asdict(report)
