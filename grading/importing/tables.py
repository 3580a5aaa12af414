"""The layouts of the rubric, answers and earlier-marks files. The command and the upload page both read them here."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import TypeVar

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from grading.engine.types import Pair
from grading.models import Concept, Criterion, Rubric
from tutormark.courses.models import Question, Response
from tutormark.courses.totals import figure
from tutormark.files.problems import FileProblem, quoted
from tutormark.files.reading import Row, Source, read_table
from tutormark.text import fold_text, normalize_text

T = TypeVar("T")


class FullMarks(StrEnum):
    """What a rubric means whose weights total more than 100, and which gives no `full_marks`."""

    HUNDRED = "100"
    TOTAL = "total"


@dataclass(frozen=True)
class ListedConcept:
    id: str
    text: str
    weight: Decimal


@dataclass
class ListedQuestion:
    id: str
    text: str
    row: Row
    concepts: dict[str, ListedConcept] = field(default_factory=dict)
    stated_full_marks: Decimal | None = None

    @property
    def total_weight(self) -> Decimal:
        return sum((concept.weight for concept in self.concepts.values()), Decimal(0))

    @property
    def is_ambiguous(self) -> bool:
        """50, 50, 50 can mean "any two" as well as "all three"."""
        return self.stated_full_marks is None and self.total_weight > 100

    def full_marks(self, meaning: FullMarks | None) -> Decimal:
        if self.is_ambiguous and meaning is None:
            raise self.row.problem(
                f"the weights of question {quoted(self.id)} total {figure(self.total_weight)}. "
                "Does a weight of 100 earn full marks, or only all of it? "
                "Add a full_marks column, or pass --full-marks 100 or --full-marks total."
            )
        if self.is_ambiguous and meaning == FullMarks.HUNDRED:
            return Decimal(100)
        return self.stated_full_marks or self.total_weight


@dataclass(frozen=True, slots=True)
class ListedAnswer:
    id: str
    question: ListedQuestion
    text: str
    row: Row


def read_rubric(source: Source) -> dict[str, ListedQuestion]:
    questions: dict[str, ListedQuestion] = {}
    question = None
    for row in read_table(source, ["question_id", "question", "concept_id", "concept", "weight"], ["full_marks"]):
        # Merged cells, and people, name a question on its first row only.
        if question is None or row.optional("question_id") or row.optional("question", Question.LONGEST):
            question = _question_of(row, questions)
        _add_concept(question, row)
    if not questions:
        raise FileProblem(source.name, _("there are no concepts under the header."))
    for question in questions.values():
        if not question.total_weight:
            raise question.row.problem(_("the weights of question %(id)s total 0.") % {"id": quoted(question.id)})
        if question.stated_full_marks and question.stated_full_marks > question.total_weight:
            message = _("the full_marks of question %(id)s is more than its weights total (%(total)s).")
            raise question.row.problem(message % {"id": quoted(question.id), "total": figure(question.total_weight)})
    return questions


def _question_of(row: Row, questions: dict[str, ListedQuestion]) -> ListedQuestion:
    id = _find_id(row.required("question_id"), questions)
    if id not in questions:
        questions[id] = ListedQuestion(id, row.required("question", Question.LONGEST), row)
    question = questions[id]
    if fold_text(row.optional("question", Question.LONGEST)) not in ("", fold_text(question.text)):
        raise row.problem(
            _("question %(id)s has another wording in row %(row)s.") % {"id": quoted(id), "row": question.row.number}
        )
    return question


def _find_id(id: str, known_ids: Collection[str]) -> str:
    """Return the known id that equals `id` after normalisation, or `id` itself. Case is significant."""
    if id in known_ids:
        return id
    normalized_id = normalize_text(id)
    return next((known_id for known_id in known_ids if normalize_text(known_id) == normalized_id), id)


def _add_concept(question: ListedQuestion, row: Row) -> None:
    id = _find_id(row.required("concept_id"), question.concepts)
    if id in question.concepts:
        raise row.problem(
            _("the concept_id %(id)s is repeated in question %(question)s.")
            % {"id": quoted(id), "question": quoted(question.id)}
        )
    if len(question.concepts) == Rubric.MOST_CONCEPTS:
        raise row.problem(
            _("question %(id)s has more than %(count)s concepts.")
            % {"id": quoted(question.id), "count": Rubric.MOST_CONCEPTS}
        )
    question.concepts[id] = ListedConcept(id, row.required("concept", Concept.LONGEST), _weight(row, "weight"))
    if row.optional("full_marks"):
        full_marks = _weight(row, "full_marks")
        if not full_marks:
            raise row.problem(_("full_marks must be more than 0."))
        if question.stated_full_marks not in (None, full_marks):
            raise row.problem(
                _("question %(id)s has another full_marks in an earlier row.") % {"id": quoted(question.id)}
            )
        question.stated_full_marks = full_marks


def _weight(row: Row, column: str) -> Decimal:
    weight = row.decimal(column)
    if not 0 <= weight <= Criterion.HEAVIEST:
        raise row.problem(
            _("the %(column)s must be from 0 to %(most)s.") % {"column": column, "most": intcomma(Criterion.HEAVIEST)}
        )
    return round(weight, 6)


def read_answers(source: Source, questions: Mapping[str, ListedQuestion]) -> list[ListedAnswer]:
    answers: dict[str, ListedAnswer] = {}
    for row in read_table(source, ["answer_id", "question_id", "answer"], ["learner", "email"]):
        id = row.required("answer_id")
        if id in answers:
            raise row.problem(
                _("the answer_id %(id)s is repeated: row %(row)s has it too.")
                % {"id": quoted(id), "row": answers[id].row.number}
            )
        answers[id] = ListedAnswer(
            id, _look_up(row, "question_id", questions), row.exact("answer", Response.LONGEST), row
        )
    if not answers:
        raise FileProblem(source.name, _("there are no answers under the header."))
    return list(answers.values())


def read_marked(source: Source, questions: Mapping[str, ListedQuestion]) -> Iterator[tuple[Pair, bool]]:
    for row in read_table(source, ["question_id", "answer", "concept_id", "present"]):
        question = _look_up(row, "question_id", questions)
        concept = _look_up(row, "concept_id", question.concepts)
        yield Pair(question.text, concept.text, row.exact("answer", Response.LONGEST)), row.flag("present")


def _look_up(row: Row, column: str, known: Mapping[str, T]) -> T:
    id = _find_id(row.required(column), known)
    if id in known:
        return known[id]
    alike = [value for key, value in known.items() if fold_text(key) == fold_text(id)]
    if len(alike) != 1:
        raise row.problem(_("the %(column)s %(id)s is not in the rubric.") % {"column": column, "id": quoted(id)})
    return alike[0]
