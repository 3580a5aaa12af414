"""From the platform's login to the assessment, with the questions that a first visit raises."""

import secrets
from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt
from pylti1p3.deep_link import TDeepLinkData

from tutormark.accounts.forms import SignInForm
from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.passwords import hashes_password
from tutormark.accounts.views import sign_in
from tutormark.courses import access
from tutormark.courses.models import Assessment, Role
from tutormark.courses.refusal import Refused
from tutormark.lti import arrival, frames, handshake, picking
from tutormark.lti.addresses import origin
from tutormark.lti.claims import Launch
from tutormark.lti.forms import AssessmentChoice, CourseChoice
from tutormark.lti.models import Context, Identity, Platform, UsedNonce

NOT_READY = gettext_lazy("This activity isn't ready yet. A teacher of the course has to open it first.")
LOGIN_PARAMETERS = ("iss", "client_id", "login_hint", "lti_message_hint")


def explaining_refusals(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explain(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Refused as refusal:
            return render(request, "lti/refused.html", {"reason": refusal}, status=403)

    return explain


@login_not_required
@csrf_exempt
@explaining_refusals
def login(request: HttpRequest) -> HttpResponse:
    """Tries a cookie first. Moodle honours a login once, so a new tab has to be offered before it is spent."""
    given = request.POST or request.GET
    parameters = {name: given[name] for name in LOGIN_PARAMETERS if name in given}
    if "cookie_sent" not in request.GET:
        response = redirect(reverse("lti-login", query=parameters | {"cookie_sent": "1"}))
        frames.note_window(request, response)
        return response
    if frames.WINDOW_COOKIE not in request.COOKIES:
        context = {"address": reverse("lti-login", query=parameters), "is_framed": frames.is_framed(request)}
        return render(request, "lti/no_cookies.html", context)
    return handshake.begin(request)


@login_not_required
@csrf_exempt
@explaining_refusals
def launch(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        raise Refused(_("This address is for an LMS to open. Go to your course there, and open the activity."))
    if frames.cannot_sign_in(request):
        fields = {name: request.POST.get(name, "") for name in ("state", "id_token")}
        return render(request, "lti/forward.html", {"address": request.path, "fields": fields})
    launch = handshake.complete(request)
    identity = arrival.identity_of(launch)
    if not identity or identity.user != request.user:
        # The last person at a shared computer may have left only the LMS.
        logout(request)
    if not identity and arrival.may_have_account(launch):
        return _ask(request, "lti-account", launch)
    return _go_on(request, launch, identity or arrival.make_account(launch))


@hashes_password
@login_not_required
@explaining_refusals
def choose_account(request: HttpRequest, key: str) -> HttpResponse:
    launch = _waiting(request, "lti-account", key)
    form = SignInForm(request, request.POST if "password" in request.POST else None, initial={"username": launch.email})
    if form.is_valid() or "new" in request.POST:
        identity = arrival.adopt_account(launch, form.get_user()) if form.is_bound else arrival.make_account(launch)
        del request.session["lti-account"]
        return _go_on(request, launch, identity)
    context = {"form": form, "launch": launch, "platform": Platform.objects.get(pk=launch.platform_id)}
    return render(request, "lti/choose_account.html", context)


@explaining_refusals
def choose_course(request: SignedInRequest, key: str) -> HttpResponse:
    launch = _waiting(request, "lti-course", key)
    form = CourseChoice(request.user, launch.context_title, request.POST or None)
    if form.is_valid():
        arrival.connect(launch, request.user, form.chosen)
        del request.session["lti-course"]
        return _go_on(request, launch, Identity.objects.get(platform=launch.platform_id, user=request.user))
    return render(request, "lti/choose_course.html", {"form": form, "launch": launch})


@explaining_refusals
def choose_assessment(request: SignedInRequest, key: str) -> HttpResponse:
    launch = _waiting(request, "lti-assessment", key)
    context = arrival.context_of(launch)
    if context is None:
        raise Refused(handshake.EXPIRED)
    course = access.course_for_user(request.user, context.course_id)
    form = AssessmentChoice(course, request.POST or None, initial={"title": launch.link_title})
    if not form.is_valid():
        return render(request, "lti/choose_assessment.html", {"form": form, "lms_course": context})
    del request.session["lti-assessment"]
    # Two simultaneous sendings of the form both find the launch in their copy of the session.
    _nonce, is_first = UsedNonce.objects.get_or_create(value=key)
    if not is_first:
        raise Refused(handshake.EXPIRED)
    if launch.picking:
        return _return_choice(request, context, launch.picking, form.save())
    return redirect(arrival.attach(launch, context, form.save()))


def _go_on(request: HttpRequest, launch: Launch, identity: Identity) -> HttpResponse:
    """As far as the next question, which only a tutor can answer."""
    if not identity.user.is_active:
        raise Refused(_("Your account in tutormark is switched off."))
    if request.user != identity.user:
        sign_in(request, identity.user)
        request.session.set_expiry(0)
    request.session[frames.LAUNCHED] = True
    context = arrival.context_of(launch)
    if context:
        arrival.enrol(launch, identity, context)
        if not launch.picking and (assessment := arrival.assessment_of(launch, context)):
            return redirect(arrival.attach(launch, context, assessment))
    if launch.role != Role.TUTOR:
        raise Refused(_("Only a teacher of the course can choose an assessment.") if launch.picking else NOT_READY)
    return _ask(request, "lti-assessment" if context else "lti-course", launch)


def _ask(request: HttpRequest, page: str, launch: Launch) -> HttpResponse:
    """One launch waits for each page. The key keeps an older tab from answering for a newer launch."""
    key = secrets.token_hex(8)
    request.session[page] = {"key": key, "launch": asdict(launch)}
    return redirect(page, key)


def _waiting(request: HttpRequest, page: str, key: str) -> Launch:
    waiting = request.session.get(page, {})
    if waiting.get("key") != key:
        raise Refused(handshake.EXPIRED)
    return Launch(**waiting["launch"])


def _return_choice(
    request: HttpRequest, context: Context, settings: TDeepLinkData, assessment: Assessment
) -> HttpResponse:
    address = settings["deep_link_return_url"]
    fields = {"JWT": picking.signed_choice(context, settings, assessment)}
    response = render(request, "lti/forward.html", {"address": address, "fields": fields})
    # The LMS may redirect the form, and browsers hold each step to this list.
    response._csp_update = {"form-action": [origin(address), *context.platform.origins.split()]}  # type: ignore[attr-defined]
    return response
