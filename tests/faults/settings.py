"""The real settings, for a site that notices a dead worker sooner and has the stand-ins of `tests.faults.stand_ins`."""

from tutormark.settings import *  # noqa: F403
from tutormark.settings import INSTALLED_APPS, MIDDLEWARE

SECONDS_OF_SILENCE = 8
INSTALLED_APPS += ["tests.faults.stand_ins.StandIns"]
MIDDLEWARE += ["tests.faults.stand_ins.dawdling"]
PASSWORD_HASHERS = ["tests.faults.stand_ins.BlockingPasswordHasher"]
