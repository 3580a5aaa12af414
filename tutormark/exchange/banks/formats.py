"""Telling which kind of bank a text is, if any."""

import csv
import io
import re
import unicodedata
from itertools import islice

from django.utils.translation import gettext_lazy as _

from tutormark.exchange.banks import aiken, documents, gift, moodle_xml, qti1, qti2
from tutormark.exchange.banks.entries import Entries
from tutormark.exchange.banks.gift_blocks import seems_answers
from tutormark.exchange.banks.markup import Files
from tutormark.files.grids import SEPARATORS
from tutormark.files.reading import Source

LABELS = {
    "gift": _("a GIFT question bank"),
    "aiken": _("an Aiken question bank"),
    "moodle-xml": _("a Moodle XML question bank"),
    "qti": _("a QTI question bank"),
}

ROOT = re.compile(
    r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)", re.S | re.I
)
JSON = re.compile(r"""\s*+(\[\s*+)?\{\s*+["}]""")
BRACED = re.compile(r"\{([^{}]*+)[{}]")


def decoded(source: Source) -> str:
    """Empty if the bytes are no text."""
    if source.encoding is None:
        return ""
    text = source.data.decode(source.encoding, errors="replace").replace("\ufeff", "").replace("\0", "")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def root_tag(text: str) -> str:
    return root[1] if (root := ROOT.match(text)) else ""


def read(name: str, text: str, files: Files, known: set[str]) -> tuple[str, Entries] | None:
    """The format's name and the entries. `known` is what `qti1.read` carries from one file of a zip to the next."""
    match root_tag(text):
        # Canvas keeps a quiz's settings in a <quiz> too.
        case "quiz" | "question" if re.search(r"<question[\s>]", text):
            return "moodle-xml", moodle_xml.read(documents.parse(name, text))
        case "questestinterop":
            return "qti", qti1.read(documents.parse(name, text), files, known)
        case "assessmentItem":
            return "qti", qti2.read(documents.parse(name, text), files)
    if not text or is_markup(text) or JSON.match(text):
        return None
    readings = [("aiken", aiken.read(text))] if aiken.seems_aiken(text) else []
    has_answers = any(seems_answers(found[1]) or not found[1].strip() for found in BRACED.finditer(text))
    if name.lower().endswith(".gift") or (has_answers and not _seems_table(text)):
        readings.append(("gift", gift.read(text, files)))
    return max(readings, key=lambda reading: _answerable(reading[1]), default=None)


def is_markup(text: str) -> bool:
    """A GIFT question may begin with a tag too."""
    start = text[:1000].lstrip().lower()
    return start.startswith(("<?xml", "<!doctype", "<html")) or (bool(root_tag(text)) and "{" not in text)


def _answerable(entries: Entries) -> int:
    return sum(entry.type not in ("", "description") for entry in entries)


def _seems_table(text: str) -> bool:
    """Answers can hold anything, even GIFT. A table's first rows are equally wide, and its header has no braces."""
    start = text[:100_000]
    for separator in SEPARATORS:
        rows = list(islice(filter(None, csv.reader(io.StringIO(start), delimiter=separator)), 5))
        is_even = len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
        if is_even and not re.search(r"[{}]|^\s*(//|::|\$)", "".join(rows[0])):
            return True
    return False
