"""A marker's notes as a draft of key concepts, and concepts as notes that read back the same."""

import re
from dataclasses import replace
from decimal import Decimal

from django.utils.translation import gettext as _

from tutormark.courses.bank_questions import BankQuestion
from tutormark.courses.totals import figure
from tutormark.files.problems import grouped
from tutormark.text import fold_text

MOST_CONCEPTS = 50
LONGEST_CONCEPT = 5000
FULL_MARKS = "Full marks for a total weight of "
MODEL_ANSWER = "Model answer:"

BULLET = re.compile(r"(?:[•*–-]|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")
# A full stop after one or two letters may end an abbreviation, unless they are one of a few common words.
SENTENCE_END = re.compile(
    r"(?:(?<=[^\W\d]{3}[.!?])|(?<=[\d)%][.!?])|(?<= (?:it|up|is|in|on|to|so|do|be|of)[.!?]))\s+(?=[^\Wa-zß-ÿ])"
    r"|(?<=[。！？])"
)
AMOUNT = r"(\d{1,6}(?:[.,]\d{1,6})?)"
UNIT = r"(?:marks?|points?|pts?\.?)"
WEIGHTS = [
    re.compile(rf"[(\[](?:weight {AMOUNT}|{AMOUNT} ?{UNIT})[)\]]\.?$", re.IGNORECASE),
    re.compile(rf"[:–-] {AMOUNT} ?{UNIT}\.?$", re.IGNORECASE),
    re.compile(rf"^(?:award |give )?{AMOUNT} ?{UNIT}(?::| [–-]| for) ", re.IGNORECASE),
]
FULL_WEIGHT = re.compile(rf"^{FULL_MARKS}{AMOUNT}$", re.MULTILINE)


def drafted(notes: str) -> tuple[tuple[str, Decimal], ...]:
    """An item of a list is a concept, as is a line with a weight, and each sentence of the rest. A heading is none."""
    parts: list[str] = []
    for line in filter(None, map(str.strip, notes.splitlines())):
        is_one = BULLET.match(line) or any(pattern.search(line) for pattern in WEIGHTS)
        parts += [line] if is_one else SENTENCE_END.split(line)
    concepts = {fold_text(text): (text, weight) for text, weight in map(_concept, parts) if text and text[-1] != ":"}
    return tuple(concepts.values())


def with_notes(essay: BankQuestion, notes: str) -> BankQuestion:
    notes, _heading, model_answer = notes.partition(f"\n{MODEL_ANSWER}\n")
    full_weight = FULL_WEIGHT.search(notes)
    return replace(
        essay,
        concepts=drafted(FULL_WEIGHT.sub("", notes)),
        full_weight=_amount(full_weight) if full_weight else None,
        model_answer=model_answer.strip() or essay.model_answer,
    )


def as_notes(essay: BankQuestion) -> str:
    lines = [f"{' '.join(text.split())} (weight {figure(weight)})" for text, weight in essay.concepts]
    return "\n".join(lines + ([f"{FULL_MARKS}{figure(essay.full_weight)}"] if essay.full_weight else []))


def fault(essay: BankQuestion) -> str:
    """Why these concepts can't be a rubric, or nothing."""
    if len(essay.concepts) > MOST_CONCEPTS or any(len(text) > LONGEST_CONCEPT for text, _ in essay.concepts):
        return _("A question takes up to %(most)s concepts of up to %(longest)s characters.") % {
            "most": MOST_CONCEPTS,
            "longest": grouped(LONGEST_CONCEPT),
        }
    if essay.concepts and not any(weight for _, weight in essay.concepts):
        return _("At least one concept needs a weight above 0.")
    return ""


def _concept(line: str) -> tuple[str, Decimal]:
    line = line[bullet.end() :] if (bullet := BULLET.match(line)) else line
    for pattern in WEIGHTS:
        if weight := pattern.search(line):
            return (line[: weight.start()] + line[weight.end() :]).strip(), _amount(weight)
    return line, Decimal(1)


def _amount(found: re.Match[str]) -> Decimal:
    return Decimal(next(filter(None, found.groups())).replace(",", "."))
