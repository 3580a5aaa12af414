"""Parsing a mark scheme or a model answer, as a teacher writes one, into weighted concepts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from string import ascii_lowercase

from tutormark.text import fold_text

NUMBER_WORDS = {"half a": "0.5", "a half": "0.5", "1/2": "0.5", "one": "1", "two": "2", "three": "3", "four": "4"}
NUMBER = r"\d{1,6}(?:[.,]\d{1,6})?"
AMOUNT = rf"(?P<amount>{'|'.join(NUMBER_WORDS)}|\d?½|{NUMBER})"
UNIT = r"(?:marks?|points?|pts?|punkte?|punt[io]|puntos)\b"


def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# A weight that follows its concept. The first is the form in which concepts are exported.
EXPORTED_WEIGHT = _compile(rf"[(\[]weight {AMOUNT}[)\]]")
TRAILING_WEIGHT = _compile(
    rf"(?:(?P<bracket>[(\[])|[:=,] |[–—-] |\bfor ){AMOUNT} ?{UNIT}(?(bracket)\.?[)\]]|(?=[.;,]|$))"
)
BARE_WEIGHT = _compile(r"(?<= )[(\[](?P<amount>\d?½|\d{1,2}(?:[.,]\d{1,2})?)[)\]]")
# A weight that precedes its concept, at the start of a line or of a clause.
LEADING_WEIGHT = _compile(
    rf"(?:^|(?<=[.;,] )|(?<= and ))(?:award |give )?(?P<bracket>[(\[])?{AMOUNT} ?{UNIT}"
    r"(?(bracket)[)\]]:?|(?::| [–—-]| for| if)) "
)
TABLE_ROW = _compile(rf"\t(?={NUMBER}$)(.+)")
# Instructions to the marker, which are no concepts.
EACH_WEIGHT = _compile(
    rf"[(\[]?(?:\b(?:award|give|for) )?(?<![\w.,]){AMOUNT} ?{UNIT} "
    r"(?:each|for each(?: of(?: these| the following)?| point)?)(?:[)\]]|(?= ?[:.,(\[]|$))"
)
TOTAL = _compile(rf"(?:^|(?<=[.;] )|[(\[])total(?: marks)?:? (?:= )?{AMOUNT}(?: ?{UNIT})?(?:[)\]]|\.?$)")
MAXIMUM = _compile(
    rf"(?:^|(?<=[.;,] )|[(\[])(?:max\.?|maximum(?: of)?|up to(?= \S+ {UNIT})):? {AMOUNT}(?: ?{UNIT})?(?:[)\]]|[.:]?$)"
)
ANY_OF = _compile(
    r"(?:(?:accept|award marks for) )?any (?P<amount>one|two|three|four|[1-9])"
    r"(?: (?:of|from)(?: these| the following)?\b ?[:.]?| ?:)"
)

BULLET = re.compile(r"(?:[•*–-]|\(?\d{1,2}[.)]|\(?(?:[a-z]|[ivx]{2,4})\))\s+")
LIST_LABEL = re.compile(r"(?:^|(?<= ))(?:(\d{1,2})\.|\(?(\d{1,2}|[a-z]|[ivx]{2,4})\)) ")
LABEL_SEQUENCES = [
    [str(number) for number in range(1, 100)],
    list(ascii_lowercase),
    ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"],
]
# A full stop after one or two letters may end an abbreviation, unless they are one of a few common words.
SENTENCE_END = re.compile(
    r"(?:(?<=[^\W\d]{3}[.!?])|(?<=[\d)%][.!?])|(?<= (?:it|up|is|in|on|to|so|do|be|of)[.!?]))\s+(?=[^\Wa-zß-ÿ])"
    r"|(?<=[。！？])"
)
LEADING_SEPARATOR = re.compile(r"^[.;, ]*(?:(?:and|or|plus) )?")

# A concept's text, and its weight if it states one.
Item = tuple[str, Decimal | None]


@dataclass(frozen=True)
class MarkScheme:
    concepts: tuple[tuple[str, Decimal], ...]
    # The weight that earns full marks, where the scheme makes that less than the total.
    full_weight: Decimal | None = None
    is_any_two: bool = False


def parse_mark_scheme(text: str) -> MarkScheme:
    """Return the concepts of `text`. A concept that is repeated counts once, and one with no stated weight has 1."""
    concepts: dict[str, tuple[str, Decimal]] = {}
    default_weight, any_count, maximum = Decimal(1), 0, None
    for raw_line in text.splitlines():
        line = " ".join(TABLE_ROW.sub(r" (weight \1)", raw_line.strip()).split())
        any_match = None
        if not EXPORTED_WEIGHT.search(line):
            line, _total = _remove_instruction(TOTAL, line)
            line, line_maximum = _remove_instruction(MAXIMUM, line)
            line, each_weight = _remove_instruction(EACH_WEIGHT, line)
            maximum, default_weight = line_maximum or maximum, each_weight or default_weight
            any_match = ANY_OF.match(line)
        if any_match:
            # It sets the rule only if it covers every concept.
            any_count = 0 if concepts else int(_parse_amount(any_match))
            line = line[any_match.end() :].strip()
        elif concepts and line.endswith(":"):
            any_count = 0
        for concept, weight in _parse_line(line, is_list=any_match is not None):
            if any(map(str.isalnum, concept)) and not concept.endswith(":"):
                concepts[fold_text(concept)] = concept, default_weight if weight is None else weight

    weights = sorted(weight for _concept, weight in concepts.values() if weight)
    if 0 < any_count < len(weights):
        return MarkScheme(tuple(concepts.values()), sum(weights[:any_count], Decimal(0)), any_count == 2)
    is_capped = maximum is not None and maximum < sum(weights)
    return MarkScheme(tuple(concepts.values()), maximum if is_capped else None, any_count == 2 == len(weights))


def _remove_instruction(pattern: re.Pattern[str], line: str) -> tuple[str, Decimal | None]:
    """Return `line` without its first match of `pattern`, and that match's amount."""
    if (match := pattern.search(line)) is None:
        return line, None
    before, after = line[: match.start()].rstrip(" ,"), line[match.end() :]
    return (before + after if before else after.removeprefix(":")).strip(), _parse_amount(match)


