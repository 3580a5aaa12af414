"""Reading the rubric in force, and adding a version."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from decimal import Decimal

from django.db import transaction
from django.db.models import OuterRef, Prefetch, QuerySet, Subquery

from grading.engine.scoring import Rule, infer_rule
from grading.engine.types import Pair
from grading.models import Concept, Criterion, Rubric
from tutormark.accounts.models import User
from tutormark.courses.models import Question

KIND = "open"


@dataclass(frozen=True)
class Wording:
    """All that a tutor writes of a rubric."""

    concepts: Sequence[tuple[str, Decimal]]
    full_marks: Decimal
    model_answer: str = ""
    # Both go by the concept's words.
    other_wordings: Mapping[str, list[str]] = field(default_factory=dict)
    misconceptions: Set[str] = frozenset()
    # As `Rubric.rule`.
    rule: str = ""

    @classmethod
    def of(cls, rubric: Rubric) -> "Wording":
        criteria = rubric.criteria.all()
        return cls(
            [(each.concept.text, each.weight) for each in criteria],
            rubric.full_marks,
            rubric.model_answer,
            {each.concept.text: each.other_wordings for each in criteria if each.other_wordings},
            {each.concept.text for each in criteria if each.is_misconception},
            rubric.rule,
        )

    @property
    def weights(self) -> list[Decimal]:
        return [weight for _text, weight in self.concepts]

    @property
    def effective_rule(self) -> Rule:
        return Rule(self.rule) if self.rule else infer_rule(self.weights, self.full_marks)

    def is_equivalent(self, other: "Wording") -> bool:
        """Return whether the two are equal, but for a rule that one states and the other implies."""
        return replace(self, rule=self.effective_rule) == replace(other, rule=other.effective_rule)

    @property
    def to_show(self) -> list[tuple[str, Decimal]]:
        """The concepts that a good answer has."""
        return [(text, weight) for text, weight in self.concepts if text not in self.misconceptions]

    def extras(self, concept: str) -> dict[str, object]:
        """The fields of its `Criterion` beside its weight."""
        return {
            "other_wordings": self.other_wordings.get(concept, []),
            "is_misconception": concept in self.misconceptions,
        }


def with_criteria() -> QuerySet[Rubric]:
    return Rubric.objects.prefetch_related(Prefetch("criteria", Criterion.objects.select_related("concept")))


def in_force(question_ids: Iterable[int]) -> dict[int, Rubric]:
    """By the question's id."""
    highest = Rubric.objects.filter(question=OuterRef("question")).order_by("-version").values("version")[:1]
    rubrics = with_criteria().filter(question__in=set(question_ids), version=Subquery(highest))
    return {rubric.question_id: rubric for rubric in rubrics}


def rubric_of(question: Question) -> Rubric:
    return in_force([question.pk])[question.pk]


def pair(rubric: Rubric, concept: Concept, answer: str) -> Pair:
    return Pair(rubric.question_text, concept.text, answer, rubric.model_answer)


def pairs(rubric: Rubric, criterion: Criterion, answer: str) -> list[Pair]:
    """One for each wording of the concept."""
    first = pair(rubric, criterion.concept, answer)
    return [first, *(replace(first, concept=text) for text in criterion.other_wordings)]


@transaction.atomic
def add_version(question: Question, wording: Wording, by: User) -> Rubric:
    """A concept whose words are unchanged stays the same concept, with its suggestions and decisions."""
    rubric = question.rubrics.create(
        version=question.rubrics.count() + 1,
        question_text=question.text,
        model_answer=wording.model_answer,
        full_marks=wording.full_marks,
        rule=wording.rule,
        by=by,
    )
    # A correction can give a concept the words of one that was removed. The one that was used last is meant.
    last_used = Criterion.objects.filter(concept=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    known = {tuple(concept.text.split()): concept for concept in question.concepts.order_by(Subquery(last_used))}
    concepts = [known.pop(tuple(text.split()), Concept(question=question, text=text)) for text, _ in wording.concepts]
    Concept.objects.bulk_create([concept for concept in concepts if concept.pk is None])
    Criterion.objects.bulk_create(
        Criterion(rubric=rubric, concept=concept, number=number, weight=weight, **wording.extras(text))
        for number, (concept, (text, weight)) in enumerate(zip(concepts, wording.concepts, strict=True), start=1)
    )
    return rubric_of(question)
