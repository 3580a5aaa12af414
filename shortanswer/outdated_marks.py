"""Finding marks that were given by literal matching, and that the current matching would change."""

from collections.abc import Iterable

from django.core.cache import cache
from django.db.models import Count

from shortanswer.marking import HUNDRED, percent_for
from shortanswer.models import AnswerList, in_force
from tutormark.courses.models import Response
from tutormark.courses.totals import ratio

CACHE_TIMEOUT_SECONDS = 24 * 60 * 60


def count_outdated_marks(question_ids: Iterable[int]) -> dict[int, int]:
    """Return, by question id, how many marks saving the question would change. Counts of 0 are omitted."""
    counts = {}
    for question_id, answer_list in in_force(question_ids).items():
        cache_key = f"shortanswer.up-to-date.{answer_list.pk}.{answer_list.at.timestamp()}"
        if answer_list.is_normalized or cache.get(cache_key):
            continue
        if count := _count_differences(answer_list):
            counts[question_id] = count
        else:
            # New answers are scored by the current matching, so a count of 0 never rises.
            cache.set(cache_key, True, CACHE_TIMEOUT_SECONDS)
    return counts


def _count_differences(answer_list: AnswerList) -> int:
    responses = Response.objects.filter(
        question=answer_list.question_id, state=Response.State.DECIDED, mark__override_reason=""
    )
    groups = responses.values_list("text", "mark__earned", "mark__out_of").annotate(Count("pk"))
    return sum(
        count
        for text, earned, out_of, count in groups
        if ratio(percent_for(answer_list, text), HUNDRED) != ratio(earned, out_of)
    )
