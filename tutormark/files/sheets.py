"""Reading a table whose columns are not known beforehand. Headings may repeat, so cells are found by position."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from tutormark.files.grids import Grid, grids
from tutormark.files.problems import FileProblem
from tutormark.files.reading import HEADER_DEPTH, Source, as_typed, under_header

# The rows that tell a table from other text, and one separator from another.
SAMPLE = HEADER_DEPTH + 20


@dataclass(frozen=True)
class Sheet:
    file: str
    header_number: int
    header: list[str]
    # By its number in a spreadsheet, each row that isn't empty. It has a cell for each heading.
    rows: dict[int, list[str]]
    decimal_mark: str | None
    # The number of a last row that breaks off, with too few cells and no line end. It is not among `rows`.
    cut_off: int | None


@dataclass(frozen=True, order=True)
class _Fit:
    """How well a grid reads as a table. The better one is the greater."""

    has_known_headings: bool
    evenness: float
    width: int
    header_number: int = field(compare=False)


def read_sheet(source: Source, is_known: Callable[[str], bool]) -> Sheet | None:
    """None where the file is no table. Headings that the caller knows tell the header from a title above it."""
    read_grids = partial(grids, source.name, source.data, source.encoding)
    fits = {place: fit for place, grid in enumerate(read_grids()) if (fit := _fit(grid, is_known))}
    if not fits:
        return None
    place = max(fits, key=fits.__getitem__)
    grid, number = next(islice(read_grids(), place, None)), fits[place].header_number
    header = next(islice(grid.rows, number - 1, None))
    rows = dict(under_header(source.name, as_typed(grid, number, header), number, header))
    short = [row for row, cells in rows.items() if len(cells) < len(header)]
    ends_mid_line = not source.data.rstrip(b"\0").endswith((b"\n", b"\r"))
    cut_off = short[0] if ends_mid_line and short and short[0] == max(rows) else None
    whole = {row: [*cells, *[""] * (len(header) - len(cells))] for row, cells in rows.items() if row != cut_off}
    return Sheet(source.name, number, [heading.strip() for heading in header], whole, grid.decimal_mark, cut_off)


def _fit(grid: Grid, is_known: Callable[[str], bool]) -> _Fit | None:
    rows = {number: cells for number, cells in enumerate(_sample(grid), start=1) if _filled(cells)}
    if not rows or min(rows) > HEADER_DEPTH:
        return None
    fullest = max(rows, key=lambda number: _filled(rows[number]))
    most = _filled(rows[fullest])
    candidates = [number for number in rows if number <= min(fullest, HEADER_DEPTH)]
    # A header may lack one heading, as over a column of row numbers.
    ranks = {
        number: (sum(map(is_known, rows[number])) * (2 * filled > most), filled >= max(2, most - 1), -number)
        for number in candidates
        for filled in [_filled(rows[number])]
    }
    number = max(ranks, key=ranks.__getitem__)
    width, has_known_headings = len(rows[number]), bool(ranks[number][0])
    below = [len(cells) == width for row, cells in rows.items() if row > number]
    evenness = sum(below) / len(below) if below else 0
    if not has_known_headings and (width < 2 or evenness < 0.7):
        return None
    # Sheets are all even, and of two with known headings the first is meant.
    is_sheet = grid.unpadded_rows is None
    return _Fit(has_known_headings, evenness, 0 if is_sheet else width, number)


def _sample(grid: Grid) -> Iterator[list[str]]:
    # Under the wrong separator, quotation marks seem unbalanced.
    with suppress(FileProblem):
        yield from islice(grid.rows, SAMPLE)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
