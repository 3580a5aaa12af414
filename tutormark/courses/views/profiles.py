"""The page on which a person corrects their own name and e-mail address."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from tutormark.accounts.forms import ProfileForm
from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.passwords import hashes_password
from tutormark.courses import profiles
from tutormark.courses.views.refusals import showing_refusal


@hashes_password
def edit_profile(request: SignedInRequest) -> HttpResponse:
    user = request.user
    if not user.has_usable_password():
        # Its LMS sets both values at every launch.
        return render(request, "accounts/profile.html")
    form = ProfileForm(request, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/profile.html", {"form": form})
    name, email = form.cleaned_data["name"], form.cleaned_data["email"]
    if name != user.name:
        profiles.change_name(user, name)
        messages.success(request, _("Your name is changed."))
    if email != user.email:
        if profiles.send_confirmation(user, email):
            message = _("We have e-mailed a link to %(email)s. Your address changes when you open it.")
            messages.success(request, message % {"email": email})
        else:
            messages.error(request, _("A link was sent less than a minute ago. Wait a minute to ask for another."))
    return redirect("profile")


def confirm_email(request: SignedInRequest, token: str) -> HttpResponse:
    email = profiles.read_token(request.user, token)
    if email and request.method == "POST":
        with showing_refusal(request):
            profiles.change_email(request.user, email)
            messages.success(request, _("Your address is now %(email)s. Use it to sign in.") % {"email": email})
        return redirect("profile")
    return render(request, "accounts/confirm_email.html", {"email": email}, status=200 if email else 404)
