"""The page that offers to rescore a procedure's sessions by the current rules."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from labscore import access, rules_upgrade
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.confirmation import Confirmation


def rescore_sessions(request: SignedInRequest, pk: int) -> HttpResponse:
    procedure = access.procedure_for_user(request.user, pk)
    if "declined" in request.POST:
        procedure.is_rescoring_declined = True
        procedure.save(update_fields=["is_rescoring_declined"])
        messages.success(request, _("The marks stay as they are."))
        return redirect(procedure)
    session_count = rules_upgrade.get_outdated_sessions().filter(procedure=procedure).count()
    context = {"course": procedure.course, "procedure": procedure, "session_count": session_count}
    if request.method == "POST":
        upgrade = rules_upgrade.upgrade_sessions(procedure, request.user, Confirmation.from_request(request))
        if upgrade.is_stored:
            messages.success(request, _("These sessions are now scored by the current rules."))
            return redirect(procedure)
        context |= {"upgrade": upgrade, "effect": upgrade.effect}
    return render(request, "labscore/rescore.html", context)