def _parse_line(line: str, *, is_list: bool) -> Iterator[Item]:
    """`is_list` says that `line` follows "any two of", where commas separate concepts too."""
    parts = [line] if EXPORTED_WEIGHT.search(line) else _split_inline_list(line)
    for part in parts:
        bullet = BULLET.match(part)
        text = part[bullet.end() :] if bullet else part
        if items := _split_at_weights(text):
            yield from items
        elif bullet or len(parts) > 1:
            yield text.rstrip(";, "), None
        elif is_list or text.endswith(";"):
            separator = ";" if ";" in text else r",| or "
            yield from ((_strip_separators(piece), None) for piece in re.split(separator, text))
        else:
            yield from ((sentence, None) for sentence in SENTENCE_END.split(text))


def _split_inline_list(line: str) -> list[str]:
    """Split "1. A 2. B" or "• A • B", after a heading or alone, into items. Return any other line whole."""
    starts = [match.start() for match in re.finditer("• ", line)]
    for sequence in LABEL_SEQUENCES:
        if len(starts) < 2:
            starts = []
            for match in LIST_LABEL.finditer(line):
                if sequence[len(starts) : len(starts) + 1] == [match[1] or match[2]]:
                    starts.append(match.start())
    is_list = len(starts) > 1 and line[: starts[0]].rstrip()[-1:] in ("", ":")
    return [line[start:end].strip() for start, end in pairwise([*starts, len(line)])] if is_list else [line]


def _split_at_weights(text: str) -> list[Item]:
    """Return a concept for each weight that `text` states, or nothing if it states none."""
    if matches := list(EXPORTED_WEIGHT.finditer(text)):
        return _split_at_trailing_weights(text, matches)
    if LEADING_WEIGHT.match(text):
        return _split_at_leading_weights(text)
    matches = list(TRAILING_WEIGHT.finditer(text))
    if not matches and LEADING_WEIGHT.search(text):
        return _split_at_leading_weights(text)
    if not matches:
        # A bare "(1)" can be a reference, so it is a weight only in a line that ends with one.
        matches = list(BARE_WEIGHT.finditer(text))
        if matches and text[matches[-1].end() :].strip(".;, "):
            return []
    return _split_at_trailing_weights(text, matches) if matches else []


def _split_at_trailing_weights(text: str, matches: list[re.Match[str]]) -> list[Item]:
    items: list[Item] = []
    start = 0
    for match in matches:
        concept = text[start : match.start()].strip()
        items.append((LEADING_SEPARATOR.sub("", concept) if start else concept, _parse_amount(match)))
        start = match.end()
    remainder = text[start:]
    if re.match(r" (?!and |or )[a-z]", remainder):
        # The weight stood in the middle of its sentence.
        concept, weight = items.pop()
        return [*items, (concept + remainder, weight)]
    return items + [(sentence, None) for sentence in SENTENCE_END.split(LEADING_SEPARATOR.sub("", remainder))]


def _split_at_leading_weights(text: str) -> list[Item]:
    matches = list(LEADING_WEIGHT.finditer(text))
    ends = [match.start() for match in matches[1:]] + [len(text)]
    items: list[Item] = [(sentence, None) for sentence in SENTENCE_END.split(text[: matches[0].start()].strip())]
    for match, end in zip(matches, ends, strict=True):
        items.append((_strip_separators(text[match.end() : end]), _parse_amount(match)))
    return items


def _strip_separators(text: str) -> str:
    return LEADING_SEPARATOR.sub("", text).rstrip(".;, ").removesuffix(" and").rstrip(",; ")


def _parse_amount(match: re.Match[str]) -> Decimal:
    amount = match["amount"].lower()
    return Decimal(NUMBER_WORDS.get(amount, amount).replace("½", ".5").replace(",", "."))
