from django.contrib.auth.hashers import make_password, verify_password
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class User(AbstractUser):
    """People sign in with their e-mail address, which is their username, in lower case."""

    username = models.CharField(max_length=254, unique=True)
    name = models.CharField(max_length=200)
    language = models.CharField(max_length=10, blank=True)
    # The session hash from before `password` was rehashed, so that rehashing signs out no other browser.
    pinned_session_hash = models.CharField(max_length=64, blank=True, editable=False)
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return super().normalize_username(username).lower()

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        self.pinned_session_hash = ""

    def check_password(self, raw_password: str | None) -> bool:
        is_correct, is_outdated = verify_password(raw_password, self.password)
        if is_correct and is_outdated:
            stored_user = User.objects.filter(pk=self.pk, password=self.password)
            self.pinned_session_hash, self.password = self.get_session_auth_hash(), make_password(raw_password)
            stored_user.update(pinned_session_hash=self.pinned_session_hash, password=self.password)
        return is_correct

    def get_session_auth_hash(self) -> str:
        return self.pinned_session_hash or super().get_session_auth_hash()


class ApiToken(models.Model):
    """The name that a person gave a token. Knox keeps only the token's hash."""

    secret = models.OneToOneField("knox.AuthToken", models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class LetterQuerySet(models.QuerySet["Letter"]):
    def failed(self) -> "LetterQuerySet":
        return self.filter(failure_count__gt=0)


class Letter(models.Model):
    """An e-mail that is committed with the change it announces, and deleted once it has gone."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    # The rows that it is about, from `mail.format_reference`. Erasure and export select letters by these.
    references = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)
    # None if the recipient is invalid, so that only an explicit retry sends it.
    due_at = models.DateTimeField(null=True, default=timezone.now)
    failure_count = models.PositiveIntegerField(default=0)
    # The time of the latest failed attempt, and the server's reply to it.
    tried_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    objects = LetterQuerySet.as_manager()

    def __str__(self) -> str:
        return self.subject
