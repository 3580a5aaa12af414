from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from tutormark.accounts import sign_in_links, tokens, views

urlpatterns = [
    path("login/", views.SignIn.as_view(), name="login"),
    path("login/link/", sign_in_links.request_link, name="sign-in-link-request"),
    path("login/link/<token>/", sign_in_links.use_link, name="sign-in-link"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("password/", views.ChangePassword.as_view(), name="password_change"),
    path("reset/", views.AskForReset.as_view(), name="password_reset"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="password_reset_confirm"),
    path("tokens/", tokens.show, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="token-revoke"),
    path("setup/<token>/", views.setup, name="setup"),
]
