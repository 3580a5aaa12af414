"""Matching a table's columns to an assessment's questions. A column that fits several is left to the tutor."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Question
from tutormark.courses.refusal import Refused
from tutormark.exchange.responses.columns import Column
from tutormark.exchange.responses.wordings import split_options, split_wording
from tutormark.files.reading import plain_heading
from tutormark.text import compact_text, flatten_text, normalize_text

# What a form puts before a question: "3. ", "Q3) ".
NUMBERING = re.compile(r"\A\s*[Qq]?\d{1,3}[.):]\s+")

Normalizer = Callable[[str], str]


@dataclass
class ColumnMatches:
    certain: dict[Column, Question] = field(default_factory=dict)
    # Columns whose wording fits a question, but fits another too or is shared with another column.
    ambiguous: list[Column] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.certain) + len(self.ambiguous)


def load_keys(questions: Sequence[Question]) -> dict[int, BankQuestion]:
    """Return, by question id, each stored question that has options or accepted answers."""
    return {
        question_id: key
        for kind, kind_questions in by_kind(question for question in questions if question.pk)
        if not kind.needs_review
        for question_id, key in kind.to_bank(kind_questions).items()
    }


def get_option_texts(keys: Mapping[int, BankQuestion], question: Question) -> list[str]:
    key = keys.get(question.pk)
    return [answer.text for answer in key.answers] if key and key.type != Type.SHORT_ANSWER else []


def match_by_wording(columns: Sequence[Column], questions: Sequence[Question]) -> ColumnMatches:
    """Match by wording, strictest normalisation first, and then by the id that a question was imported with."""
    keys = load_keys(questions)
    matches = ColumnMatches()
    for normalize_wording, normalize_question in NORMALIZERS:
        by_text = _group_unmatched(questions, matches, "text", normalize_question)
        candidates = {
            column: _narrow_by_cells(column, found)
            for column in columns
            if column not in matches.certain and column not in matches.ambiguous
            if (found := _find_candidates(column.wording, by_text, normalize_wording, keys))
        }
        _assign_unique(candidates, matches)
    by_code = _group_unmatched(questions, matches, "code", compact_text)
    candidates = {
        column: by_code[code]
        for column in columns
        # Moodle's slots hold other questions for other learners, so there the wording decides.
        if column not in matches.certain and not (column.wording and column.number is not None)
        if (code := compact_text(column.heading)) in by_code
    }
    _assign_unique(candidates, matches)
    matches.ambiguous = [column for column in dict.fromkeys(matches.ambiguous) if column not in matches.certain]
    return matches


def match_by_order(columns: Sequence[Column], questions: Sequence[Question]) -> dict[Column, Question]:
    """Match columns that only number the questions, if there are as many as `questions`."""
    if len(columns) != len(questions) or any(column.wording or column.number is None for column in columns):
        return {}
    return dict(zip(sorted(columns, key=lambda column: column.number or 0), questions, strict=True))


def _group_unmatched(
    questions: Sequence[Question], matches: ColumnMatches, attribute: str, normalize: Normalizer
) -> dict[str, list[Question]]:
    groups, matched = defaultdict(list), set(matches.certain.values())
    for question in questions:
        if question not in matched and (text := normalize(getattr(question, attribute))):
            groups[text].append(question)
    return groups


def _find_candidates(
    wording: str, by_text: Mapping[str, list[Question]], normalize: Normalizer, keys: Mapping[int, BankQuestion]
) -> list[Question]:
    """Return the questions with `wording` as their text, or as their text followed by a list of options."""
    if found := by_text.get(normalize(wording)):
        return found
    for stem, option_list in split_wording(wording):
        if found := [question for question in by_text.get(normalize(stem), []) if get_option_texts(keys, question)]:
            options = split_options(option_list)
            with_options = [one for one in found if split_options(";".join(get_option_texts(keys, one))) == options]
            return with_options or found
    return []


def _narrow_by_cells(column: Column, questions: list[Question]) -> list[Question]:
    """Return those of `questions` that can read every cell of `column`, or all of them if none can."""
    if len(questions) == 1:
        return questions
    cells = set(column.filled)
    readers = {pk: read for kind, subset in by_kind(questions) for pk, read in kind.answer_readers(subset).items()}
    return [question for question in questions if _can_read(readers[question.pk], cells)] or questions


def _can_read(read: Callable[[str], str], cells: set[str]) -> bool:
    try:
        for cell in cells:
            read(cell)
    except Refused:
        return False
    return True


def _assign_unique(candidates: dict[Column, list[Question]], matches: ColumnMatches) -> None:
    """Match each column whose only free candidate is no other column's only one. Mark the rest as ambiguous."""
    while True:
        matched = set(matches.certain.values())
        candidates = {
            column: [question for question in questions if question not in matched]
            for column, questions in candidates.items()
            if column not in matches.certain
        }
        sole = {column: found[0] for column, found in candidates.items() if len(found) == 1 and not column.is_mixed}
        claim_counts = Counter(sole.values())
        if not (unique := {column: question for column, question in sole.items() if claim_counts[question] == 1}):
            break
        matches.certain |= unique
    matches.ambiguous += candidates


def _strip_punctuation(text: str) -> str:
    """Remove numbering and punctuation. Arithmetic signs are kept, since they make another question."""
    unnumbered = NUMBERING.sub("", normalize_text(text))
    return plain_heading(re.sub(r"[-+*/=<>^×÷]", lambda sign: f"sign{ord(sign[0])}x", unnumbered))


# For a column's wording and for a question's text. Only the question is flattened, as an export would flatten it.
NORMALIZERS: list[tuple[Normalizer, Normalizer]] = [
    (normalize_text, normalize_text),
    (compact_text, compact_text),
    (compact_text, flatten_text),
    (_strip_punctuation, _strip_punctuation),
]
