"""Importing a task's module declares it, and every worker imports this one."""

from django.utils.translation import gettext_lazy as _

from tutormark.courses import previews
from tutormark.courses.watched_jobs import Watch, watch
from tutormark.exchange.importing import preview, store
from tutormark.exchange.models import Import

__all__ = ["store"]

previews.register(Import, preview)
watch(store, Watch(_("An import failed"), Import, "import-preview"))
