"""The machine's feedback on a practice attempt. It is worked out as the page is drawn, and no mark is ever stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.safestring import SafeString

from tutormark.courses import papers
from tutormark.courses.answering import Standing
from tutormark.courses.kinds import responses_by_kind
from tutormark.courses.models import Attempt, Mark, PaperItem, Response
from tutormark.courses.reports.charts import Chart
from tutormark.courses.reports.feedback import chart_of
from tutormark.courses.results import Results


@dataclass(frozen=True)
class Practised:
    response: Response
    item: PaperItem
    is_waiting: bool
    # None while it waits, and where the machine can't score it.
    mark: Mark | None
    shown: SafeString | None


@dataclass(frozen=True)
class Practice:
    standing: Standing
    answers: Sequence[Practised]
    hold_ups: Sequence[str]
    # None unless every answer has a score.
    total: Decimal | None = None
    chart: Chart | None = None

    @property
    def is_waiting(self) -> bool:
        return any(answer.is_waiting for answer in self.answers)


def feedback(attempt: Attempt) -> Practice:
    standing = Standing.of(attempt.learner, attempt.assessment)
    asked = attempt.responses.filter(question__is_dropped=False).select_related("question")
    paper = papers.get_latest_paper(attempt)
    responses = sorted(
        asked.prefetch_related("question__pictures"), key=lambda response: paper.get_item(response.question).number
    )
    marks: dict[int, Mark | None] = {}
    shown: dict[int, SafeString] = {}
    hold_ups = []
    for kind, own in responses_by_kind(responses):
        given = kind.provisional_marks(attempt, own)
        for pk, mark in given.items():
            if mark:
                # A kind tells marks apart by their ids, and these have none of their own.
                mark.pk = pk
        shown |= kind.feedback(list(filter(None, given.values())), reveal=standing.sees_key)
        marks |= given
        if len(given) < len(own) and (reason := kind.hold_up(attempt.assessment)):
            hold_ups.append(reason)
    answers = [
        Practised(each, paper.get_item(each.question), each.pk not in marks, marks.get(each.pk), shown.get(each.pk))
        for each in responses
    ]
    scored = [answer.mark for answer in answers if answer.mark]
    if not scored or len(scored) < len(answers):
        return Practice(standing, answers, hold_ups)
    result = Results(attempt.assessment).of_marks(scored)
    return Practice(standing, answers, hold_ups, result.total, chart_of(result.areas, scored, paper))
