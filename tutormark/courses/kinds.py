"""Where a kind of question plugs in: its app subclasses `Kind` and calls `register` when it is ready."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.marks import record
from tutormark.courses.models import Area, Assessment, Attempt, Course, Mark, Membership, Question, Response
from tutormark.courses.person import Person
from tutormark.courses.portable import Ids, Table
from tutormark.courses.totals import percent

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise as StrOrPromise

Row = TypeVar("Row")


class Editor(Protocol):
    """A kind's part of the question form. Its template gets it as `editor`."""

    template_name: str

    def is_valid(self) -> bool: ...

    def save(self, question: Question, by: User) -> None:
        """Store it, and bring the question's marks into line with it."""


@dataclass(frozen=True)
class Demo:
    """The demo's course, for each kind to add its samples to."""

    course: Course
    tutor: User
    learner: Membership
    classmates: Sequence[Membership]
    areas: Mapping[str, Area]

    @staticmethod
    def simulated(count: int) -> list[Person]:
        """For a sample that needs a larger class. They are the same people in each."""
        return [Person(f"Simulated learner {number:02}", "", f"SIM{number:02}") for number in range(1, count + 1)]


@dataclass(frozen=True)
class EarlierMark:
    """What a tutor gave an answer elsewhere: points, or a verdict on each concept, by the file's id for it."""

    earned: Decimal | None
    out_of: Decimal
    verdicts: Mapping[str, bool]
    comment: str


@dataclass(frozen=True)
class Todo:
    """A line of the home page: something that waits, and the button that starts on it."""

    course_id: int
    heading: str
    detail: str
    action: str
    url: str
    is_posted: bool = False
    is_fault: bool = False


@dataclass(frozen=True)
class Tick:
    concept_id: int
    concept: str
    is_present: bool


@dataclass(frozen=True)
class Missed:
    """How many of a question's decided answers missed one concept."""

    question: Question
    concept: str
    missed: int
    decided: int

    @property
    def share(self) -> Fraction:
        return Fraction(self.missed, self.decided)

    @property
    def whole_percent(self) -> Decimal:
        return percent(self.share).quantize(Decimal(1), ROUND_HALF_UP)


