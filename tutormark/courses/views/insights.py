from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access
from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Attempt, Membership
from tutormark.courses.reports import insights
from tutormark.courses.reports.trends import trends
from tutormark.courses.views.results import chosen_assessment


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    """Unless the tutor chooses, of the latest assessment that has a released result, or else of the latest."""
    course = access.course_for_user(request.user, pk)
    released = Attempt.objects.filter(assessment=OuterRef("pk"), state=Attempt.State.RELEASED)
    every = course.graded_assessments
    assessment = chosen_assessment(request, course) or every.order_by(Exists(released), "pk").last()
    context: dict[str, object] = {"course": course, "every": every, "assessment": assessment}
    if assessment:
        kinds = [kind for kind, _ in by_kind(assessment.counted_questions)]
        distribution = insights.distribution(assessment)
        context |= {
            "distribution": distribution,
            "areas": distribution and insights.areas(assessment, distribution.learners),
            "fewest": insights.FEWEST_LEARNERS,
            "concepts": insights.concepts(assessment) if any(kind.has_concepts for kind in kinds) else None,
            "links": [link for kind in kinds for link in kind.assessment_links(assessment)],
        }
    return render(request, "courses/insights.html", context)


def learner_trends(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    return _trends_page(request, get_object_or_404(course.members, pk=member_pk), is_own=False)


def own_trends(request: SignedInRequest, pk: int) -> HttpResponse:
    return _trends_page(request, access.membership_for_user(request.user, pk, access.LEARNERS), is_own=True)


def _trends_page(request: SignedInRequest, learner: Membership, *, is_own: bool) -> HttpResponse:
    context = {"course": learner.course, "learner": learner, "trends": trends(learner), "is_own": is_own}
    return render(request, "courses/trends.html", context)
