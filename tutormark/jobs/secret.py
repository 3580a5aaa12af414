"""Every process of a site needs the same secret key, or sessions and e-mailed links would work on one host only."""

from django.core.management.base import CommandError
from django.utils.crypto import salted_hmac

from tutormark.jobs.health import wait_until_stopped
from tutormark.jobs.models import Worker


def fingerprint() -> str:
    return salted_hmac("tutormark.jobs.secret", "", algorithm="sha256").hexdigest()


def check() -> None:
    others = Worker.objects.exclude(fingerprint=fingerprint())
    if not wait_until_stopped(others):
        raise CommandError(
            f"The worker {others.alive().first()} uses this database with another secret key. Give every host the same "
            "TUTORMARK_SECRET_KEY. A site that began without one has its key in the data folder's secret-key."
        )