class Kind(ABC):
    """The abstract methods come first. Each of the rest has a default that suits a kind which scores by a key."""

    key: str
    label: "StrOrPromise"
    # False where `receive` scores the answers by itself.
    needs_review = True
    # True where it gives `concepts_missed`.
    has_concepts = False
    # The types of a question bank that become this kind.
    bank_types: tuple[Type, ...] = ()
    # Its part of a course's file: its tables, each after those that it refers to, and the ids in `Mark.details`.
    tables: Sequence[Table] = ()
    ids_in_marks: Ids = {}
    # Those of its tables that a learner may download their own rows of, before any release.
    shown_to_learner: Sequence[Table] = ()

    # What every kind must give

    @abstractmethod
    def editor(self, question: Question, data: QueryDict | None) -> Editor:
        """A new question is not saved yet, but knows its assessment."""

    @abstractmethod
    def describe(self, questions: Sequence[Question]) -> dict[int, dict[str, str]]:
        """How each question is scored, as labelled texts by its id. Staff read it, and edits to it are logged."""

    @abstractmethod
    def answer_fields(self, questions: Sequence[Question], attempt: Attempt) -> dict[int, forms.Field]:
        """What a learner fills in, by the question's id. Each cleans to the text of a `Response`."""

    @abstractmethod
    def receive(self, assessment: Assessment, responses: Sequence[Response]) -> None:
        """Score or queue answers, in the transaction that submits them."""

    @abstractmethod
    def provisional_marks(self, attempt: Attempt, responses: Sequence[Response]) -> Mapping[int, Mark | None]:
        """Unsaved, by the answer's id. None where the machine can't score it, and left out while it is at work."""

    @abstractmethod
    def review_url(self, response: Response) -> str:
        """Where a tutor sees one answer with its mark."""

    @abstractmethod
    def feedback(self, marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
        """What the learner sees of each marked answer, by the mark's id. Only `reveal` may give the key away."""

    @abstractmethod
    def add_samples(self, demo: Demo) -> None:
        """Its part of the demo's course."""

    # What an attempt and a release fix

    def get_paper_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        """Return, by question id, what a learner is shown beside the text, as JSON for `PaperItem.content`."""
        return {}

    def get_feedback_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        """Return, by question id, what `feedback` can show of the key. A change to it is released like a new mark."""
        return {}

    # Answers that wait for a worker or a tutor

    def receive_practice(self, attempt: Attempt) -> None:  # noqa: B027
        """Start whatever `provisional_marks` will need, in the transaction that submits a practice attempt."""

    def hold_up(self, assessment: Assessment) -> str:
        """Why its waiting answers aren't moving, or nothing."""
        return ""

    def find_questions_without_concepts(self, questions: Sequence[Question]) -> list[Question]:
        """Return the questions whose answers can't be pre-marked until a tutor writes their concepts."""
        return []

    def queue_url(self, question: Question) -> str:
        """Where a tutor works through the undecided answers."""
        return reverse("question-answers", args=[question.pk])

    def send_back(self, assessment: Assessment, attempts: Sequence[Attempt], by: User) -> set[int]:
        """These are about to be released. Reopen any answer that a person must still see, and give its attempt's id."""
        return set()

    # Explaining a mark, and looking at it again

    def in_words(self, responses: Sequence[Response]) -> dict[int, str]:
        """Each answer as a tutor reads it in a list, by its id."""
        return {response.pk: response.text for response in responses}

    def how_marked(self, marks: Sequence[Mark]) -> dict[int, str]:
        """What a machine did and what a person did, by the id of each mark whose score no tutor set directly."""
        said = _("This was scored automatically, by the answer key that the course's staff set.")
        return {mark.pk: said for mark in marks}

    def grounds(self, marks: Sequence[Mark]) -> dict[int, dict[str, str]]:
        """What each mark rests on, as labelled texts by its id. An answer's history shows how they changed."""
        return {mark.pk: {} for mark in marks}

    def ticks(self, mark: Mark) -> list[Tick]:
        """The concepts of an answer's latest mark that a tutor can tick again in a regrade."""
        return []

    def tick_again(self, mark: Mark, present: Collection[int], by: User) -> Mark:
        """Record the mark that those concepts earn, in place of one that has `ticks`."""
        raise NotImplementedError

    def concepts_missed(self, questions: Sequence[Question], answers: QuerySet[Response]) -> list[Missed]:
        """Each concept of these questions, counted among these decided answers."""
        return []

    # Question banks, tables of answers and a course's file

    def from_bank(self, questions: Mapping[Question, BankQuestion], by: User) -> None:  # noqa: B027
        """Store how each new question is marked, so that every answer earns what it would in the bank."""

    def to_bank(self, questions: Sequence[Question]) -> dict[int, BankQuestion]:
        """The type, the text and the marking of each question that a bank can hold, by its id."""
        return {}

    def answer_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[str], str]]:
        """By the id of each question that a table can answer, what makes a cell the text of a `Response`.

        A reader raises `Refused` for a cell that is no answer to its question.
        """
        return {question.pk: str for question in questions}

    def mark_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[EarlierMark], Mark]]:
        """Likewise, what makes an unsaved `Mark` of an earlier one. A kind that scores by a key takes none."""
        return {}

    def record_earlier(self, assessment: Assessment, decided: Sequence[Mark]) -> None:
        """Store what its mark readers made."""
        record(decided)

    def resume(self, assessment: Assessment) -> None:  # noqa: B027
        """It has come in a course's file. Queue the work that makes again what such a file leaves out."""

    # Its own pages

    def todos(self, members: Sequence[Membership]) -> list[Todo]:
        """What it needs of one person, who has these memberships, besides reviewing and answering."""
        return []

    def course_links(self, course: Course) -> list[tuple[str, str]]:
        """The label and address of each tab that this kind offers a course's tutors."""
        return []

    def import_links(self, course: Course) -> list[tuple[str, str]]:
        """Its pages under the Import tab."""
        return []

    def settings_links(self, course: Course) -> list[tuple[str, str]]:
        """Its pages under the Settings tab."""
        return []

    def member_links(self, member: Membership) -> list[tuple[str, str]]:
        """The pages that it offers an expert or a learner, above the course's assessments."""
        return []

    def assessment_links(self, assessment: Assessment) -> list[tuple[str, str]]:
        """The pages that it offers the staff of an assessment with such questions."""
        return []

    def question_links(self, questions: Sequence[Question]) -> dict[int, list[tuple[str, str]]]:
        """The pages that it offers the staff for each question, by its id."""
        return {}

    def question_warnings(self, questions: Sequence[Question]) -> dict[int, str]:
        """What a tutor must still do to a question before it can be marked as usual, by its id."""
        return {}

    # What it holds about a learner

    def take_over(self, stand_ins: Sequence[Membership], member: Membership) -> None:  # noqa: B027
        """A learner who had no account has joined. What this kind keeps on their stand-ins must move to `member`."""

    def list_learner_records(self, member: Membership) -> dict[int, str]:
        """Return a label, by id, for each record of `member` that belongs to no attempt and that a tutor may move."""
        return {}

    def move_learner_records(  # noqa: B027
        self, source: Membership, target: Membership, attempt_ids: Collection[int], record_ids: Collection[int]
    ) -> None:
        """Move from `source` to `target` the records of `attempt_ids`, and those listed in `record_ids`."""

    def derived_from(self, responses: QuerySet[Response]) -> list[QuerySet]:
        """For an export: its rows that are made from these answers, and have no foreign key that leads to them."""
        return []

    def forget(self, course: Course, learners: Sequence[Membership]) -> None:  # noqa: B027
        """These learners are about to be erased. Delete whatever of theirs no cascade would reach."""

    def delete_course_data(self, course: Course) -> None:  # noqa: B027
        """Delete whatever of `course` the cascade from its row would miss, or be refused by."""

    def privacy_warnings(self, course: Course) -> list[tuple[str, str]]:
        """What an erasure has left for a tutor to do, and the address at which to do it."""
        return []

    # The demo at size

    def add_marked_answers(self, demo: Demo, count: int) -> None:  # noqa: B027 (only the first kind is asked)
        """Generate answers in bulk, to try the site at size."""


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    KINDS[kind.key] = kind


def by_kind(questions: Iterable[Question]) -> list[tuple[Kind, list[Question]]]:
    return _grouped(questions, lambda question: question)


def responses_by_kind(responses: Iterable[Response]) -> list[tuple[Kind, list[Response]]]:
    return _grouped(responses, lambda response: response.question)


def marks_by_kind(marks: Iterable[Mark]) -> list[tuple[Kind, list[Mark]]]:
    return _grouped(marks, lambda mark: mark.response.question)


def _grouped(rows: Iterable[Row], question_of: Callable[[Row], Question]) -> list[tuple[Kind, list[Row]]]:
    groups = defaultdict(list)
    for row in rows:
        groups[question_of(row).kind].append(row)
    return [(KINDS[key], group) for key, group in groups.items()]


def listed(responses: Sequence[Response]) -> list[tuple[Response, str, str]]:
    """Each answer, its words and the address at which a tutor reviews it."""
    words: dict[int, str] = {}
    for kind, own in responses_by_kind(responses):
        words |= kind.in_words(own)
    return [(each, words[each.pk], KINDS[each.question.kind].review_url(each)) for each in responses]
