from importlib.util import find_spec

from csp.decorators import csp_update
from django.conf import settings
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularSwaggerSplitView

from tutormark.api.errors import no_such_endpoint
from tutormark.api.views import (
    answers,
    assessments,
    attempts,
    courses,
    document,
    jobs,
    questions,
    regrades,
    results,
    webhooks,
)

app_name = "api"

# Swagger UI sets its styles inline.
browse = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api:schema")
)

urlpatterns = [
    path("", browse, name="docs"),
    path("schema/", document.Document.as_view(), name="schema"),
    path("courses/", courses.Courses.as_view(), name="courses"),
    path("courses/<int:pk>/", courses.OneCourse.as_view(), name="course"),
    path("courses/<int:pk>/members/", courses.Members.as_view(), name="members"),
    path("courses/<int:pk>/assessments/", assessments.Assessments.as_view(), name="assessments"),
    path("courses/<int:pk>/jobs/", jobs.Jobs.as_view(), name="jobs"),
    path("courses/<int:pk>/jobs/<int:job>/", jobs.OneJob.as_view(), name="job"),
    path("courses/<int:pk>/webhooks/", webhooks.Webhooks.as_view(), name="webhooks"),
    path("assessments/<int:pk>/", assessments.OneAssessment.as_view(), name="assessment"),
    path("assessments/<int:pk>/questions/", questions.Questions.as_view(), name="questions"),
    path("assessments/<int:pk>/attempts/", attempts.Attempts.as_view(), name="attempts"),
    path("assessments/<int:pk>/drafts/", assessments.DraftListView.as_view(), name="drafts"),
    path("assessments/<int:pk>/collect/", assessments.DraftCollectionView.as_view(), name="collect"),
    path("assessments/<int:pk>/release/", results.Releasing.as_view(), name="release"),
    path("assessments/<int:pk>/results/", results.Results.as_view(), name="results"),
    path("assessments/<int:pk>/regrades/", regrades.Regrades.as_view(), name="regrades"),
    path("questions/<int:pk>/", questions.OneQuestion.as_view(), name="question"),
    path("questions/<int:pk>/answers/", answers.Answers.as_view(), name="answers"),
    path("attempts/<int:pk>/", attempts.OneAttempt.as_view(), name="attempt"),
    path("attempts/<int:pk>/result/", results.OneResult.as_view(), name="result"),
    path("answers/<int:pk>/", answers.OneAnswer.as_view(), name="answer"),
    path("answers/<int:pk>/marks/", answers.Marks.as_view(), name="marks"),
    path("regrades/<int:pk>/", regrades.OneRegrade.as_view(), name="regrade"),
    path("regrades/<int:pk>/reply/", regrades.Replying.as_view(), name="regrade-reply"),
    path("webhooks/<int:pk>/", webhooks.OneWebhook.as_view(), name="webhook"),
    path("webhooks/<int:pk>/deliveries/", webhooks.Deliveries.as_view(), name="deliveries"),
    path("webhooks/<int:pk>/retry/", webhooks.Retry.as_view(), name="webhook-retry"),
    *(path("", include(f"{app}.api.urls")) for app in settings.KIND_APPS if find_spec(f"{app}.api.urls")),
    re_path("", no_such_endpoint),
]
