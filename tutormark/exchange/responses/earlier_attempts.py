"""Knowing an attempt again. Dates change their spelling and rows their order, so it is known by its answers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Max

from tutormark.courses.models import Assessment, Attempt, Response
from tutormark.text import normalize_text

# A learner with more attempts than this is matched exactly, or not at all.
MOST_COMPARED = 20

# By the question's id.
Answers = Mapping[int, str]


class Horizon(NamedTuple):
    """The highest ids at some moment."""

    attempt: int
    response: int

    @classmethod
    def now(cls) -> "Horizon":
        return cls(*(rows.aggregate(last=Max("pk", default=0))["last"] for rows in (Attempt.objects, Response.objects)))


@dataclass(slots=True, eq=False)
class Stored:
    attempt_id: int
    learner_id: int
    # By the question's id: the answer's fingerprint, and its own id if it has never been marked.
    answers: dict[int, int] = field(default_factory=dict)
    unmarked: dict[int, int] = field(default_factory=dict)


def fingerprint(text: str) -> int:
    """Return a hash that survives saving the file again, which changes spaces and line ends. 0 for an empty answer."""
    return hash(normalized) if (normalized := normalize_text(text)) else 0


class EarlierAttempts:
    """The attempts imported into `assessment` up to `horizon`, compared with `rows`, which is keyed by row number.

    No method returns an attempt for two rows.
    """

    def __init__(self, assessment: Assessment, rows: Mapping[int, Answers], horizon: Horizon | None) -> None:
        self._by_learner = _load_attempts(assessment, horizon or Horizon.now()) if assessment.pk else {}
        self._attempts = [attempt for attempts in self._by_learner.values() for attempt in attempts]
        stored_questions = {question for attempt in self._attempts for question in attempt.answers}
        self._shared = stored_questions.intersection(question for answers in rows.values() for question in answers)
        self._fingerprints = {
            row: {question: fingerprint(text) for question, text in answers.items()}
            for row, answers in (rows.items() if self._shared else [])
        }

    def find_identical(self, candidates: Mapping[int, Sequence[int]]) -> dict[int, Stored]:
        """Return, by row, an attempt with the row's answers by one of its candidate learners. Earlier rows go first."""
        if not self._shared:
            return {}
        unmatched = defaultdict(list)
        for attempt in reversed(self._attempts):
            unmatched[attempt.learner_id, _signature(attempt.answers, self._shared)].append(attempt)
        found = {}
        for row, learner_ids in candidates.items():
            signature = _signature(self._fingerprints[row], self._shared)
            if attempts := next(filter(None, (unmatched.get((pk, signature)) for pk in learner_ids)), None):
                found[row] = attempts.pop()
        return found

    def find_repeated(self, learner_ids: Mapping[int, int]) -> dict[int, Stored]:
        """Return, by row, the attempt of the row's learner that it repeats or extends."""
        if not self._shared:
            # The file has other questions, or only marks. Nothing tells one of a learner's attempts from another.
            row_counts = Counter(learner_ids.values())
            return {
                row: self._by_learner[pk][0]
                for row, pk in learner_ids.items()
                if row_counts[pk] == len(self._by_learner.get(pk, [])) == 1
            }
        found = self.find_identical({row: [pk] for row, pk in learner_ids.items()})
        taken = set(found.values())
        for row, pk in learner_ids.items():
            if row in found or len(attempts := self._by_learner.get(pk, [])) > MOST_COMPARED:
                continue
            if part := _part_of(self._fingerprints[row], [attempt for attempt in attempts if attempt not in taken]):
                found[row] = part
                taken.add(part)
        return found

    def find_by_answers(self, rows: Sequence[int], taken: Collection[Stored]) -> dict[int, Stored]:
        """Return, for `rows` that name nobody, any attempt outside `taken` with the same answers."""
        if not (rows and self._shared):
            return {}
        unmatched = defaultdict(list)
        for attempt in reversed(self._attempts):
            if attempt not in taken:
                unmatched[_signature(attempt.answers, self._shared)].append(attempt)
        return {
            row: attempts.pop()
            for row in rows
            if (attempts := unmatched.get(_signature(self._fingerprints[row], self._shared)))
        }


def _load_attempts(assessment: Assessment, horizon: Horizon) -> dict[int, list[Stored]]:
    by_learner: dict[int, list[Stored]] = defaultdict(list)
    by_id: dict[int, Stored] = {}
    uploaded = assessment.attempts.filter(is_uploaded=True, pk__lte=horizon.attempt)
    for pk, learner_id in uploaded.values_list("pk", "learner"):
        by_id[pk] = Stored(pk, learner_id)
        by_learner[learner_id].append(by_id[pk])
    responses = Response.objects.filter(attempt__in=uploaded).values_list("attempt", "question", "text", "pk", "mark")
    for attempt, question, text, pk, mark in responses.iterator():
        if attempt in by_id and pk <= horizon.response:
            by_id[attempt].answers[question] = fingerprint(text)
            if mark is None:
                by_id[attempt].unmarked[question] = pk
    return by_learner


def _signature(answers: Mapping[int, int], shared: Collection[int]) -> int:
    return hash(frozenset((question, answer) for question, answer in answers.items() if answer and question in shared))


def _part_of(answers: Mapping[int, int], attempts: Sequence[Stored]) -> Stored | None:
    """An attempt that was imported with fewer of its columns."""
    for attempt in attempts:
        common = answers.keys() & attempt.answers.keys()
        if any(map(answers.get, common)) and all(answers[each] == attempt.answers[each] for each in common):
            return attempt
    return None
