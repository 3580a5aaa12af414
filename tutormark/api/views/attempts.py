from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api import submitting
from tutormark.api.checking import valid
from tutormark.api.serializers import attempts as serializers
from tutormark.courses import access
from tutormark.courses.models import Attempt

ALLOWS_ERASED = OpenApiParameter("confirmed", bool, description="Store the test even if its learner was erased.")


@extend_schema_view(get=extend_schema(parameters=[serializers.AttemptFilterSerializer]))
class Attempts(ListAPIView):
    """List an assessment's submitted attempts. For tutors."""

    serializer_class = serializers.AttemptSerializer

    def get_queryset(self) -> QuerySet[Attempt]:
        attempts = access.assessment_for_user(self.request.user, self.kwargs["pk"]).attempts
        wanted = valid(serializers.AttemptFilterSerializer(data=self.request.query_params))
        return attempts.exclude(state__in=Attempt.PRIVATE).filter(**wanted).select_related("learner", "submission")

    @extend_schema(
        parameters=[ALLOWS_ERASED],
        request=serializers.FinishedTestSerializer,
        responses={202: serializers.AttemptSerializer},
    )
    def post(self, request: Request, pk: int) -> Response:
        """Post a finished test. For tutors. The message `attempt.premarked` follows, with its suggestions."""
        assessment = access.assessment_for_user(request.user, pk)
        given = valid(serializers.FinishedTestSerializer(data=request.data))
        allows_erased = request.query_params.get(ALLOWS_ERASED.name) == "true"
        attempt = submitting.submit(
            assessment, given["code"], given.get("learner"), given["answers"], allows_erased=allows_erased
        ).attempt
        location = reverse("api:attempt", args=[attempt.pk])
        return Response(serializers.AttemptSerializer(attempt).data, status=202, headers={"Location": location})


class OneAttempt(GenericAPIView):
    serializer_class = serializers.AttemptWithAnswersSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Read an attempt with its answers, suggestions and marks. For tutors."""
        return Response(self.serializer_class(access.attempt_for_user(request.user, pk)).data)
