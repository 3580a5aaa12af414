"""An answer as HTML, with its evidence marked. Without the tags it reads exactly as it was written."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from grading.engine.types import Span

COLOURS = 8


@dataclass(frozen=True)
class Highlight:
    # The concept's number in its rubric.
    number: int
    span: Span
    # "on" for the evidence of a present concept, "off" for that of an absent one, "against" for a contradiction.
    state: str = "on"


def colour(number: int) -> str:
    return f"colour-{(number - 1) % COLOURS + 1}"


def highlighted(text: str, highlights: Sequence[Highlight]) -> SafeString:
    """Cut wherever a highlight starts or ends, so that overlapping ones nest."""
    cuts = sorted({0, len(text), *(min(edge, len(text)) for each in highlights for edge in each.span)})
    pieces = []
    for start, end in pairwise(cuts):
        # A browser would read the pair as one character, and a selection's place would be out by one.
        piece = mark_safe(escape(text[start:end]).replace("\r\n", "&#13;\n"))
        for each in highlights:
            if each.span[0] <= start and end <= each.span[1]:
                # The style sheet puts the concept's number after the last piece, for those who can't tell the colours.
                classes = f"{colour(each.number)} {each.state}{' last' if end == each.span[1] else ''}"
                piece = format_html('<mark class="{}" data-concept="{}">{}</mark>', classes, each.number, piece)
        pieces.append(piece)
    return mark_safe("".join(pieces))
