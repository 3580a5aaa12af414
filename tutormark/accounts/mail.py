"""Writing e-mail. A worker sends it, so no page waits for a mail server."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import ForeignKey, Model
from django.template.loader import render_to_string
from django.utils import timezone, translation

from tutormark.accounts.models import Letter, User
from tutormark.accounts.tasks import send_letters

THROTTLE_SECONDS = 60


def absolute(path: str) -> str:
    return settings.SITE_URL + path


def format_reference(model: Model | type[Model], pk: object) -> str:
    return f"{model._meta.label_lower}:{pk}"


@dataclass(frozen=True)
class Draft:
    """A letter whose language is not known yet."""

    to: str
    template: str
    context: dict[str, object]

    def written_in(self, language: str | None) -> Letter:
        """The template's first line is the subject, and its body follows a line of dashes."""
        with translation.override(language):
            subject, body = render_to_string(f"mail/{self.template}.txt", self.context).split("\n---\n", 1)
        subject, body = " ".join(subject.split()), body.strip() + "\n"
        return Letter(to=self.to, subject=subject, body=body, references=self.collect_references())

    def collect_references(self) -> list[str]:
        """Return a reference to each model instance in `context`, and to the target of each of its foreign keys."""
        references = set()
        for row in self.context.values():
            if isinstance(row, Model):
                references.add(format_reference(row, row.pk))
                for field in row._meta.concrete_fields:
                    if isinstance(field, ForeignKey) and (target_id := field.value_from_object(row)):
                        references.add(format_reference(field.related_model, target_id))
        return sorted(references)


def letter(to: str, template: str, **context: object) -> Draft:
    return Draft(to, template, context)


@transaction.atomic
def post(letters: Sequence[Draft]) -> None:
    """Each in the language of the account with its address, or else in the sender's."""
    if letters:
        accounts = User.objects.filter(email__in=[each.to for each in letters]).exclude(language="")
        languages = dict(accounts.values_list("email", "language"))
        senders = translation.get_language()
        Letter.objects.bulk_create(each.written_in(languages.get(each.to, senders)) for each in letters)
        send_letters.schedule(timezone.now())


def post_throttled(draft: Draft, key: int) -> bool:
    """Post `draft` and return True, unless its template was posted for `key` within THROTTLE_SECONDS."""
    if is_allowed := cache.add(f"mail-{draft.template}-{key}", True, THROTTLE_SECONDS):
        post([draft])
    return is_allowed
