"""Importing a task's module declares it, and every worker imports this one."""

from django.utils.translation import gettext_lazy as _

from grading.authoring.drafts import draft_rubric
from grading.authoring.surveys import survey_answers
from grading.authoring.trials import read_trial
from grading.fine_tuning.training import train
from grading.forgetting import forget_unused
from grading.importing.previews import preview
from grading.importing.uploads import store_answers
from grading.language_model.second_reading import read_doubtful_suggestions
from grading.models import Training, Upload
from grading.review.error_estimates import estimate_errors
from grading.review.ranking import rank_again
from grading.suggesting.practice import read_practice
from grading.suggesting.premarking import load_models, premark
from grading.suggesting.refresh import find_outdated_suggestions, refresh_suggestions
from tutormark.courses import previews
from tutormark.courses.models import Assessment
from tutormark.courses.watched_jobs import Watch, watch

__all__ = [
    "draft_rubric",
    "estimate_errors",
    "find_outdated_suggestions",
    "forget_unused",
    "load_models",
    "premark",
    "rank_again",
    "read_doubtful_suggestions",
    "read_practice",
    "read_trial",
    "refresh_suggestions",
    "store_answers",
    "survey_answers",
    "train",
]

previews.register(Upload, preview)
watch(premark, Watch(_("Pre-marking failed"), Assessment, "assessment"))
watch(store_answers, Watch(_("An upload failed"), Upload, "upload-preview"))
watch(train, Watch(_("Fine-tuning failed"), Training, "training", subject="course"))
