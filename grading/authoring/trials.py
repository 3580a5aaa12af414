"""The editor's test bench: one typed answer, read by the engine against the rubric as it stands in the form."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from django.db import transaction
from django.utils.safestring import SafeString

from grading import rubrics
from grading.engine.other_wordings import predict_any_wording
from grading.engine.scoring import earned, get_min_concept_count
from grading.engine.types import Prediction
from grading.models import Concept, Criterion, Rubric, Trial
from grading.review.cards import Chip, answer_html
from grading.suggesting import model_loader, premarking
from tutormark.accounts.models import User
from tutormark.courses.models import Assessment
from tutormark.courses.totals import ratio
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run


@dataclass(frozen=True)
class Outcome:
    answer: SafeString
    chips: list[Chip]
    score: Fraction


@transaction.atomic
def start(assessment: Assessment, by: User, question_text: str, wording: rubrics.Wording, answer: str) -> Trial:
    """It replaces the tutor's last one here, so one who keeps pressing adds nothing to the worker's load."""
    Trial.objects.filter(assessment=assessment, by=by).delete()
    trial = Trial.objects.create(
        assessment=assessment,
        by=by,
        question_text=question_text,
        model_answer=wording.model_answer,
        concepts=[{"text": text, "weight": str(weight), **wording.extras(text)} for text, weight in wording.concepts],
        full_marks=wording.full_marks,
        rule=wording.rule,
        answer=answer,
    )
    trial.job = read_trial.enqueue(trial_id=trial.pk)
    trial.save(update_fields=["job"])
    return trial


@task("grading.read_trial", Queue.MARKING)
def read_trial(run: Run, trial_id: int) -> None:
    if (trial := Trial.objects.filter(pk=trial_id).select_related("assessment").first()) is None:
        return
    predictor = premarking.load_predictor_or_postpone(run, model_loader.active_training(trial.assessment.course_id))
    rubric = Rubric(question_text=trial.question_text, model_answer=trial.model_answer)
    found = predict_any_wording(predictor, [rubrics.pairs(rubric, each, trial.answer) for each in _criteria(trial)])
    predictions = [[each.probability, bool(each.sure), each.evidence, each.contradictions] for each in found]
    Trial.objects.filter(pk=trial_id).update(findings=predictions)


def outcome(trial: Trial) -> Outcome | None:
    if trial.findings is None:
        return None
    chips = []
    for criterion, (probability, sure, *spans) in zip(_criteria(trial), trial.findings, strict=True):
        evidence, contradictions = (tuple(map(tuple, each)) for each in spans)
        prediction = Prediction(probability, sure, evidence, contradictions)
        chips.append(Chip(criterion, prediction.present, evidence if prediction.present else (), prediction))
    weights = [chip.criterion.weight for chip in chips if chip.present]
    weight = earned(weights, trial.full_marks, get_min_concept_count(trial.rule))
    return Outcome(answer_html(trial.answer, chips), chips, ratio(weight, trial.full_marks))


def _criteria(trial: Trial) -> list[Criterion]:
    """Unsaved."""
    return [
        Criterion(
            concept=Concept(text=each["text"]),
            number=number,
            weight=Decimal(each["weight"]),
            other_wordings=each["other_wordings"],
            is_misconception=each["is_misconception"],
        )
        for number, each in enumerate(trial.concepts, start=1)
    ]
