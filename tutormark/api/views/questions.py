from typing import Any, cast

from django.db.models import QuerySet
from django.forms import BaseForm
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api.checking import accepted, as_typed, valid
from tutormark.api.parts import part_for, parts
from tutormark.api.revising import CONFIRMATION, CONFIRMED, revise_or_refuse
from tutormark.api.serializers.questions import QuestionSerializer
from tutormark.api.versions import IF_MATCH, VersionedView
from tutormark.courses import access, authoring
from tutormark.courses.forms.assessments import QuestionForm
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Question


class Questions(ListAPIView):
    """List an assessment's questions. For tutors and experts, since they come with their keys."""

    serializer_class = QuestionSerializer

    def get_queryset(self) -> QuerySet[Question]:
        assessment = access.assessment_for_user(self.request.user, self.kwargs["pk"], access.STAFF)
        return assessment.questions.prefetch_related("relevances")

    @extend_schema(parameters=[CONFIRMED], responses={201: QuestionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add a question. For tutors. Its kind is that of the one scoring field that you give."""
        assessment = access.assessment_for_user(request.user, pk)
        given = valid(QuestionSerializer(data=request.data))
        kinds = [kind for kind in parts() if kind in given]
        if len(kinds) != 1:
            raise ValidationError(f"Give exactly one of these fields: {', '.join(parts())}.")
        question = Question(assessment=assessment, kind=kinds[0])
        _save(request, question, given)
        return Response(QuestionSerializer(question).data, status=201)


class OneQuestion(VersionedView):
    serializer_class = QuestionSerializer

    def serialize_object(self) -> Any:
        return QuestionSerializer(access.question_for_user(self.request.user, self.kwargs["pk"], access.STAFF)).data

    def get(self, request: Request, pk: int) -> Response:
        """Read a question. For tutors and experts."""
        return self.build_response()

    @extend_schema(parameters=[CONFIRMED, CONFIRMATION, IF_MATCH])
    def patch(self, request: Request, pk: int) -> Response:
        """Change a question. For tutors. Each field that you give replaces the whole of that field."""
        with self.begin_edit(access.question_for_user(request.user, pk).assessment):
            question = access.question_for_user(request.user, pk)
            stored = QuestionSerializer(question).data
            given = valid(
                QuestionSerializer(data=stored | request.data if isinstance(request.data, dict) else request.data)
            )
            if others := [kind for kind in parts() if kind in given and kind != question.kind]:
                raise ValidationError({others[0]: "A question can't change its kind."})
            _save(request, question, given)
            return self.build_response()

    def delete(self, request: Request, pk: int) -> Response:
        """Delete a question. For tutors, and only while nobody has answered it."""
        authoring.delete_question(access.question_for_user(request.user, pk))
        return Response(status=204)


def _save(request: Request, question: Question, given: dict[str, Any]) -> None:
    levels = {f"area_{row['area_id']}": row["level"] for row in given.get("relevances", [])}
    shared = {name: given.get(name, getattr(question, name)) for name in QuestionForm.Meta.fields}
    form = accepted(QuestionForm(as_typed(shared | levels), instance=question))
    if not levels.keys() <= form.areas.keys():
        raise ValidationError({"areas": "One of these areas is not in the course."})
    editor = KINDS[question.kind].editor(question, as_typed(part_for(question.kind).form_data(given[question.kind])))
    if not editor.is_valid():
        raise ValidationError({question.kind: cast(BaseForm, editor).errors})

    def edit() -> None:
        authoring.save_question(question, form.relevance)
        editor.save(question, request.user)

    revise_or_refuse(request, question.assessment, edit)
