"""Importing a task's module declares it, and every worker imports this one."""

from django.utils.translation import gettext_lazy as _

from mcq.models import Upload
from mcq.previews import preview
from mcq.proposals import train_networks
from mcq.uploads import store_responses
from tutormark.courses import previews
from tutormark.courses.models import Question
from tutormark.courses.watched_jobs import Watch, watch

__all__ = ["store_responses", "train_networks"]

previews.register(Upload, preview)
watch(store_responses, Watch(_("An upload failed"), Upload, "exam-preview"))
watch(train_networks, Watch(_("Learning from examples failed"), Question, "teach", course="assessment__course"))
