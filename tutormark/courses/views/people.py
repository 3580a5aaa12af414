from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.tasks import send_letters
from tutormark.courses import access, people
from tutormark.courses.directory import search_members
from tutormark.courses.forms.courses import InviteForm, RoleForm
from tutormark.courses.views.refusals import showing_refusal


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    form = InviteForm(request.POST or None)
    if form.is_valid():
        listed = form.cleaned_data["people"]
        sent = len(people.invite(course, listed, form.cleaned_data["role"]))
        said = ngettext("%(number)s invitation sent.", "%(number)s invitations sent.", sent) % {"number": sent}
        if known := len(listed) - sent:
            said += " " + _("%(number)s already in the course.") % {"number": known}
        messages.success(request, said)
        return redirect("people", pk)
    members, query = course.members.all(), request.GET.get("q", "").strip()
    # Removed learners, and rows that named nobody, are listed only by a search.
    members = search_members(members, query) if query else members.filter(is_removed=False, is_anonymous=False)
    # Only ids are sorted and paged, which is much faster than sorting whole rows in a large course.
    member_ids = members.order_by("-role", Lower("name"), "pk").values_list("pk", flat=True)
    page = Paginator(member_ids, 100).get_page(request.GET.get("page"))
    page_members = course.members.select_related("user").in_bulk(list(page))
    invitations = people.open_invitations().filter(course=course).order_by("email", "pk")
    context = {
        "course": course,
        "form": form,
        "query": query,
        "link_form": RoleForm(auto_id="link_%s"),
        "page": page,
        "members": [page_members[member_id] for member_id in page if member_id in page_members],
        "links": invitations.filter(email=""),
        "invited": Paginator(invitations.exclude(email=""), 50).get_page(request.GET.get("invited")),
        "mail_goes_to_files": settings.MAIL_GOES_TO_FILES,
        "mail_hold_up": send_letters.hold_up(),
    }
    return render(request, "courses/people.html", context)


@require_POST
def make_link(request: SignedInRequest, pk: int) -> HttpResponse:
    course = access.course_for_user(request.user, pk)
    form = RoleForm(request.POST)
    if form.is_valid():
        people.create_link(course, form.cleaned_data["role"])
    return redirect("people", pk)


@require_POST
def withdraw(request: SignedInRequest, pk: int, invitation_pk: int) -> HttpResponse:
    access.course_for_user(request.user, pk).invitations.filter(pk=invitation_pk).delete()
    return redirect("people", pk)


@require_POST
def remove(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    member = get_object_or_404(access.course_for_user(request.user, pk).members, pk=member_pk)
    with showing_refusal(request):
        people.remove(member)
        messages.success(request, _("%(name)s is removed from the course.") % {"name": member})
        if member.is_tutor and member.user_id:
            messages.info(request, _("The invitations that they could see are withdrawn. Learners' are sent anew."))
    return redirect("home") if member.is_removed and member.user == request.user else redirect("people", pk)
