from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from django.db import models

from tutormark.accounts.models import User
from tutormark.courses.bank_questions import Answer
from tutormark.courses.models import AppendOnly, Question
from tutormark.courses.totals import figure

KIND = "short"
MAX_RESPONSE_LENGTH = 1000


class AnswerList(AppendOnly):
    """What a question accepted from one moment on. Its latest is in force."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="answer_lists")
    # The fields of each `Answer`, with its share as a string.
    rows = models.JSONField()
    # False for a list saved by version 0.1.0, whose marks may have been given by literal matching.
    is_normalized = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Answer list {self.pk}"

    @classmethod
    def of(cls, question: Question, accepted: Iterable[Answer], by: User) -> "AnswerList":
        """Unsaved."""
        rows = [vars(answer) | {"share": figure(answer.share)} for answer in accepted]
        return cls(question=question, by=by, rows=rows, is_normalized=True)

    @cached_property
    def accepted(self) -> tuple[Answer, ...]:
        return tuple(Answer(**row | {"share": Decimal(row["share"])}) for row in self.rows)


def in_force(question_ids: Iterable[int]) -> dict[int, AnswerList]:
    """By the question's id."""
    lists = AnswerList.objects.filter(question__in=set(question_ids))
    latest = lists.values("question").annotate(latest=models.Max("pk")).values("latest")
    return {each.question_id: each for each in AnswerList.objects.filter(pk__in=latest)}
