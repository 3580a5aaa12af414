from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from tutormark.api.checking import accepted, as_typed, valid
from tutormark.api.serializers.courses import CourseSerializer, MemberSerializer
from tutormark.api.versions import IF_MATCH, VersionedView
from tutormark.courses import access, people
from tutormark.courses.forms.courses import CourseForm
from tutormark.courses.models import Course, Membership


class Courses(ListAPIView):
    """List your courses."""

    serializer_class = CourseSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return access.memberships_of(self.request.user).prefetch_related("course__areas").order_by("course")

    @extend_schema(responses={201: CourseSerializer})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Create a course. It takes an administrator or a tutor, who becomes its tutor."""
        if not access.can_create_course(request.user):
            raise PermissionDenied
        course = _save(Course(), valid(CourseSerializer(data=request.data)))
        return Response(CourseSerializer(people.appoint_first_tutor(course, request.user)).data, status=201)


class OneCourse(VersionedView):
    serializer_class = CourseSerializer

    def serialize_object(self) -> Any:
        return CourseSerializer(access.membership_for_user(self.request.user, self.kwargs["pk"])).data

    def get(self, request: Request, pk: int) -> Response:
        """Read a course."""
        return self.build_response()

    @extend_schema(parameters=[IF_MATCH])
    def patch(self, request: Request, pk: int) -> Response:
        """Rename a course or add areas. For tutors."""
        course = access.course_for_user(request.user, pk)
        given = valid(CourseSerializer(data=request.data, partial=True))
        with self.begin_edit(course):
            course.refresh_from_db()
            _save(course, given)
            return self.build_response()


def _save(course: Course, given: dict[str, Any]) -> Course:
    stored = {field.name: field.value() for field in CourseForm(instance=course)}
    changes = given.get("course", {}) | {"new_areas": "\n".join(given.get("new_areas", []))}
    return accepted(CourseForm(as_typed(stored | changes), instance=course)).save()


class Members(ListAPIView):
    """List a course's people. For tutors."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        members = access.course_for_user(self.request.user, self.kwargs["pk"]).members
        return members.filter(is_removed=False, is_anonymous=False).order_by("pk")
