from django.conf import settings
from django.urls import include, path

from tutormark.hosting import failed_email, jobs_page
from tutormark.hosting.health import healthz
from tutormark.languages import choosing

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("jobs/", jobs_page.show, name="jobs"),
    path("jobs/<int:pk>/retry/", jobs_page.retry, name="job-retry"),
    path("jobs/<int:pk>/cancel/", jobs_page.cancel, name="job-cancel"),
    path("jobs/email/retry/", failed_email.retry_all, name="email-retry"),
    path("jobs/email/discard/", failed_email.discard_letter, name="email-discard"),
    path("language/", choosing.choose, name="language"),
    path("api/v1/", include("tutormark.api.urls")),
    path("accounts/", include("tutormark.accounts.urls")),
    path("", include("tutormark.courses.urls")),
    path("", include("tutormark.lti.urls")),
    path("", include("tutormark.exchange.urls")),
    path("", include("tutormark.privacy.urls")),
    path("", include("tutormark.webhooks.urls")),
    *(path("", include(f"{app}.urls")) for app in settings.KIND_APPS),
]
