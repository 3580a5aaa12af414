"""One answer beside its concepts, as the review page and the learner's feedback show it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from django.utils.safestring import SafeString

from grading.engine.check_flag import needs_check
from grading.engine.types import Prediction, Span
from grading.models import Criterion, Rubric
from grading.review.highlights import Highlight, colour, highlighted
from grading.verdicts import Verdict, Verdicts


@dataclass(frozen=True)
class Chip:
    criterion: Criterion
    present: bool
    evidence: tuple[Span, ...] = ()
    prediction: Prediction | None = None
    # The tutor chose the evidence in place of the finding's.
    is_chosen: bool = False
    # `prediction` is the one that a verdict recorded, which has no probability but 0 or 1.
    is_recorded: bool = False

    @property
    def needs_check(self) -> bool:
        return self.prediction is not None and needs_check(self.prediction)

    @property
    def colour(self) -> str:
        return colour(self.criterion.number)

    @property
    def key(self) -> str:
        number = self.criterion.number
        return str(number % 10) if number <= 10 else ""

    @property
    def likelihood(self) -> int | None:
        """A percentage that is never 0 or 100, since no suggestion is certain."""
        return min(99, max(1, round(100 * self.prediction.probability))) if self.prediction else None

    @property
    def suggested_spans(self) -> str:
        return self._for_form(self.prediction.evidence if self.prediction else ())

    @property
    def chosen_spans(self) -> str:
        return self._for_form(self.evidence if self.is_chosen else ())

    def _for_form(self, spans: tuple[Span, ...]) -> str:
        return f"{self.criterion.concept_id}:" + ";".join(f"{start}-{end}" for start, end in spans)

    @property
    def highlights(self) -> list[Highlight]:
        number = self.criterion.number
        against = self.prediction.contradictions if self.prediction else ()
        return [
            *(Highlight(number, span, "on" if self.present else "off") for span in self.evidence),
            *(Highlight(number, span, "against") for span in against),
        ]


def chips_to_review(
    rubric: Rubric,
    predictions: Mapping[int, Prediction],
    present: Collection[int],
    chosen: Mapping[int, tuple[Span, ...]] | None = None,
    verdicts: Mapping[int, Verdict] | None = None,
) -> list[Chip]:
    """A concept in `verdicts` shows the suggestion that its verdict recorded, whatever the engine predicts now."""
    chips = []
    for criterion in rubric.criteria.all():
        concept = criterion.concept_id
        prediction, own = predictions.get(concept), (chosen or {}).get(concept)
        verdict = (verdicts or {}).get(concept)
        if verdict:
            prediction = _get_recorded_prediction(verdict, prediction)
        evidence = own or (prediction.evidence if prediction else ())
        is_recorded = verdict is not None and verdict.suggested is not None
        chips.append(Chip(criterion, concept in present, evidence, prediction, bool(own), is_recorded))
    return chips


def _get_recorded_prediction(verdict: Verdict, current: Prediction | None) -> Prediction | None:
    """Return what `verdict` recorded of its suggestion, with the rest taken from `current`."""
    evidence = verdict.evidence if verdict.evidence and not verdict.is_chosen else current.evidence if current else ()
    if verdict.suggested is None:
        return current and replace(current, evidence=evidence)
    return Prediction(float(verdict.suggested), sure=False, evidence=evidence)


def chips_as_decided(rubric: Rubric, verdicts: Verdicts) -> list[Chip]:
    """A missed concept brings no highlight, not even a hidden one."""
    return [
        Chip(criterion, verdict.present, verdict.evidence if verdict.present else ())
        for criterion in rubric.criteria.all()
        if (verdict := verdicts.by_concept.get(criterion.concept_id))
    ]


def answer_html(text: str, chips: list[Chip]) -> SafeString:
    return highlighted(text, [highlight for chip in chips for highlight in chip.highlights])
