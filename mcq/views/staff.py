"""What the pages that experts share with tutors have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.shortcuts import get_object_or_404

from mcq import keys
from mcq.models import KeyVersion
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.confirmation import Confirmation
from tutormark.courses.models import Question
from tutormark.courses.revising import Effect, revise


@dataclass(frozen=True)
class Visit:
    """A tutor or an expert at one choice question. An expert is shown no learner's name."""

    request: SignedInRequest
    question: Question
    version: KeyVersion
    is_tutor: bool

    @classmethod
    def to(cls, request: SignedInRequest, pk: int) -> "Visit":
        question = get_object_or_404(Question.objects.select_related("assessment__course"), pk=pk, kind=keys.KIND)
        member = access.membership_for_user(request.user, question.assessment.course_id, access.STAFF)
        return cls(request, question, keys.version_of(question), member.is_tutor)

    @property
    def context(self) -> dict[str, Any]:
        assessment = self.question.assessment
        place = {"course": assessment.course, "assessment": assessment, "question": self.question}
        return place | {"version": self.version, "key": self.version.key, "is_tutor": self.is_tutor}

    def revise(self, edit: Callable[[], object]) -> Effect | None:
        effect = revise(self.question.assessment, edit, self.request.user, Confirmation.from_request(self.request))
        return replace(effect, examples=[]) if effect and not self.is_tutor else effect
