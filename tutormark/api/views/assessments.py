from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api.checking import accepted, as_typed, valid
from tutormark.api.revising import CONFIRMATION, CONFIRMED, revise_or_refuse
from tutormark.api.serializers.attempts import AttemptSerializer
from tutormark.api.serializers.courses import AssessmentSerializer, CollectedCountSerializer
from tutormark.api.versions import IF_MATCH, VersionedView
from tutormark.courses import access, answering, authoring
from tutormark.courses.forms.assessments import AssessmentForm
from tutormark.courses.models import Assessment, Attempt, Membership, Role


class Assessments(ListAPIView):
    """List a course's assessments. A learner finds those that are open or that they have attempted."""

    serializer_class = AssessmentSerializer

    def get_queryset(self) -> QuerySet[Assessment]:
        return _seen_by(access.membership_for_user(self.request.user, self.kwargs["pk"]))

    @extend_schema(responses={201: AssessmentSerializer})
    @transaction.atomic
    def post(self, request: Request, pk: int) -> Response:
        """Create an assessment. For tutors."""
        assessment = Assessment(course=access.course_for_user(request.user, pk))
        # The form chooses the number of attempts if the request doesn't.
        _save(assessment, {"attempts_allowed": None} | valid(AssessmentSerializer(data=request.data)))
        return Response(AssessmentSerializer(assessment).data, status=201)


class OneAssessment(VersionedView):
    serializer_class = AssessmentSerializer

    def serialize_object(self) -> Any:
        assessment, member = access.assessment_and_member(self.request.user, self.kwargs["pk"])
        return AssessmentSerializer(get_object_or_404(_seen_by(member), pk=assessment.pk)).data

    def get(self, request: Request, pk: int) -> Response:
        """Read an assessment."""
        return self.build_response()

    @extend_schema(parameters=[CONFIRMED, CONFIRMATION, IF_MATCH])
    def patch(self, request: Request, pk: int) -> Response:
        """Change, open or close an assessment. For tutors. Closing keeps the drafts that are in progress."""
        assessment = access.assessment_for_user(request.user, pk)
        given = valid(AssessmentSerializer(data=request.data, partial=True))
        with self.begin_edit(assessment):
            assessment.refresh_from_db()
            revise_or_refuse(request, assessment, lambda: _save(assessment, given))
            return self.build_response()

    def delete(self, request: Request, pk: int) -> Response:
        """Delete an assessment. For tutors, and only while it holds nobody's work."""
        authoring.delete_assessment(access.assessment_for_user(request.user, pk))
        return Response(status=204)


class DraftListView(ListAPIView):
    """List the attempts that are in progress, without their answers. For tutors."""

    serializer_class = AttemptSerializer

    def get_queryset(self) -> QuerySet[Attempt]:
        drafts = answering.get_drafts_in_progress(access.assessment_for_user(self.request.user, self.kwargs["pk"]))
        return drafts.select_related("learner", "submission")


class DraftCollectionView(GenericAPIView):
    @extend_schema(request=None, responses=CollectedCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Submit the drafts of a closed assessment, as they were last saved. For tutors."""
        assessment = access.assessment_for_user(request.user, pk)
        return Response({"collected": answering.collect_drafts(assessment, request.user)})


def _seen_by(member: Membership) -> QuerySet[Assessment]:
    if member.role == Role.LEARNER:
        return member.course.assessments.filter(Q(is_open=True) | Q(pk__in=member.attempts.values("assessment")))
    return member.course.assessments.all()


def _save(assessment: Assessment, given: dict[str, Any]) -> None:
    accepted(AssessmentForm(as_typed(model_to_dict(assessment) | given), instance=assessment)).save()
    if "is_open" in given:
        authoring.set_open(assessment, given["is_open"])
