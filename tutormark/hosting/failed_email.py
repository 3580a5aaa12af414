"""The administrator's actions on e-mail that the mail server refused. The jobs page lists it."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.models import Letter
from tutormark.accounts.tasks import retry_letters, send_letters
from tutormark.lti.frames import is_administrator


@require_POST
def retry_all(request: SignedInRequest) -> HttpResponse:
    if not is_administrator(request):
        raise PermissionDenied
    retry_letters()
    messages.success(request, _("The e-mail is tried again as soon as a worker is free."))
    return redirect("jobs")


@require_POST
def discard_letter(request: SignedInRequest) -> HttpResponse:
    if not is_administrator(request):
        raise PermissionDenied
    letter_id = request.POST.get("letter", "")
    with transaction.atomic():
        if letter_id.isdecimal() and Letter.objects.failed().filter(pk=letter_id[:18]).delete()[0]:
            # The job's message may be about this letter alone.
            send_letters.schedule(timezone.now())
            messages.success(request, _("The e-mail is discarded."))
    return redirect("jobs")
