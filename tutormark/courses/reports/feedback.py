"""What a learner is shown of a released attempt. It is built from the release alone, never from later marks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from tutormark.courses import papers, regrades
from tutormark.courses.answering import Standing
from tutormark.courses.kinds import Kind, marks_by_kind
from tutormark.courses.models import Attempt, Mark, Paper, PaperItem, Regrade, Release, Response
from tutormark.courses.reports.charts import Chart
from tutormark.courses.totals import percent


@dataclass(frozen=True)
class Answer:
    mark: Mark
    item: PaperItem
    explanation: str
    shown: SafeString
    how_marked: str
    regrades: list[Regrade]
    why_no_regrade: str

    @property
    def response(self) -> Response:
        return self.mark.response


@dataclass(frozen=True)
class DroppedAnswer:
    """An answer that the release leaves out. Only its regrade requests are shown."""

    response: Response
    item: PaperItem
    regrades: list[Regrade]


@dataclass(frozen=True)
class Feedback:
    release: Release
    standing: Standing
    reveals_key: bool
    chart: Chart
    answers: list[Answer]
    dropped_answers: list[DroppedAnswer]

    @property
    def rows(self) -> list[Answer | DroppedAnswer]:
        rows: list[Answer | DroppedAnswer] = [*self.answers, *self.dropped_answers]
        return sorted(rows, key=lambda row: row.item.number)

    @property
    def replied(self) -> list[Answer | DroppedAnswer]:
        return [row for row in self.rows if any(not regrade.is_open for regrade in row.regrades)]

    @property
    def so_far(self) -> list[tuple[int, Release]]:
        """Each released attempt up to this one, by its number."""
        return [
            (number, attempt.release)
            for number, attempt in enumerate(self.standing.submitted, start=1)
            if attempt.release and attempt.pk <= self.release.attempt_id
        ]


def feedback(attempt: Attempt, release: Release) -> Feedback:
    standing = Standing.of(attempt.learner, attempt.assessment)
    reveal = standing.sees_key
    paper = papers.get_release_paper(release)
    released_marks = Mark.objects.filter(pk__in=release.mark_ids).select_related("response__question")
    marks = sorted(
        released_marks.prefetch_related("response__question__pictures"),
        key=lambda mark: paper.get_item(mark.response.question).number,
    )
    uncounted = attempt.responses.exclude(pk__in=[mark.response_id for mark in marks]).select_related("question")
    dropped_answers = [
        DroppedAnswer(response, item, list(regrades.with_replies().filter(mark__response=response)))
        for response in uncounted
        # An import can add answers to an uploaded attempt after its release.
        if (item := paper.get_item(response.question)).is_dropped or not attempt.is_uploaded
    ]
    answers = shown_answers(attempt, marks, paper, reveal=reveal)
    return Feedback(release, standing, reveal, chart_of(release.areas, marks, paper), answers, dropped_answers)


def shown_answers(attempt: Attempt, marks: Sequence[Mark], paper: Paper, *, reveal: bool) -> list[Answer]:
    shown: dict[int, SafeString] = {}
    how: dict[int, str] = {}
    for kind, own in marks_by_kind(marks):
        shown |= kind.feedback(own, reveal=reveal)
        how |= how_marked(kind, own)
    asked = defaultdict(list)
    for regrade in regrades.with_replies().filter(mark__response__attempt=attempt):
        asked[regrade.mark.response_id].append(regrade)
        if not regrade.is_open and regrade.reply.mark_id == regrade.mark_id and regrade.mark_id in how:
            how[regrade.mark_id] += " " + _("A tutor has since looked at the answer, and kept the mark.")
    return [
        Answer(
            mark,
            paper.get_item(mark.response.question),
            paper.get_explanation(mark.response.question_id),
            shown[mark.pk],
            how[mark.pk],
            earlier,
            regrades.why_not_ask(attempt, mark, earlier),
        )
        for mark in marks
        for earlier in [asked[mark.response_id]]
    ]


def how_marked(kind: Kind, marks: Sequence[Mark]) -> dict[int, str]:
    set_directly = {mark.pk: _("A tutor set this score directly.") for mark in marks if mark.override_reason}
    return kind.how_marked([mark for mark in marks if not mark.override_reason]) | set_directly


def chart_of(areas: list[list[str]], marks: list[Mark], paper: Paper) -> Chart:
    """Where no question has an area, the bars are the questions."""
    scores = [(name, Decimal(score)) for name, score in areas] or [
        (str(paper.get_item(mark.response.question)), percent(mark.score)) for mark in marks if mark.score is not None
    ]
    return Chart.of(scores, by_area=bool(areas))
