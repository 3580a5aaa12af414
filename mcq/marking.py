"""Giving answers the marks that their keys say. A class gives few different answers, and each is scored once."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from mcq import keys
from mcq.engine.keys import Key, Score
from mcq.models import KeyVersion, Proposal
from tutormark.accounts.models import User
from tutormark.courses import bulk, locking, marks
from tutormark.courses.models import Mark, Question, Response
from tutormark.courses.totals import ratio


def mark_new(responses: QuerySet[Response], versions: Mapping[int, KeyVersion]) -> None:
    """In the name of whoever saved each key. `versions` is by the question's id."""

    @cache
    def stencil_for(question: int, earned: Score) -> bulk.Stencil:
        return _stencil(versions[question], earned, Mark.Act.DECIDED, versions[question].by_id)

    @cache
    def stencil(question: int, ticked: str) -> bulk.Stencil:
        return stencil_for(question, keys.score(versions[question], ticked))

    rows = list(responses.order_by("pk").values_list("pk", "question", "text"))
    marks.record_alike(responses, ((stencil(question, ticked), pk, None) for pk, question, ticked in rows))


@transaction.atomic
def save_key(question: Question, key: Key, by: User, proposal: Proposal | None = None) -> None:
    """Put a key in force, and mark again each answer that now earns something else. A tutor's own score stays."""
    locking.lock(question.assessment_id)
    old = keys.in_force([question.pk]).get(question.pk)
    if old is None or (old.key, old.proposal) != (key, proposal):
        keys.new_version(question, key, by, proposal).save()
    version = keys.version_of(question)
    score = cache(lambda ticked: keys.score(version, ticked))
    stencil = cache(lambda ticked: _stencil(version, score(ticked), Mark.Act.RESCORED, by.pk))
    decided = question.responses.filter(state=Response.State.DECIDED, mark__override_reason="")
    rows = decided.values_list("pk", "text", "mark", "mark__earned", "mark__out_of", "mark__areas")
    changed = [
        (stencil(ticked), pk, mark)
        for pk, ticked, mark, earned, out_of, areas in rows
        if (ratio(earned, out_of), areas) != (score(ticked).overall, _areas(score(ticked)))
    ]
    marks.record_alike(decided, changed)


def _areas(earned: Score) -> dict[str, str] | None:
    return {area: str(share) for area, share in earned.areas} or None


def provisional_mark(version: KeyVersion, response: Response) -> Mark:
    return _mark(version, keys.score(version, response.text), response=response)


def _stencil(version: KeyVersion, earned: Score, act: Mark.Act, by_id: int) -> bulk.Stencil:
    return marks.stencil(_mark(version, earned, act=act, by_id=by_id))


def _mark(version: KeyVersion, earned: Score, **fields: object) -> Mark:
    share, out_of = map(Decimal, earned.overall.as_integer_ratio())
    return Mark(earned=share, out_of=out_of, areas=_areas(earned), details={"key": version.pk}, **fields)
