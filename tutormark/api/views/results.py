from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.accounts.models import User
from tutormark.api.serializers.results import RELEASES, ReleasedCountSerializer, ResultSerializer
from tutormark.courses import access, release
from tutormark.courses.models import Attempt, Release


class Releasing(GenericAPIView):
    @extend_schema(request=None, responses=ReleasedCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Release each attempt whose every answer is decided. For tutors. Each sends `result.released`."""
        return Response({"released": release.release(access.assessment_for_user(request.user, pk), request.user)})


class Results(ListAPIView):
    """List an assessment's released results. A tutor finds them all, and a learner their own."""

    serializer_class = ResultSerializer

    def get_queryset(self) -> QuerySet:
        return _standing(self.request.user, self.kwargs["pk"])

    def paginate_queryset(self, queryset: QuerySet) -> list[Release]:
        """By ids, so that the rows before a late page are not joined and sorted."""
        return list(RELEASES.filter(pk__in=super().paginate_queryset(queryset)))


class OneResult(GenericAPIView):
    serializer_class = ResultSerializer

    def get(self, request: Request, pk: int) -> Response:
        """Read an attempt's released result. For tutors and its learner. It is 404 until it is released."""
        standing = _standing(request.user, get_object_or_404(Attempt, pk=pk).assessment_id)
        if (release := RELEASES.filter(pk__in=standing.filter(pk=pk)).first()) is None:
            raise Http404("This attempt has no released result.")
        return Response(ResultSerializer(release).data)


def _standing(user: User, assessment_id: int) -> QuerySet:
    """The id of each attempt's release."""
    assessment, member = access.assessment_and_member(user, assessment_id, access.TUTORS + access.LEARNERS)
    attempts = assessment.attempts.all() if member.is_tutor else assessment.attempts.filter(learner=member)
    return attempts.exclude(release=None).order_by("pk").values_list("release", flat=True)
