"""The tests run on SQLite. With TUTORMARK_TEST_SERVERS=1 they run on a PostgreSQL and a Redis that start here."""

import atexit
import os
import shutil
import tempfile
from contextlib import ExitStack

from tests import servers

os.environ["TUTORMARK_DATA"] = tempfile.mkdtemp(prefix="tutormark-tests-")
atexit.register(shutil.rmtree, os.environ["TUTORMARK_DATA"], ignore_errors=True)
for name in ("DATABASE_URL", "BROKER_URL", "EMAIL_URL", "TUTORMARK_URL", "TUTORMARK_DEMO", "TUTORMARK_LLM_URL"):
    os.environ.pop(name, None)

ON_SERVERS = bool(os.environ.pop("TUTORMARK_TEST_SERVERS", None))
if ON_SERVERS:
    running = ExitStack()
    atexit.register(running.close)
    os.environ["DATABASE_URL"] = running.enter_context(servers.Postgres()).new_url()
    os.environ["BROKER_URL"] = running.enter_context(servers.Redis()).new_url()

from tutormark.settings import *  # noqa: E402, F403

# A process that a test starts is a site of its own, and shares nothing with the tests.
for name in ("DATABASE_URL", "BROKER_URL"):
    os.environ.pop(name, None)

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
