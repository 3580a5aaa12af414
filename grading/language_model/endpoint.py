"""The endpoint that the operator has configured, and whether it is the one that a tutor approved."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from grading.engine.language_model.types import LanguageModel
from grading.models import EndpointApproval, Training
from tutormark.versioning import compute_version

ENDPOINT_CHANGED = _("This site's language model has changed, so nothing more was sent. Reload the page to see it.")


@dataclass(frozen=True)
class Endpoint:
    url: str
    model_name: str

    @property
    def host(self) -> str:
        """With its port, and without credentials."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def label(self) -> str:
        return f"{self.model_name} at {self.host}"

    @property
    def fingerprint(self) -> str:
        """It includes the site's URL, because a private address is another machine at another site."""
        return compute_version([settings.SITE_URL, self.url, self.model_name])

    def create_client(self) -> LanguageModel:
        # The web process never needs the HTTP library.
        from grading.engine.language_model.client import ChatClient

        return ChatClient(self.url, self.model_name, settings.LLM_KEY, settings.LLM_TIMEOUT)


def get_endpoint() -> Endpoint | None:
    return Endpoint(settings.LLM_URL, settings.LLM_MODEL) if settings.LLM_URL and settings.LLM_MODEL else None


def get_matching_endpoint(fingerprint: str) -> Endpoint | None:
    """Return the configured endpoint only if it is the one that a page showed, with `fingerprint`."""
    endpoint = get_endpoint()
    return endpoint if endpoint and endpoint.fingerprint == fingerprint else None


def get_approved_endpoint(training: Training | None) -> Endpoint | None:
    """Return the configured endpoint only if a tutor approved it for `training`, on this site."""
    approval = EndpointApproval.objects.filter(training=training).first() if training else None
    return get_matching_endpoint(approval.fingerprint) if approval else None


def describe_outage(endpoint: Endpoint, error: str) -> str:
    message = _("The language model at %(host)s did not answer (%(error)s). Tell whoever runs this site.")
    return message % {"host": endpoint.host, "error": error}
