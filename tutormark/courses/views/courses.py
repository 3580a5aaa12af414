from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, authoring, people, regrades
from tutormark.courses.answering import standings
from tutormark.courses.forms.courses import CourseForm
from tutormark.courses.models import Course, Role
from tutormark.courses.reports.progress import attempts_by_state, progress_by_assessment
from tutormark.courses.reports.todos import todos
from tutormark.courses.views.refusals import showing_refusal
from tutormark.versioning import begin_edit


def home(request: SignedInRequest) -> HttpResponse:
    memberships = access.memberships_of(request.user)
    members = [member for member in memberships if not member.course.is_archived]
    courses = {member.course_id: member.course for member in members}
    context = {
        "members": members,
        "archived_courses": [member.course for member in memberships if member.course.is_archived],
        "todos": [(todo, courses[todo.course_id]) for todo in todos(members)],
        "can_create": access.can_create_course(request.user),
    }
    return render(request, "courses/home.html", context)


def create(request: SignedInRequest) -> HttpResponse:
    if not access.can_create_course(request.user):
        raise PermissionDenied
    form = CourseForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            return redirect(people.appoint_first_tutor(form.save(), request.user).course)
    return render(request, "courses/course_new.html", {"form": form})


def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    with begin_edit(request, course, lambda data: [CourseForm(data, instance=Course.objects.get(pk=pk))]) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            form.save()
            messages.success(request, _("The settings are saved."))
            return redirect(course)
    context = {"edit": edit, "form": form, "course": course}
    return render(request, "courses/course_settings.html", context, status=edit.status_code)


@require_POST
def set_archived(request: SignedInRequest, pk: int, is_archived: bool) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    with showing_refusal(request):
        authoring.set_archived(course, is_archived)
        messages.success(request, _("The course is archived.") if is_archived else _("The course is restored."))
    return redirect("course-edit", pk)


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    member = access.membership_for_user(request.user, pk)
    if member.role == Role.LEARNER:
        own = standings([member])
        shown = {
            "course": member.course,
            "member": member,
            "standings": own,
            "has_results": any(each.best for each in own),
        }
        return render(request, "courses/course_for_learner.html", shown)
    assessments = list(member.course.assessments.all())
    progress, attempts = progress_by_assessment(assessments), attempts_by_state(assessments)
    asked = regrades.waiting_by_assessment(assessments)
    context = {
        "course": member.course,
        "member": member,
        "is_tutor": member.is_tutor,
        "assessments": [(each, progress[each.pk], attempts[each.pk], asked[each.pk]) for each in assessments],
    }
    return render(request, "courses/course_for_staff.html", context)
