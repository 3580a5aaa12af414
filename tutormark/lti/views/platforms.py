"""The administrator's pages."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from tutormark.accounts.mail import absolute
from tutormark.accounts.middleware import SignedInRequest
from tutormark.lti import platforms
from tutormark.lti.forms import PlatformForm
from tutormark.lti.frames import is_administrator
from tutormark.lti.models import Platform
from tutormark.versioning import begin_edit

TOOL_ADDRESSES = {
    gettext_lazy("Tool URL, redirection URI and content selection URL"): "lti-launch",
    gettext_lazy("Initiate login URL"): "lti-login",
    gettext_lazy("Public keyset URL"): "lti-keys",
}


def show(request: SignedInRequest) -> HttpResponse:
    if not is_administrator(request):
        return render(request, "lti/for_administrators.html", status=403)
    context = {
        "platforms": Platform.objects.all(),
        "addresses": {label: absolute(reverse(name)) for label, name in TOOL_ADDRESSES.items()},
        "has_https": settings.HTTPS,
    }
    return render(request, "lti/platforms.html", context)


def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    if not is_administrator(request):
        return render(request, "lti/for_administrators.html", status=403)

    def build_forms(data: QueryDict | None) -> tuple[PlatformForm]:
        return (PlatformForm(data, instance=None if pk is None else get_object_or_404(Platform, pk=pk)),)

    with begin_edit(request, Platform(pk=pk), build_forms) as edit:
        (form,) = edit.forms
        if edit.is_valid():
            messages.success(request, _("“%(form)s” is saved.") % {"form": form.save()})
            return redirect("lti-platforms")
    return render(request, "lti/platform_form.html", {"edit": edit, "form": form}, status=edit.status_code)


@login_not_required
@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": platforms.public_keys()})
