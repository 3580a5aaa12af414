"""What importing a table would do. The preview shows this plan, and the job carries it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext_lazy

from tutormark.courses.learner_resolution import LearnerResolver
from tutormark.courses.models import Assessment, Membership, Question
from tutormark.courses.refusal import Refused
from tutormark.exchange.contents import Problem
from tutormark.exchange.responses import earlier_attempts
from tutormark.exchange.responses.columns import Column, Export
from tutormark.exchange.responses.entries import Entry, RowReader
from tutormark.exchange.responses.mapping import Mapped, MissingAnswers, NamelessRepeats
from tutormark.jobs.running import Run

NO_ATTEMPT = gettext_lazy(
    "Its marks are left out: they need the learner to have one imported attempt, and one row in this file."
)


@dataclass
class Plan:
    resolver: LearnerResolver
    entries: list[Entry]
    # Rows that hold nothing new.
    known: int
    unreadable: list[Problem]
    notes: list[Problem]
    # New attempts by a learner who has another, in the file or stored.
    repeats: int
    # Rows that name nobody and have the answers of a stored attempt.
    nameless_repeat_count: int
    # Those that some new attempt has no cell for.
    missing_questions: list[Question]
    # Those that accept "-", where Moodle wrote one.
    dash_questions: list[Question]

    @property
    def required_choices(self) -> list[str]:
        """The names of the preview's fields that the tutor must fill in."""
        conditions = {
            "missing_answers": self.missing_questions,
            "nameless_repeats": self.nameless_repeat_count,
            "dashes": self.dash_questions,
        }
        return [name for name, condition in conditions.items() if condition]

    @property
    def new_learner_count(self) -> int:
        return len({id(entry.learner) for entry in self.entries if entry.learner and entry.learner.pk is None})

    def is_complete(self, choices: Mapping[str, str]) -> bool:
        return not self.resolver.unanswered and all(choices.get(name) for name in self.required_choices)

    @property
    def attempts(self) -> int:
        return sum(entry.stored is None for entry in self.entries)

    @property
    def answers(self) -> int:
        return sum(len(entry.answers) for entry in self.entries)

    @property
    def marks(self) -> int:
        return sum(len(entry.marks) for entry in self.entries)


def plan(export: Export, mapped: Mapped, run: Run | None = None) -> Plan:
    """Return what the import would do, and store nothing. The job passes its `run`."""
    reader = RowReader(export, mapped)
    rows: dict[int, Entry] = {}
    unreadable = []
    for done, row in enumerate(export.rows):
        try:
            rows[row] = reader.entry(row, done)
        except Refused as reason:
            unreadable.append(Problem.in_row(row, reason))
        if run:
            run.progress(done, 3 * len(export.rows))

    people = {row: entry.person for row, entry in rows.items() if entry.person}
    resolver = LearnerResolver(mapped.assessment.course, people, run)
    question_ids = {column: question.pk for column, question in mapped.questions.items() if question.pk}
    answers = {
        row: {question_ids[column]: text for column, text in entry.answers.items() if column in question_ids}
        for row, entry in rows.items()
    }
    earlier = earlier_attempts.EarlierAttempts(mapped.assessment, answers, mapped.horizon)
    resolver.resolve(mapped.choices, _identify_by_answers(resolver, earlier))
    rows = {row: entry for row, entry in rows.items() if row in resolver.members or not entry.person}
    for row, member in resolver.members.items():
        rows[row].learner = member

    stored = earlier.find_repeated({row: member.pk for row, member in resolver.members.items() if member.pk})
    nameless_repeats = earlier.find_by_answers([row for row in rows if row not in people], set(stored.values()))
    if mapped.choices.get("nameless_repeats") == NamelessRepeats.KNOWN:
        stored |= nameless_repeats
    for row, attempt in stored.items():
        _drop_stored_parts(rows[row], attempt, question_ids)

    homeless = [row for row, entry in rows.items() if not entry.stored and not entry.answers]
    notes = [Problem.in_row(row, NO_ATTEMPT) for row in homeless if rows.pop(row).marks]
    entries = [entry for entry in rows.values() if entry.answers or entry.marks]
    new_attempts = [entry for entry in entries if not entry.stored]
    for entry in new_attempts:
        entry.learner = entry.learner or resolver.add_anonymous(entry.row, f"Row {entry.row} of {export.file[:200]}")
    return Plan(
        resolver=resolver,
        entries=entries,
        known=len(rows) - len(entries),
        unreadable=unreadable,
        notes=notes,
        repeats=_repeats(entries, mapped.assessment),
        nameless_repeat_count=len(nameless_repeats),
        missing_questions=_fill_missing_answers(new_attempts, export, mapped),
        dash_questions=[mapped.questions[column] for column in reader.dash_columns],
    )


def _identify_by_answers(resolver: LearnerResolver, earlier: earlier_attempts.EarlierAttempts) -> dict[int, Membership]:
    """Return, by row, the namesake whose stored attempt has the row's answers: that row was imported before."""
    # Identified rows go first, so that a namesake's row cannot claim their attempts.
    rows = sorted(resolver.people, key=lambda row: not resolver.is_identified(row))
    candidates = {row: {member.pk: member for member in resolver.find_stored_candidates(row)} for row in rows}
    attempts = earlier.find_identical({row: list(members) for row, members in candidates.items()})
    return {row: candidates[row][attempt.learner_id] for row, attempt in attempts.items()}


def _fill_missing_answers(entries: Sequence[Entry], export: Export, mapped: Mapped) -> list[Question]:
    """Return the questions that `entries` lack without explanation, and add empty answers if the tutor chose that."""
    mapped_ids = {question.pk for question in mapped.questions.values()}
    counted = mapped.assessment.counted_questions if mapped.assessment.pk else []
    unmapped = [question for question in counted if question.pk not in mapped_ids]
    is_filled = mapped.choices.get("missing_answers") == MissingAnswers.EMPTY
    # By object identity, since an unsaved question is not hashable.
    missing: dict[int, Question] = {}
    # In a sparse table, an answer that names nobody is an attempt at that one question.
    for entry in (entry for entry in entries if entry.person or not export.is_sparse):
        gaps = mapped.questions.items() if export.is_sparse else []
        questions = [*unmapped, *(question for column, question in gaps if column not in entry.answers)]
        missing |= {id(question): question for question in questions}
        entry.blank_questions = questions if is_filled else ()
    return list(missing.values())


def _repeats(entries: list[Entry], assessment: Assessment) -> int:
    attempted = set(assessment.attempts.values_list("learner", flat=True)) if assessment.pk else set()
    sitters = [entry.learner for entry in entries if entry.learner and not entry.stored]
    return len(sitters) - len({id(learner) for learner in sitters if learner.pk not in attempted})


def _drop_stored_parts(entry: Entry, stored: earlier_attempts.Stored, question_ids: Mapping[Column, int]) -> None:
    entry.stored = stored
    entry.answers = {
        column: text for column, text in entry.answers.items() if question_ids.get(column) not in stored.answers
    }
    # A mark that was given here is never replaced by one from a file.
    entry.marks = {
        column: mark
        for column, mark in entry.marks.items()
        if column in entry.answers or question_ids.get(column) in stored.unmarked
    }
