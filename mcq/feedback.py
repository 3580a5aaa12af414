"""What a learner sees of a marked choice: the options that they were given, under the key that was released."""

from collections.abc import Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from mcq.forms.answers import as_shown
from mcq.models import KeyVersion
from mcq.paper_content import get_given_key
from tutormark.courses.models import Attempt, Mark
from tutormark.courses.released_versions import load_released_versions


def feedback(marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
    versions = load_released_versions(KeyVersion.objects.all(), marks, "key")
    attempts = Attempt.objects.select_related("paper").in_bulk({mark.response.attempt_id for mark in marks})
    shown = {}
    for mark in marks:
        response, attempt = mark.response, attempts[mark.response.attempt_id]
        key = versions[mark.pk].key
        item = attempt.paper.items.get(response.question_id) if attempt.paper else None
        options = as_shown(get_given_key(key, item), response.question_id, attempt.pk)
        context = {"response": response, "key": key, "options": options, "reveal": reveal}
        shown[mark.pk] = render_to_string("mcq/feedback.html", context)
    return shown
