"""Reading a choice as an export writes it: by the options' words, in any order, or else by their letters."""

import re
from collections import defaultdict
from collections.abc import Callable

from django.utils.translation import gettext as _

from mcq.engine.keys import Key, Option, Style
from tutormark.courses.refusal import Refused
from tutormark.files.problems import quoted
from tutormark.text import clean_text, compact_text, flatten_text, normalize_text

BETWEEN = ";,|\n "
TRUE = {"true", "t", "yes", "wahr", "richtig", "vrai", "verdadero", "vero", "verdadeiro", "waar"}
FALSE = {"false", "f", "no", "falsch", "faux", "falso", "onwaar"}
# How a cell and an option are normalised, strictest first, so that options which differ only slightly stay distinct.
# Only the option is flattened: the cell "102" can be an exported 10², but the cell "10²" is never the option 102.
NORMALIZERS = [
    (clean_text, clean_text),
    (normalize_text, normalize_text),
    (compact_text, compact_text),
    (compact_text, flatten_text),
]
LABELLED = re.compile(r"\(?([A-Za-z])[.):]\s+(.+)", re.DOTALL)


def ticked(key: Key, cell: str) -> str:
    """The letters, in the key's order. Raises `Refused` unless the cell has just one reading."""
    if not clean_text(cell):
        return ""
    # Canvas guards a comma inside an option.
    written = cell.replace("\\,", ",")
    for normalize_cell, normalize_option in NORMALIZERS:
        readings = _readings(key, normalize_cell(written), normalize_option)
        if len(readings) == 1:
            return key.in_order(readings.pop())
        if readings:
            raise Refused(_("%(cell)s could stand for more than one choice of options.") % {"cell": quoted(cell)})
    if letters := _truth(key, cell) or _by_letter(key, normalize_text(cell)):
        return key.in_order(letters)
    raise Refused(_("%(cell)s is not among the question's options.") % {"cell": quoted(cell)})


def _readings(key: Key, cell: str, form: Callable[[str], str]) -> set[frozenset[str]]:
    """The ways in which the cell is a list of options. An option may itself hold what separates them."""
    options = [(option.letter, form(option.text)) for option in _distinct(key) if form(option.text)]
    if not key.is_multi:
        return {frozenset(letter) for letter, text in options if text == cell}
    read_up_to: dict[int, set[frozenset[str]]] = defaultdict(set, {0: {frozenset()}})
    for start in range(len(cell)):
        # Two are enough to know that the cell is ambiguous.
        for before in list(read_up_to.get(start, ()))[:2]:
            for letter, text in options:
                if letter not in before and cell.startswith(text, start):
                    rest = cell[start + len(text) :]
                    if not rest or rest.lstrip(" ")[0] in BETWEEN:
                        read_up_to[len(cell) - len(rest.lstrip(BETWEEN))].add(before | {letter})
    return read_up_to[len(cell)] - {frozenset()}


def _distinct(key: Key) -> list[Option]:
    """Of options with the same words and the same worth, the first stands for all."""
    first: dict[object, Option] = {}
    for option in key.options:
        first.setdefault((option.text, option.is_right, *sorted(option.values.items())), option)
    return list(first.values())


def _truth(key: Key, cell: str) -> str:
    words = next((each for each in (TRUE, FALSE) if compact_text(cell) in each), set())
    alike = [option.letter for option in key.options if compact_text(option.text) in words]
    return alike[0] if key.style == Style.TRUE_FALSE and len(alike) == 1 else ""


def _by_letter(key: Key, cell: str) -> str:
    """Such as "b", "B, D", "BD" or "B) Oxygen"."""
    texts = {option.letter: compact_text(option.text) for option in key.options}
    if labelled := LABELLED.fullmatch(cell.strip()):
        return labelled[1].upper() if texts.get(labelled[1].upper()) == compact_text(labelled[2]) else ""
    # Among blood groups, "C" is a mistake and not the third option.
    if any(text.upper() in texts.keys() - {letter} for letter, text in texts.items()):
        return ""
    letters = re.sub(r"[\s,;|.()]", "", cell).upper()
    fits = set(letters) <= texts.keys() and len(set(letters)) == len(letters) and (key.is_multi or len(letters) == 1)
    # "bad" is likelier a word than three ticks.
    return letters if fits and not (len(letters) > 1 and cell.strip().isalpha() and not cell.isupper()) else ""
