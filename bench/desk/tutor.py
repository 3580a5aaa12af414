"""A tutor who follows a set's labels, as far as the words on the screen let them, and counts what that takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

from grading import rubrics
from grading.bulk import by_concept, groups, rulings, sure, undecided
from grading.bulk.rulings import Ruling
from grading.engine import near_copies
from grading.engine.types import Span
from grading.models import Concept, Rubric
from grading.review import decisions
from grading.suggesting.suggestions import suggest
from grading.verdicts import Basis, Verdicts
from tutormark.accounts.models import User
from tutormark.courses.models import Assessment, Mark, Response


@dataclass(frozen=True)
class Label:
    present: bool
    # Where the concept is, if the set says.
    spans: tuple[Span, ...]
    # Where the set has no label, the first suggestion stands in for one, and the decision is not scored.
    is_known: bool = True


def length(text: str) -> int:
    return len(text.split())


class Tutor:
    def __init__(self, user: User, assessment: Assessment, labels: Mapping[tuple[int, int], Label]) -> None:
        """`labels` goes by the answer's id and the concept's."""
        self.user, self.assessment, self.labels = user, assessment, labels
        self.rubrics = list(rubrics.in_force(assessment.questions.values_list("pk", flat=True)).values())
        self.actions = self.answer_words = self.concept_words = 0

    def confirm_groups(self) -> None:
        """A variant whose labels are not the lead's is left out. Identical answers can't be told apart."""
        for rubric in self.rubrics:
            self.actions += 1
            while found := groups.groups(rubric, self.user):
                group, lead = found[0], found[0].lead
                wanted = {concept: self.labels[lead.pk, concept].present for concept in group.predictions}
                kept = [each for each in group.variants if self._fits(each[0], wanted)]
                self._read([lead.text], _concepts(rubric))
                self.answer_words += sum(_differing(lead.text, each[0].text) for each in group.variants[1:])
                self.actions += len(group.variants) - len(kept) + 1
                self.actions += sum(wanted[concept] != each.present for concept, each in group.predictions.items())
                ruled = [
                    Ruling(response.pk, concept, wanted[concept], prediction.present)
                    for variant in kept
                    for response in variant
                    for concept, prediction in group.predictions.items()
                ]
                rulings.record(self.assessment, ruled, Mark.Act.GROUPED, Basis.GROUP, self.user)

    def tick_concepts(self, *, sure_ones: bool, opens: str) -> None:
        """`opens` says when the whole of a long answer is opened: "never", or when its evidence "disagrees"."""
        self.actions += 1
        for rubric in self.rubrics:
            for concept in _concepts(rubric):
                while rows := by_concept.rows(rubric.question, concept.pk, self.user):
                    self.actions += 1
                    if rows[0].prediction.sure and not sure_ones:
                        break
                    self._read([], [concept])
                    ruled = [ruling for row in rows for ruling in self._tick(row, concept, opens)]
                    rulings.record(self.assessment, ruled, Mark.Act.TICKED, Basis.EVIDENCE, self.user)

    def confirm_sure_ones(self, chance: Random) -> None:
        self.actions += 2
        while batch := sure.draw(self.assessment, self.user, chance):
            sample = sure.sample_of(batch)
            ticked = {item.pk for item in sample if self.labels[item.response_id, item.concept_id].present}
            self._read([item.response.text for item in sample], {item.concept for item in sample})
            self.actions += 2 + sum(item.present != (item.pk in ticked) for item in sample)
            sure.check(batch, ticked, self.user)

    def review_one_by_one(self) -> None:
        """An answer for the blind audit comes with no ticks."""
        self.actions += 1
        for rubric in self.rubrics:
            unblind = set(undecided.open_answers([rubric.question]))
            for response in rubric.question.responses.filter(state=Response.State.REVIEW).order_by("pk"):
                ticks = undecided.best_guess(response, suggest(response, rubric)) if response in unblind else {}
                wanted = {each.pk: self.labels[response.pk, each.pk].present for each in _concepts(rubric)}
                self._read([response.text], _concepts(rubric))
                self.actions += 1 + sum(ticks.get(concept, False) != present for concept, present in wanted.items())
                decision = decisions.Decision(frozenset(concept for concept in wanted if wanted[concept]), ticks)
                decisions.decide(response, decision, self.user, rubric_id=rubric.pk, seen_mark_id=response.mark_id)

    def share_right(self) -> float:
        decided = Response.objects.filter(question__assessment=self.assessment, state=Response.State.DECIDED)
        present = {each.pk: Verdicts.of(each.mark).present for each in decided.select_related("mark")}
        right = [
            (concept in present[answer]) == label.present
            for (answer, concept), label in self.labels.items()
            if label.is_known
        ]
        return sum(right) / len(right)

    def _tick(self, row: by_concept.Row, concept: Concept, opens: str) -> list[Ruling]:
        label = self.labels[row.responses[0].pk, concept.pk]
        self._read([row.text[start:end] for start, end in row.excerpts] or [row.text])
        present = label.present and (not row.excerpts or _overlap(row.excerpts, label.spans))
        # Where a set doesn't say which words hold the concept, only the whole answer can show it.
        is_unlocated = label.present and not label.spans
        if row.excerpts and (is_unlocated or (opens == "disagrees" and present != row.prediction.present)):
            self._read([row.text])
            self.actions += 1
            present = label.present
        self.actions += present != row.prediction.present
        return [Ruling(each.pk, concept.pk, present, row.prediction.present) for each in row.responses]

    def _fits(self, response: Response, wanted: dict[int, bool]) -> bool:
        return all(self.labels[response.pk, concept].present == present for concept, present in wanted.items())

    def _read(self, answers: Iterable[str], concepts: Iterable[Concept] = ()) -> None:
        self.answer_words += sum(map(length, answers))
        self.concept_words += sum(length(concept.text) for concept in concepts)


def _concepts(rubric: Rubric) -> list[Concept]:
    return [criterion.concept for criterion in rubric.criteria.all()]


def _differing(lead: str, copy: str) -> int:
    """The marked words, and one on either side of each change."""
    changes = near_copies.changes(lead, copy)
    return sum(length(lead[slice(*each.lead)]) + length(copy[slice(*each.copy)]) + 2 for each in changes)


def _overlap(shown: Iterable[Span], wanted: Iterable[Span]) -> bool:
    """Whether at least half of some passage that holds the concept is on the screen."""
    return any(
        2 * sum(max(0, min(end, last) - max(start, first)) for first, last in shown) >= end - start
        for start, end in wanted
    )
