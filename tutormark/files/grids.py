"""The ways in which a file's bytes might be rows of cells: each sheet of a workbook, or each separator of a text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from tutormark.files import workbooks
from tutormark.files.problems import SAVE_AS, FileProblem

MOST_BYTES = 50 * 1024 * 1024
SEPARATORS = ",;\t|"

# Cells have their own limits, with better messages.
csv.field_size_limit(MOST_BYTES)


@dataclass(frozen=True)
class Grid:
    rows: Iterator[list[str]]
    # A spreadsheet separates with semicolons where the comma is the decimal mark. A workbook doesn't say.
    decimal_mark: str | None = None
    # The same rows, where a space after a separator is no part of the cell. A workbook has none.
    unpadded_rows: Iterator[list[str]] | None = None


def grids(name: str, data: bytes, encoding: str | None) -> Iterator[Grid]:
    check_size(name, len(data))
    if workbooks.is_workbook(data):
        return (Grid(rows) for rows in workbooks.sheets(name, data))
    return _separated(name, data, encoding)


def check_size(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise FileProblem(
            name, _("the file is larger than %(most)s MB. Split it into smaller files.") % {"most": MOST_BYTES >> 20}
        )


def _separated(name: str, data: bytes, encoding: str | None) -> Iterator[Grid]:
    if encoding is None:
        raise FileProblem(name, _("this is not a table. %(save_as)s") % {"save_as": SAVE_AS})
    for separator in SEPARATORS:
        rows, unpadded = (_rows(name, data, encoding, separator, skips_spaces) for skips_spaces in (False, True))
        yield Grid(rows, "," if separator == ";" else ".", unpadded)


def _rows(name: str, data: bytes, encoding: str, separator: str, skips_spaces: bool) -> Iterator[list[str]]:
    text = io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")
    # PostgreSQL can't store a NUL. One character in its place keeps every span where it was.
    lines = (line.replace("\0", "\N{REPLACEMENT CHARACTER}") for line in text)
    number = 0
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=skips_spaces, strict=True):
            number += 1
            yield cells
    except csv.Error:
        cause = _(
            "a cell opens with a quotation mark but does not end with one. Double any that belong to the text. "
            "If this is the last row, the file may be cut off."
        )
        raise FileProblem(name, cause, number + 1) from None
