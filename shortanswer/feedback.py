"""What a learner sees of a marked short answer."""

from collections.abc import Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from shortanswer import marking
from shortanswer.matching import WILDCARD, find_literal_match, first_match
from shortanswer.models import AnswerList
from tutormark.courses.models import Mark
from tutormark.courses.released_versions import load_released_versions


def feedback(marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
    """Return the HTML by mark id, under the list that was released if that gives the same mark."""
    released = load_released_versions(AnswerList.objects.all(), marks, "list")
    used = AnswerList.objects.in_bulk({mark.details["list"] for mark in marks})
    shown = {}
    for mark in marks:
        listed = released[mark.pk]
        if not marking.agrees(listed, mark):
            listed = used[mark.details["list"]]
        is_literal = not listed.is_normalized and not marking.agrees(listed, mark)
        match = (find_literal_match if is_literal else first_match)(listed.accepted, mark.response.text)
        best = max(listed.accepted, key=lambda answer: answer.share)
        is_missed = reveal and (match is None or match.share < best.share)
        right = " ".join(WILDCARD.split(best.text)).replace("\\*", "*").strip() if is_missed else ""
        context = {"response": mark.response, "match": match, "right": right}
        shown[mark.pk] = render_to_string("shortanswer/feedback.html", context)
    return shown
