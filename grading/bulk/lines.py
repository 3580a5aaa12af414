"""Answers as lines of a list, with no more words than the tutor needs."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from grading.engine import near_copies
from grading.engine.types import Prediction, Span
from grading.review.highlights import Highlight, highlighted
from tutormark.courses.models import Response


def ids(responses: Sequence[Response]) -> str:
    """As one field's value, since a form has only so many fields."""
    return " ".join(str(each.pk) for each in responses)


def with_evidence(text: str, prediction: Prediction, number: int) -> SafeString:
    """Words that are the whole answer get no highlight, which would tell the tutor nothing."""
    is_whole = sum(end - start for start, end in prediction.evidence) >= 0.9 * len(text.strip())
    marked = [] if is_whole else [Highlight(number, span) for span in prediction.evidence]
    return highlighted(text, marked)


def excerpt(text: str, spans: Sequence[Span]) -> SafeString:
    return format_html_join(" … ", "{}", ([text[start:end]] for start, end in spans))


def with_changes(lead: str, copy: str) -> SafeString:
    """The copy as it was written, with its own words in `ins`, and the lead's words that it lacks in `del`."""
    pieces, place = [], 0
    for change in near_copies.changes(lead, copy):
        gone, new = lead[slice(*change.lead)], copy[slice(*change.copy)]
        pieces.append(escape(copy[place : change.copy[0]]))
        pieces += [format_html("<del>{}</del>", gone)] if gone else []
        pieces += [format_html("<ins>{}</ins>", new)] if new else []
        place = change.copy[1]
    return mark_safe("".join([*pieces, escape(copy[place:])]))


@dataclass(frozen=True)
class Line:
    """A tick box in a list."""

    value: str
    is_ticked: bool
    words: SafeString
    copies: int = 1
    # The whole answer, where `words` is an excerpt.
    whole: SafeString | None = None
    prediction: Prediction | None = None
