"""Giving short answers the marks that their lists say."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from shortanswer.matching import first_match
from shortanswer.models import AnswerList, in_force
from tutormark.accounts.models import User
from tutormark.courses import bulk, marks
from tutormark.courses.bank_questions import Answer
from tutormark.courses.models import Mark, Question, Response
from tutormark.courses.totals import ratio

HUNDRED = Decimal(100)


def percent_for(listed: AnswerList, typed: str) -> Decimal:
    match = first_match(listed.accepted, typed)
    return match.percent if match else Decimal(0)


def mark_new(responses: QuerySet[Response]) -> None:
    """In the name of whoever saved each list."""
    rows = list(responses.order_by("pk").values_list("pk", "question", "text"))
    lists = in_force(question for _, question, _ in rows)

    @cache
    def stencil(question: int, percent: Decimal) -> bulk.Stencil:
        return _stencil(lists[question], percent, Mark.Act.DECIDED, lists[question].by_id)

    given = [(stencil(question, percent_for(lists[question], text)), pk, None) for pk, question, text in rows]
    marks.record_alike(responses, given)


@transaction.atomic
def save_list(question: Question, accepted: Sequence[Answer], by: User) -> None:
    """Put it in force, and mark again each answer that now earns something else. A tutor's own score stays."""
    old = in_force([question.pk]).get(question.pk)
    if old and old.is_normalized and old.accepted == tuple(accepted):
        return
    listed = AnswerList.of(question, accepted, by)
    listed.save()
    stencil = cache(lambda percent: _stencil(listed, percent, Mark.Act.RESCORED, by.pk))
    decided = question.responses.filter(state=Response.State.DECIDED, mark__override_reason="")
    changed = [
        (stencil(percent), pk, mark)
        for pk, text, mark, earned, out_of in decided.values_list("pk", "text", "mark", "mark__earned", "mark__out_of")
        if ratio(percent := percent_for(listed, text), HUNDRED) != ratio(earned, out_of)
    ]
    marks.record_alike(decided, changed)


def agrees(listed: AnswerList, mark: Mark) -> bool:
    """Whether this list would give that mark."""
    return mark.score == ratio(percent_for(listed, mark.response.text), HUNDRED)


def provisional_mark(listed: AnswerList, response: Response) -> Mark:
    return _mark(listed, percent_for(listed, response.text), response=response)


def _stencil(listed: AnswerList, percent: Decimal, act: Mark.Act, by_id: int) -> bulk.Stencil:
    return marks.stencil(_mark(listed, percent, act=act, by_id=by_id))


def _mark(listed: AnswerList, percent: Decimal, **fields: object) -> Mark:
    return Mark(earned=percent, out_of=HUNDRED, details={"list": listed.pk}, **fields)
