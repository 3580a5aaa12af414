"""Every object is fetched through the user who asks. An outsider gets 404, and a member in the wrong role 403."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from tutormark.accounts.models import User
from tutormark.courses.models import Assessment, Attempt, Course, Membership, Picture, Question, Response, Role

TUTORS = (Role.TUTOR,)
STAFF = (Role.TUTOR, Role.EXPERT)
LEARNERS = (Role.LEARNER,)
EVERYONE = tuple(Role)


def memberships_of(user: User) -> QuerySet[Membership]:
    return user.memberships.filter(is_removed=False).select_related("course").order_by("course__title")


def taught_by(user: User) -> QuerySet[Course]:
    return Course.objects.filter(members__user=user, members__role=Role.TUTOR, members__is_removed=False)


def can_create_course(user: User) -> bool:
    return user.is_superuser or taught_by(user).exists()


def membership_for_user(user: User, course_id: int, roles: tuple[Role, ...] = EVERYONE) -> Membership:
    members = Membership.objects.select_related("course")
    member = get_object_or_404(members, user=user, course__pk=course_id, is_removed=False)
    if member.role not in roles:
        raise PermissionDenied
    return member


def course_for_user(user: User, pk: int, roles: tuple[Role, ...] = TUTORS) -> Course:
    return membership_for_user(user, pk, roles).course


def assessment_for_user(user: User, pk: int, roles: tuple[Role, ...] = TUTORS) -> Assessment:
    return assessment_and_member(user, pk, roles)[0]


def assessment_and_member(user: User, pk: int, roles: tuple[Role, ...] = EVERYONE) -> tuple[Assessment, Membership]:
    assessment = get_object_or_404(Assessment, pk=pk)
    member = membership_for_user(user, assessment.course_id, roles)
    assessment.course = member.course
    return assessment, member


def question_for_user(user: User, pk: int, roles: tuple[Role, ...] = TUTORS) -> Question:
    question = get_object_or_404(Question.objects.select_related("assessment"), pk=pk)
    question.assessment.course = course_for_user(user, question.assessment.course_id, roles)
    return question


def response_for_user(user: User, pk: int) -> Response:
    """For tutors, who see no drafts."""
    submitted = Response.objects.exclude(state=Response.State.DRAFT)
    response = get_object_or_404(submitted.select_related("question__assessment", "attempt__learner", "mark"), pk=pk)
    assessment = response.question.assessment
    assessment.course = course_for_user(user, assessment.course_id)
    return response


def attempt_for_user(user: User, pk: int) -> Attempt:
    """For tutors, who see no drafts."""
    submitted = Attempt.objects.exclude(state__in=Attempt.PRIVATE)
    attempt = get_object_or_404(submitted.select_related("assessment", "learner", "release"), pk=pk)
    attempt.assessment.course = course_for_user(user, attempt.assessment.course_id)
    return attempt


def own_attempt(user: User, pk: int, related: Sequence[str] = ("assessment__course", "learner")) -> Attempt:
    attempts = Attempt.objects.select_related(*related)
    return get_object_or_404(attempts, pk=pk, learner__user=user, learner__is_removed=False)


def picture_for_user(user: User, token: str) -> Picture:
    """For the course's staff, and for a learner who has begun the assessment."""
    picture = get_object_or_404(Picture.objects.defer(None).select_related("question__assessment"), token=token)
    assessment = picture.question.assessment
    member = membership_for_user(user, assessment.course_id)
    if member.role == Role.LEARNER and not member.attempts.filter(assessment=assessment).exists():
        raise Http404
    return picture
