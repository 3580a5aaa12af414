"""Choosing the codec for a text file."""

import codecs
import re
from argparse import ArgumentParser, ArgumentTypeError

import chardet

# No spreadsheet writes these, and plain text such as "x+AOk-y" passes for them.
UNLIKELY_ENCODINGS = ["utf-7", "hz"]
# A word in a single-byte Greek, Cyrillic, Hebrew, Arabic or Thai code page has consecutive non-ASCII bytes.
NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{3}")
# The candidates for a file without such a word. Unrestricted, chardet reads the cp1252 "Perché" as Greek.
LATIN_AND_MULTIBYTE_ENCODINGS = [
    *("cp1250", "cp1252", "cp1254", "cp1257", "cp850", "mac-roman"),
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"),
    *("big5hkscs", "cp932", "cp949", "gb18030", "iso2022_jp_2"),
]
# Valid UTF-8 that has one may be UTF-16, ISO-2022 or no text at all.
CONTROL_CHARACTER = re.compile(rb"[\x00-\x08\x0e-\x1f]")
XML_DECLARATION = re.compile(
    rb"""\s*<\?xml[^<>]*encoding\s*=\s*["'](iso-8859-(?:[1-9]|15)|windows-125\d)["']""", re.IGNORECASE
)


def is_plain_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return not CONTROL_CHARACTER.search(data)


def is_unicode(encoding: str) -> bool:
    return encoding.lower().startswith("utf")


def detect_encoding(data: bytes, stated_encoding: str = "") -> str | None:
    """Return the codec name for `data`, or None if it is not text.

    `stated_encoding` is ignored for Unicode data, so one choice serves a UTF-8 file and a legacy file together.
    """
    if is_plain_utf8(data):
        return "utf-8-sig"
    if stated_encoding and not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return stated_encoding
    if declaration := XML_DECLARATION.match(data):
        declared_encoding = declaration[1].decode().lower()
        return "windows-1252" if declared_encoding == "iso-8859-1" else declared_encoding
    # chardet's models take up to 25 MB once it has been used.
    return chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        include_encodings=None if NON_LATIN_WORD.search(data) else LATIN_AND_MULTIBYTE_ENCODINGS,
        exclude_encodings=UNLIKELY_ENCODINGS,
    )["encoding"]


def add_encoding_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        type=_parse_encoding,
        default="",
        help="the encoding of inputs that are not Unicode, such as cp1252 (default: detected)",
    )


def _parse_encoding(name: str) -> str:
    try:
        if name:
            b"text".decode(name, errors="replace")
    except (LookupError, UnicodeError):
        raise ArgumentTypeError(f"{name!r} is not a text encoding. Use a name such as cp1252.") from None
    return name
