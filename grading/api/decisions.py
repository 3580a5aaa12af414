"""A tutor's decisions on open answers. They are recorded in the name of the token's owner."""

from dataclasses import replace

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from grading import rubrics
from grading.api.serializers import DecisionSerializer
from grading.auditing import audit
from grading.forms.review import DecisionForm
from grading.review import decisions
from tutormark.api.checking import accepted, as_typed, valid
from tutormark.api.serializers.attempts import FullAnswerSerializer
from tutormark.courses import access, models
from tutormark.courses.marks import Stale
from tutormark.courses.refusal import Refused


class Deciding(GenericAPIView):
    @extend_schema(request=DecisionSerializer, responses=FullAnswerSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Decide an open answer. For tutors. The same decision again changes nothing."""
        response = _open_answer(request, pk)
        given = valid(DecisionSerializer(data=request.data))
        decision = accepted(DecisionForm(as_typed(given))).decision
        rubric = rubrics.rubric_of(response.question)
        strays = decision.present - rubric.weights.keys()
        if strays and given["rubric"] == rubric.pk:
            raise ValidationError({"present": f"This rubric has no concept with the id {min(strays)}."})
        suggested = {concept: prediction.present for concept, prediction in audit.shown(response, rubric).items()}
        seen = {"rubric_id": given["rubric"], "seen_mark_id": given.get("seen_mark")}
        try:
            decisions.decide(response, replace(decision, suggested=suggested), request.user, **seen)
        except decisions.RubricChanged:
            raise Refused("That is not the rubric in force. Read the answer again, and check its concepts.") from None
        return Response(FullAnswerSerializer(_open_answer(request, pk)).data)


class Undoing(GenericAPIView):
    @extend_schema(request=None, responses=FullAnswerSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Take back your own decision on an open answer. It brings back the mark that was there before."""
        mark = get_object_or_404(models.Mark, pk=pk, by=request.user, act=models.Mark.Act.DECIDED)
        _open_answer(request, mark.response_id)
        try:
            decisions.undo(mark, request.user)
        except Stale:
            raise Refused("That mark has since been replaced, so nothing was undone.") from None
        return Response(FullAnswerSerializer(_open_answer(request, mark.response_id)).data)


def _open_answer(request: Request, pk: int) -> models.Response:
    response = access.response_for_user(request.user, pk)
    if response.question.kind != rubrics.KIND:
        raise Http404("That is not an open answer.")
    return response
