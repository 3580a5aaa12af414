"""The pages on which a tutor corrects, merges and splits learners. Each POST previews, and a second one applies."""

from collections import defaultdict

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses import access, learner_editing
from tutormark.courses.directory import find_namesakes, search_members
from tutormark.courses.forms.learners import CorrectionForm, SplitForm
from tutormark.courses.models import Membership, Role
from tutormark.courses.refusal import Refused
from tutormark.courses.reports import learner_changes
from tutormark.courses.reports.learner_changes import ChangePreview
from tutormark.courses.views.refusals import showing_refusal
from tutormark.versioning import begin_edit

MAX_SEARCH_RESULTS = 20


def correct_learner(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    member = _get_learner(request, pk, member_pk)

    def build_forms(data: QueryDict | None) -> tuple[CorrectionForm]:
        return (CorrectionForm(_get_learner(request, pk, member_pk), data),)

    preview = None
    with begin_edit(request, member.course, build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            person, alias_ids = form.get_person(), form.cleaned_data.get("removed_aliases", [])
            try:
                learner_editing.lock_learners(member.course, [member])
                learner_editing.check_identifiers_free(member.course, person, member)
                preview = learner_changes.preview_correction(member, person, alias_ids)
                if _is_confirmed(request, preview):
                    learner_editing.correct_learner(member, person, alias_ids)
                    messages.success(request, _("The details of %(name)s are saved.") % {"name": member})
                    return redirect("learner", pk, member_pk)
            except Refused as refusal:
                form.add_error(None, str(refusal))
    attempts = learner_editing.get_submitted_attempts(member)
    response = _render_page(
        request, "courses/learner.html", member, edit=edit, form=form, preview=preview, attempts=attempts
    )
    response.status_code = edit.status_code
    return response


def choose_merge(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    member, query = _get_learner(request, pk, member_pk), request.GET.get("q", "").strip()
    learners = member.course.members.filter(role=Role.LEARNER).exclude(pk=member_pk).select_related("user")
    found = search_members(learners, query) if query else learners.filter(pk__in=find_namesakes(member))
    return _render_page(
        request,
        "courses/learner_merge_choice.html",
        member,
        query=query,
        found=found.order_by("pk")[:MAX_SEARCH_RESULTS],
    )


def merge_learners(request: SignedInRequest, pk: int, member_pk: int, other_pk: int) -> HttpResponse:
    member, other = _get_learner(request, pk, member_pk), _get_learner(request, pk, other_pk)
    with showing_refusal(request):
        if request.method == "POST":
            with transaction.atomic():
                learner_editing.lock_learners(member.course, [member, other])
                if _is_confirmed(
                    request, learner_changes.preview_merge(*learner_editing.order_for_merge(member, other))
                ):
                    kept = learner_editing.merge_learners(member, other)
                    messages.success(request, _("They are now one learner, %(name)s.") % {"name": kept})
                    return redirect("learner", pk, kept.pk)
        preview = learner_changes.preview_merge(*learner_editing.order_for_merge(member, other))
        return _render_page(request, "courses/learner_merge.html", member, pair=[member, other], preview=preview)
    return redirect("learner-merge-choice", pk, member_pk)


def split_learner(request: SignedInRequest, pk: int, member_pk: int) -> HttpResponse:
    member = _get_learner(request, pk, member_pk)
    form, preview = SplitForm(member, request.POST or None), None
    if form.is_valid():
        person, attempts, records = form.get_person(), form.get_moved_attempts(), form.get_moved_records()
        record_ids = defaultdict(list)
        for kind_key, record_id, _label in records:
            record_ids[kind_key].append(record_id)
        try:
            with transaction.atomic():
                learner_editing.lock_learners(member.course, [member])
                remaining = learner_editing.get_remaining_details(member, person)
                labels = [label for _kind_key, _record_id, label in records]
                preview = learner_changes.preview_split(member, remaining, person, attempts, labels)
                if _is_confirmed(request, preview):
                    target = learner_editing.split_learner(member, person, [one.pk for one in attempts], record_ids)
                    messages.success(request, _("%(name)s is now a learner of their own.") % {"name": target})
                    return redirect("learner", pk, target.pk)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    attempts = list(form.attempts.values())
    return _render_page(request, "courses/learner_split.html", member, form=form, preview=preview, attempts=attempts)


def _get_learner(request: SignedInRequest, course_id: int, member_id: int) -> Membership:
    return get_object_or_404(access.course_for_user(request.user, course_id).members, pk=member_id, role=Role.LEARNER)


def _is_confirmed(request: SignedInRequest, preview: ChangePreview) -> bool:
    """Return whether the request confirms exactly `preview`. If it confirms an earlier one, add a message."""
    digest = request.POST.get("confirmed")
    if digest not in (None, preview.digest):
        messages.warning(request, _("Something changed since the preview, so nothing was saved. Check it again."))
    return digest == preview.digest


def _render_page(request: SignedInRequest, template: str, member: Membership, **context: object) -> HttpResponse:
    return render(request, template, {"course": member.course, "learner": member, **context})
