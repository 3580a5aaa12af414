from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api.checking import accepted, as_typed, valid
from tutormark.api.serializers import regrades as serializers
from tutormark.courses import access, regrades
from tutormark.courses.forms.regrades import ReplyForm
from tutormark.courses.models import Regrade
from tutormark.courses.refusal import Refused


@extend_schema(parameters=[serializers.RegradeFilterSerializer])
class Regrades(ListAPIView):
    """List an assessment's regrade requests, oldest first. For tutors."""

    serializer_class = serializers.RegradeSerializer

    def get_queryset(self) -> QuerySet[Regrade]:
        listed = serializers.REGRADES.filter(
            assessment=access.assessment_for_user(self.request.user, self.kwargs["pk"])
        )
        state = valid(serializers.RegradeFilterSerializer(data=self.request.query_params)).get("state")
        return listed.filter(reply__isnull=state == "waiting") if state else listed


class OneRegrade(GenericAPIView):
    serializer_class = serializers.FullRegradeSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Read a regrade request, with the concepts that a reply can tick. For tutors."""
        return Response(self.serializer_class(_regrade(request, pk)).data)


class Replying(GenericAPIView):
    @extend_schema(request=serializers.NewReplySerializer, responses=serializers.FullRegradeSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Reply to a regrade request. For tutors. A changed mark is released, and the learner is told."""
        regrade = _regrade(request, pk)
        given = valid(serializers.NewReplySerializer(data=request.data))
        form = accepted(ReplyForm.about(regrade.mark.response, as_typed(given)))
        if given.get("present") and "present" not in form.fields:
            raise ValidationError({"present": "This answer has no concepts to tick."})
        # On the page no tick means no concept, but a program that names none means to keep them.
        if "present" not in given:
            form.cleaned_data["present"] = None
        try:
            regrades.reply(regrade, by=request.user, **form.cleaned_data)
        except Refused:
            if not regrades.has_replied(regrade, form.cleaned_data["text"], request.user):
                raise
        return Response(serializers.FullRegradeSerializer(_regrade(request, pk)).data)


def _regrade(request: Request, pk: int) -> Regrade:
    regrade = get_object_or_404(serializers.REGRADES, pk=pk)
    access.assessment_for_user(request.user, regrade.assessment_id)
    return regrade
