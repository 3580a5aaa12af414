"""Cuts text into sentences and keeps their places.

Learners leave out capitals, spaces and full stops, so this cuts more readily than a splitter made for edited prose.
A cut too many costs little, since neighbouring sentences are read together afterwards.
"""

import re
import unicodedata
from collections.abc import Iterator

from grading.engine.types import Span

# In characters. A longer run is cut at a clause, or failing that between words.
LONGEST = 300

_END = re.compile(
    r"""
      [\n\r\v\f\x85\u2028\u2029]+
    | (?=[•‣▪●◦])
    | [。！？；؟۔।]+ [」』”）]*
    | (?<![.!?…;]) [.!?…;]+ ["'”’»)\]]* (?=\s)
    | (?<=[^\W\d_]{3}) [.!?] (?=[A-ZÀ-ÞА-Я][a-zß-ÿа-я ])
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(
    r"""(?: (?<![\w'’]) (?: (?:[^\W\d_]\.\ ?)+[^\W\d_] | [zdup] | mrs?|ms|dr|prof|st|vs|cf|eg|ie|fig|approx|incl
          | ca|bzw|ggf|evtl|inkl|bspw|sog|nr|es|art|lgs|sig|dott|sra?|ej|ex)
        | ^\s* (?:\d{1,2}|[a-z]) ) \.$""",
    re.VERBOSE | re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-–—*>]+\s|[•‣▪●◦]|\(?(?:\d{1,2}|[a-z])[.)]\s)?\s*")
_WEAKER_ENDS = (re.compile(r"[,:，、،](?!\d)|\s[-–—](?=\s)"), re.compile(r"\s"))


def sentences(text: str) -> list[Span]:
    """In order and without overlap. Only bullets and the space between sentences are left out."""
    return [piece for span in _between_ends(text) for piece in _shortened(text, *_without_bullet(text, *span))]


def _between_ends(text: str) -> Iterator[Span]:
    start = 0
    for end in _END.finditer(text):
        if end.group() == "." and _ABBREVIATION.search(text[max(start, end.end() - 16) : end.end()]):
            continue
        yield start, end.end()
        start = end.end()
    yield start, len(text)


def _without_bullet(text: str, start: int, end: int) -> Span:
    bullet = _BULLET.match(text, start, end)
    return (bullet.end(), end) if bullet and bullet.end() < end else (start, end)


def _shortened(text: str, start: int, end: int) -> Iterator[Span]:
    while end > start and text[end - 1].isspace():
        end -= 1
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        cut = end if end - start <= LONGEST else _cut(text, start, end)
        yield start, start + len(text[start:cut].rstrip())
        start = cut


def _cut(text: str, start: int, end: int) -> int:
    middle = start + min(LONGEST * 2 // 3, (end - start) // 2)
    for pattern in _WEAKER_ENDS:
        if places := [match.end() for match in pattern.finditer(text, start + LONGEST // 5, start + LONGEST - 20)]:
            return min(places, key=lambda place: abs(place - middle))
    # An accent stays with its letter.
    return next((at for at in range(middle, start, -1) if not unicodedata.category(text[at]).startswith("M")), middle)
