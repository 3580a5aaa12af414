"""Reading a table with known columns, however it was saved or typed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from pathlib import Path

from django.utils.translation import gettext as _

from tutormark.files.encodings import detect_encoding, is_unicode
from tutormark.files.grids import Grid, check_size, grids
from tutormark.files.problems import FileProblem, grouped, quoted
from tutormark.files.workbooks import is_workbook
from tutormark.text import fold_text, normalize_text

MOST_ROWS = 1_000_000
# How far down a header is looked for, below titles and notes.
HEADER_DEPTH = 50
# The last line of a table copied from Markdown.
CODE_FENCE = "```"

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,2})?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
THOUSANDS_SPACE = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
FLAGS = {"true": 1, "yes": 1, "y": 1, "false": 0, "no": 0, "n": 0}


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    # The user's choice. It applies only if `data` is not Unicode.
    stated_encoding: str = ""

    @classmethod
    def from_path(cls, path: Path, stated_encoding: str = "") -> "Source":
        try:
            check_size(str(path), path.stat().st_size)
            return cls(str(path), path.read_bytes(), stated_encoding)
        except OSError as error:
            raise FileProblem(str(path), _("can't be read: %(strerror)s.") % {"strerror": error.strerror}) from None

    @cached_property
    def encoding(self) -> str | None:
        """The name of the codec that decodes `data`, or None for a workbook or another binary file."""
        return None if is_workbook(self.data) else detect_encoding(self.data, self.stated_encoding)

    @property
    def has_legacy_encoding(self) -> bool:
        return self.encoding is not None and not is_unicode(self.encoding)

    @property
    def encoding_notice(self) -> str:
        """A message that names the encoding if it is a detected legacy one, otherwise an empty string."""
        if self.stated_encoding or not self.has_legacy_encoding:
            return ""
        return _(
            "%(file)s is not UTF-8, and was read as %(encoding)s. If that is wrong, choose its encoding on the upload "
            "page, or pass --encoding to the command."
        ) % {"file": self.name, "encoding": self.encoding}


def get_encoding_notices(sources: Iterable[Source]) -> list[str]:
    return [source.encoding_notice for source in sources if source.encoding_notice]


@dataclass(frozen=True, slots=True)
class Row:
    file: str
    # As a spreadsheet numbers it.
    number: int
    cells: dict[str, str]
    decimal_mark: str | None

    def problem(self, cause: str) -> FileProblem:
        return FileProblem(self.file, cause, self.number)

    def exact(self, column: str, longest: int) -> str:
        """The cell as it was saved: untrimmed, with its own line endings."""
        cell = self.cells.get(column, "")
        if len(cell) > longest:
            raise self.problem(
                _("the %(column)s has %(count)s characters, and the limit is %(longest)s.")
                % {"column": column, "count": grouped(len(cell)), "longest": grouped(longest)}
            )
        return cell

    def optional(self, column: str, longest: int = 200) -> str:
        return self.exact(column, longest).strip()

    def required(self, column: str, longest: int = 200) -> str:
        if not (cell := self.optional(column, longest)):
            raise self.problem(_("the %(column)s is empty.") % {"column": column})
        return cell

    def decimal(self, column: str) -> Decimal:
        try:
            return as_number(self.required(column), self.decimal_mark)
        except ValueError as reason:
            raise self.problem(_("the %(column)s %(reason)s") % {"column": column, "reason": reason}) from None

    def flag(self, column: str) -> bool:
        cell = self.required(column)
        value = self.decimal(column) if NUMBER.fullmatch(_figure(cell)) else FLAGS.get(fold_text(cell))
        if value not in (0, 1):
            raise self.problem(
                _("%(column)s must be 1 or 0, and is %(cell)s.") % {"column": column, "cell": quoted(cell)}
            )
        return bool(value)


def as_number(cell: str, decimal_mark: str | None) -> Decimal:
    """Raises `ValueError`, with the rest of a sentence about the cell."""
    figure = _figure(cell.strip()).removesuffix("%").strip()
    if not NUMBER.fullmatch(figure):
        raise ValueError(_("%(cell)s is not a number.") % {"cell": quoted(cell)})
    number = Decimal(figure.replace(",", "."))
    if MAYBE_THOUSANDS.fullmatch(figure) and not _has_decimal_mark(figure, decimal_mark):
        whole, fraction = f"{number * 1000:.0f}", f"{number.normalize():f}".replace(".", decimal_mark or ".")
        raise ValueError(
            _("%(cell)s can be read in two ways. Write %(whole)s or %(fraction)s.")
            % {"cell": quoted(cell), "whole": whole, "fraction": fraction}
        )
    return number


def _has_decimal_mark(figure: str, decimal_mark: str | None) -> bool:
    if decimal_mark is None:
        # A workbook's own numbers have a point and no zero at the end. Any other was typed as text.
        return "." in figure and not figure.endswith("0")
    return decimal_mark in figure


def _figure(cell: str) -> str:
    """Without the apostrophe that makes a cell text, or the spaces that group thousands."""
    return THOUSANDS_SPACE.sub("", normalize_text(cell).removeprefix("'"))


def read_table(
    source: Source, required: Sequence[str], optional: Sequence[str] = (), *, keeps_others: bool = False
) -> Iterator[Row]:
    """The rows under the first header that has the required columns. Empty rows are left out.

    So are other columns, unless `keeps_others` asks for them under their own headings.
    """
    wanted = {plain_heading(column): column for column in required}
    nearest: tuple[int, list[str]] | None = None
    for grid in grids(source.name, source.data, source.encoding):
        # Under the wrong separator, quotation marks seem unbalanced.
        with suppress(FileProblem):
            for number, cells in enumerate(islice(grid.rows, HEADER_DEPTH), start=1):
                names = {plain_heading(cell) for cell in cells}
                missing = [column for name, column in wanted.items() if name not in names]
                if not missing:
                    columns = [*required, *optional]
                    if keeps_others:
                        columns += _others(cells, columns)
                    return _rows(source.name, as_typed(grid, number, cells), number, cells, columns)
                if any(names) and (nearest is None or len(missing) < len(nearest[1])):
                    nearest = (number, missing)
    needed = _("The table needs the columns %(required)s.") % {"required": _first_few(required, ", ")}
    needed = f"{needed} {source.encoding_notice}".strip()
    if nearest is None:
        raise FileProblem(source.name, _("no header was found. %(needed)s") % {"needed": needed})
    missing_names = _first_few(nearest[1], _(" or "))
    raise FileProblem(
        source.name,
        _("there is no column named %(missing_names)s. %(needed)s")
        % {"missing_names": missing_names, "needed": needed},
        nearest[0],
    )


def _first_few(columns: Sequence[str], separator: str) -> str:
    others = [_("%(count)s more") % {"count": grouped(len(columns) - 6)}] if len(columns) > 6 else []
    return separator.join([*columns[:6], *others])


def _others(header: list[str], columns: list[str]) -> list[str]:
    known = {plain_heading(column) for column in columns}
    return [heading.strip() for heading in header if heading.strip() and plain_heading(heading) not in known]


def plain_heading(heading: str) -> str:
    """Without capitals, spaces or punctuation, except between digits: step 1.11 is not step 11.1."""
    parts = re.split(r"(?<=\d)[\W_]+(?=\d)", fold_text(heading))
    return ".".join(re.sub(r"[\W_]", "" if part.isascii() else _filter_combining_mark, part) for part in parts)


def _filter_combining_mark(match: re.Match[str]) -> str:
    """Keep combining marks, such as Devanagari vowel signs, which `\\W` matches although they are part of a word."""
    return match[0] if unicodedata.category(match[0]).startswith("M") else ""


def as_typed(grid: Grid, header_number: int, header: list[str]) -> Grid:
    """Someone who types a space after each separator of the header does so below, and it is no part of the cells."""
    if grid.unpadded_rows and all(heading.startswith(" ") for heading in header[1:] if heading):
        return replace(grid, rows=islice(grid.unpadded_rows, header_number, None))
    return grid


def _rows(file: str, grid: Grid, header_number: int, header: list[str], columns: list[str]) -> Iterator[Row]:
    names = [plain_heading(heading) for heading in header]
    for column in columns:
        if names.count(plain_heading(column)) > 1:
            raise FileProblem(file, _("two columns are named %(column)s.") % {"column": column}, header_number)
    places = {column: names.index(plain_heading(column)) for column in columns if plain_heading(column) in names}
    for number, cells in under_header(file, grid, header_number, header):
        found = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
        yield Row(file, number, found, grid.decimal_mark)


def under_header(file: str, grid: Grid, header_number: int, header: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The number and the cells of each row that is neither empty nor the header again."""
    for number, cells in enumerate(grid.rows, start=header_number + 1):
        if number > MOST_ROWS:
            raise FileProblem(
                file,
                _("the table has more than %(most)s rows. Split it into smaller files.") % {"most": grouped(MOST_ROWS)},
            )
        if cells == header or cells == [CODE_FENCE] or not any(cell.strip() for cell in cells):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = _("there are more cells than columns. Put quotation marks around text that holds the separator.")
            raise FileProblem(file, cause, number)
        yield number, cells
