"""Importing a task's module declares it, and every worker imports this one."""

from django.utils.translation import gettext_lazy as _

from labscore.calibrating import calibrate
from labscore.models import Calibration, Upload
from labscore.uploads import preview
from tutormark.courses import previews
from tutormark.courses.watched_jobs import Watch, watch

__all__ = ["calibrate"]

previews.register(Upload, preview)
watch(calibrate, Watch(_("A calibration failed"), Calibration, "calibration", course="procedure__course"))
