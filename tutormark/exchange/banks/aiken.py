"""Aiken: a question, its lettered options, and a line that names the right one."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from itertools import pairwise
from string import ascii_uppercase

from django.utils.translation import gettext as _

from tutormark.courses.bank_questions import Answer, BankQuestion, Ticks, Type
from tutormark.exchange.banks.entries import Entries, Entry, Malformed
from tutormark.files.problems import quoted

OPTION = re.compile(r"\(?([A-Z])\s{0,3}(?:[.)．）]|:\s|\s[-–]\s)\s*(.*)", re.IGNORECASE)
KEY = re.compile(r"(?:(?:correct\s+)?answers?|ans|ответ)(?:\s*[:=：]|\s*[-–.]?\s+(?=[A-Z]\W*$))\s*(.*)", re.IGNORECASE)
# An option labelled with a Greek or Cyrillic letter. Several of those look the same as A, B or C.
NON_LATIN_OPTION = re.compile(r"\(?([\u0391-\u03c9\u0400-\u045f])\s{0,3}[.)]\s")
NON_LATIN_KEY = re.compile(r"\(?([\u0391-\u03c9\u0400-\u045f])(?!\w)")
ONE_LETTER = re.compile(r"[(\[]?([A-Z])(?!\w)", re.IGNORECASE)
EXPLANATION = re.compile(r"(?:feedback|explanation)\s*:\s*(.*)", re.IGNORECASE)


@dataclass
class _Draft:
    line: int
    stem: list[str] = field(default_factory=list)
    # Each option's letter as it was typed, and its lines.
    options: list[tuple[str, list[str]]] = field(default_factory=list)
    key: str | None = None
    explanation: str = ""

    def expects(self, letter: str) -> bool:
        return self.key is None and bool(self.options) and ord(letter) == ord(self.options[-1][0]) + 1

    def has_statements(self, next_letter: str) -> bool:
        """Whether its options are lettered statements in the question: a) and b), with A) still to come."""
        return self.key is None and bool(self.options) and {self.options[0][0], next_letter} == {"a", "A"}

    def fold_options(self) -> None:
        self.stem += [f"{letter}) {' '.join(lines)}" for letter, lines in self.options]
        self.options = []


def seems_aiken(text: str) -> bool:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return any(
        (OPTION.match(line) or NON_LATIN_OPTION.match(line)) and KEY.match(following)
        for line, following in pairwise(lines)
    )


def read(text: str) -> Entries:
    entries = Entries()
    for draft in _drafts(text):
        entries.read(_("line %(line)s") % {"line": draft.line}, "", partial(_question, draft))
    return entries


def _drafts(text: str) -> Iterator[_Draft]:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    draft = None
    for (number, line), following in zip(lines, _next_letters([line for _number, line in lines]), strict=True):
        if draft and draft.key is not None and (explanation := EXPLANATION.match(line)):
            draft.explanation = explanation[1]
            continue
        key, option = KEY.match(line), OPTION.match(line)
        # With option A still to come, this is part of a question, even if it begins like "E. coli".
        is_stem = not key and following in ("A", "a") and not (option and draft and draft.expects(option[1]))
        if draft and draft.has_statements(option[1] if option and not is_stem else following if is_stem else ""):
            draft.fold_options()
        if draft is None or draft.key is not None or (draft.options and (is_stem or (key and not draft.stem))):
            yield from [draft] if draft else []
            draft = _Draft(number)
        if key:
            draft.key = key[1]
        elif option and not is_stem:
            draft.options.append((option[1], [option[2]]))
        else:
            (draft.options[-1][1] if draft.options else draft.stem).append(line)
    yield from [draft] if draft else []


def _next_letters(lines: list[str]) -> list[str]:
    """For each line, the letter of the next option before an ANSWER line, or nothing."""
    letters, letter = [], ""
    for line in reversed(lines):
        letters.append(letter)
        if KEY.match(line):
            letter = ""
        elif option := OPTION.match(line):
            letter = option[1]
    return letters[::-1]


def _check_latin_letters(draft: _Draft) -> None:
    """Raise `Malformed` if an option or the key of `draft` has a Greek or Cyrillic letter as its label."""
    lines = [line for _letter, option_lines in draft.options for line in option_lines[1:]]
    if not draft.options or draft.options[0][0].upper() != "A":
        lines = [*draft.stem, *lines]
    matches = [*map(NON_LATIN_OPTION.match, lines), NON_LATIN_KEY.match(draft.key or "")]
    if match := next(filter(None, matches), None):
        message = (
            _("%(letter)s is a Greek letter. Letter the options and the answer with the Latin A, B, C.")
            if unicodedata.name(match[1], "").startswith("GREEK")
            else _("%(letter)s is a Cyrillic letter. Letter the options and the answer with the Latin A, B, C.")
        )
        raise Malformed(message % {"letter": quoted(match[1])})


def _question(draft: _Draft, entry: Entry) -> BankQuestion:
    _check_latin_letters(draft)
    if not draft.stem:
        raise Malformed(
            _("this option has no question above it.")
            if draft.options
            else _("this ANSWER line has no question above it.")
        )
    if len(draft.options) < 2:
        raise Malformed(
            _("%(stem)s needs at least two options, such as “A) …” and “B) …”.") % {"stem": quoted(draft.stem[0])}
        )
    if draft.key is None:
        raise Malformed(
            _("%(stem)s has no line such as “ANSWER: B” after its options.") % {"stem": quoted(draft.stem[0])}
        )
    letters = "".join(letter for letter, _lines in draft.options).upper()
    in_order = ascii_uppercase[: len(letters)]
    if letters != in_order:
        letters = letters if len(set(letters)) == len(letters) else in_order
        entry.notes.append(
            _("Its options are not lettered in order. They are read as %(letters)s.") % {"letters": ", ".join(letters)}
        )
    right = _key_letters(draft.key)
    if not right or not right <= set(letters):
        raise Malformed(_("its answer %(key)s is not the letter of one of its options.") % {"key": quoted(draft.key)})
    entry.type = type = Type.MULTI if len(right) > 1 else Type.SINGLE
    if type == Type.MULTI:
        entry.notes.append(
            _("Its answer has several letters, so it asks for exactly those. Moodle would take the first.")
        )
    plain = partial(entry.markup.text, format="plain")
    answers = tuple(
        Answer(plain(" ".join(lines)), Decimal(letter in right))
        for letter, (_letter, lines) in zip(letters.ljust(len(draft.options)), draft.options, strict=True)
    )
    return BankQuestion(
        type,
        plain("\n".join(draft.stem)),
        answers=answers,
        explanation=plain(draft.explanation),
        ticks=Ticks.ALL_OR_NOTHING,
        # Aiken has no word on it, and options such as "Both A and B" need their order.
        shuffles=False,
    )


def _key_letters(key: str) -> set[str]:
    """From "b", "B) Paris" or "A, C"."""
    words = re.split(r"[\s,;&]+", key.upper().removesuffix("."))
    if all(len(word) == 1 or word == "AND" for word in words) and len(words) > 1:
        return set(words) - {"AND"}
    if key.isupper() and key.isalpha() and list(key) == sorted(set(key)):
        return set(key)
    return {found[1].upper()} if (found := ONE_LETTER.match(key)) else set()
