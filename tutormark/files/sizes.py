"""Telling, without reading a file's rows, whether that would take little time and memory."""

import io
import zipfile

from django.core.files import File

from tutormark.files import workbooks
from tutormark.files.encodings import is_plain_utf8
from tutormark.files.problems import FileProblem

# Its rows take up to a hundred times as much memory as a file does.
SMALL_BYTES = 256 * 1024
# Most of what a zip or a workbook unpacks to is markup.
SMALL_UNPACKED_BYTES = 4 * SMALL_BYTES
SMALL_CELLS = 100_000


def is_small(file: File) -> bool:
    if file.size > SMALL_BYTES:
        return False
    data = b"".join(file.chunks())
    if not data.startswith(workbooks.XLSX):
        # Guessing an encoding takes much memory, and an old Excel file can't be measured.
        return is_plain_utf8(data)
    try:
        return _unpacks_to_little(data)
    except (FileProblem, *workbooks.DAMAGE):
        # Its reader will refuse it just as quickly.
        return True


def _unpacks_to_little(data: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > SMALL_UNPACKED_BYTES:
        return False
    cells, shared_bytes = workbooks.measure("", data)
    return cells <= SMALL_CELLS and shared_bytes <= SMALL_UNPACKED_BYTES
