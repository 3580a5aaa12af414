from typing import Any

from axes.utils import reset as reset_lockout
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from knox.models import AuthToken

from tutormark.accounts import first_run
from tutormark.accounts.forms import NewAccountForm, PasswordResetForm, SignInForm
from tutormark.accounts.models import User
from tutormark.accounts.passwords import hashes_password
from tutormark.accounts.signals import reclaimed


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


@hashes_password
@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not first_run.opens_setup(token):
        raise Http404
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        user = form.build_user()
        user.is_superuser = True
        try:
            with transaction.atomic():
                user.save()
        except IntegrityError:
            # The form was sent twice at once.
            return redirect("login")
        sign_in(request, user)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@method_decorator(hashes_password, name="dispatch")
class SignIn(auth_views.LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_administrator=first_run.needs_administrator(), **kwargs)


@method_decorator(hashes_password, name="dispatch")
class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/change_password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is changed.")


class AskForReset(SuccessMessageMixin, auth_views.PasswordResetView):
    form_class = PasswordResetForm
    template_name = "accounts/ask_for_reset.html"
    success_url = reverse_lazy("login")
    success_message = _("If that address has an account, a link to choose a new password is on its way.")


@method_decorator(hashes_password, name="dispatch")
class ResetPassword(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/reset_password.html"
    success_url = reverse_lazy("login")
    success_message = _("Your password is changed. Sign in with it.")

    def form_valid(self, form: Any) -> HttpResponse:
        # Under a class link anyone can make an account with another's address. Its owner takes it back this way.
        if AuthToken.objects.filter(user=form.user).delete()[0]:
            messages.warning(self.request, _("Your API tokens no longer work. Make new ones if you need them."))
        reset_lockout(username=form.user.username)
        reclaimed.send(User, user=form.user, request=self.request)
        return super().form_valid(form)
