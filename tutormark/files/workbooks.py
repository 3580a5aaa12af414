"""The sheets of an Excel workbook, as rows of text."""

import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum
from xlsxwriter.utility import xl_cell_to_rowcol

from tutormark.files.problems import SAVE_AS, FileProblem, grouped

XLSX = b"PK\x03\x04"
# Also the start of an XLSX that has a password.
XLS = b"\xd0\xcf\x11\xe0"

MOST_UNPACKED_BYTES = 300 * 1024 * 1024
MOST_CELLS = 10_000_000
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, ValueError, OSError)

# Cells that hold only formatting close themselves, and don't count.
CELL = re.compile(rb"""c\s[^<>]{0,200}?\br=["']([A-Z]{1,3})(\d{1,9})[^<>]{1,200}(?<!/)>""")
SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
USE_OF_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((XLSX, XLS))


def sheets(name: str, data: bytes) -> Iterator[Iterator[list[str]]]:
    if data.startswith(XLSX):
        _check_unpacked(name, measure(name, data)[1])
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                yield ([_as_text(cell) for cell in row] for row in rows)
    except PasswordError:
        raise FileProblem(name, _("the workbook has a password. Save a copy without one.")) from None
    except CalamineError:
        raise FileProblem(name, _("this can't be read as a workbook. %(save_as)s") % {"save_as": SAVE_AS}) from None


def _as_text(cell: object) -> str:
    # A spreadsheet keeps 15 digits, and shows the number 7 without a decimal point.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def measure(name: str, data: bytes) -> tuple[int, int]:
    """The cells of the largest sheet, and the bytes of shared text. Reading takes empty cells, and each use a copy."""
    most_cells = 0
    shared_sizes: list[int] = []
    uses: Counter[int] = Counter()
    for path, xml in _parts(name, data):
        if path.lower().endswith("sharedstrings.xml"):
            shared_sizes = [len(text) for text in SHARED_TEXT.split(xml)[1:]]
            continue
        rows, columns = _extent(xml)
        if (most_cells := max(most_cells, rows * columns)) > MOST_CELLS:
            raise FileProblem(
                name,
                _("a sheet spans %(rows)s rows and %(columns)s columns. Delete its stray cells.")
                % {"rows": grouped(rows), "columns": grouped(columns)},
            )
        uses.update(int(use[1]) for use in USE_OF_SHARED_TEXT.finditer(xml))
    return most_cells, sum(size * uses[place] for place, size in enumerate(shared_sizes))


def _parts(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" not in archive.namelist():
            raise FileProblem(
                name, _("this is an archive or a document, and no Excel workbook. %(save_as)s") % {"save_as": SAVE_AS}
            )
        _check_unpacked(name, sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            with archive.open(part) as file:
                # A part may hold more than it declares. Then its checksum fails, and the rest is never unpacked.
                yield part.filename, file.read(part.file_size + 1)
    except DAMAGE:
        raise FileProblem(name, _("the workbook is damaged or cut off. Save it again.")) from None


def _check_unpacked(name: str, size: int) -> None:
    if size > MOST_UNPACKED_BYTES:
        raise FileProblem(
            name, _("the workbook unpacks to more than %(most)s MB. Split it.") % {"most": MOST_UNPACKED_BYTES >> 20}
        )


def _extent(xml: bytes) -> tuple[int, int]:
    rows = 0
    columns = set()
    for cell in CELL.finditer(xml):
        columns.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows, max((xl_cell_to_rowcol(f"{letters.decode()}1")[1] + 1 for letters in columns), default=0)
