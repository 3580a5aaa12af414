from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, QueryDict
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from tutormark.accounts import mail
from tutormark.accounts.middleware import SignedInRequest
from tutormark.accounts.models import User


def attempted_username(request: HttpRequest, credentials: dict[str, str] | None) -> str:
    """What failed sign-ins are counted by, so that another letter case earns no more tries."""
    return User.normalize_username((credentials or request.POST).get("username") or "").strip()


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That e-mail address and password don't match an account."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("E-mail address or username")

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])


class NewAccountForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        help_text=_("At least 8 characters, and not a common password."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )

    def clean_email(self) -> str:
        return User.normalize_username(self.cleaned_data["email"])

    def build_user(self) -> User:
        """Return an unsaved user. This hashes the password, so call it outside any transaction."""
        email = self.cleaned_data["email"]
        user = User(username=email, email=email, name=self.cleaned_data["name"])
        user.set_password(self.cleaned_data["password"])
        return user


class ProfileForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=200, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=254,
        help_text=_("A new address takes effect once you open the link that we e-mail to it."),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        required=False,
        help_text=_("Needed only to change the address."),
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: SignedInRequest, data: QueryDict | None) -> None:
        super().__init__(data, initial={"name": request.user.name, "email": request.user.email})
        self.request = request

    def clean_email(self) -> str:
        return User.normalize_username(self.cleaned_data["email"])

    def clean_password(self) -> str:
        user, password = self.request.user, self.cleaned_data["password"]
        if self.cleaned_data.get("email", user.email) == user.email:
            return password
        # Not `check_password`, so that wrong guesses count towards the lockout.
        if not password or not authenticate(self.request, username=user.username, password=password):
            raise forms.ValidationError(_("Give your current password to change the address."))
        return password


class PasswordResetForm(auth_forms.PasswordResetForm):
    def send_mail(  # type: ignore[override]
        self, subject_template: str, body_template: str, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> None:
        user = context["user"]
        link = mail.absolute(reverse("password_reset_confirm", args=[context["uid"], context["token"]]))
        mail.post_throttled(mail.letter(user.email, "password_reset", user=user, link=link), user.pk)
