"""What runs inside the site under test. Files in its data folder tell the tests of it, and it of the tests."""

import os
import signal
import sys
import time
from datetime import timedelta

from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.hashers import MD5PasswordHasher
from django.db import connection

from tests.fake_predictor import FakePredictor

DEADLY = "This answer kills the engine."
DAWDLE = "X-Dawdle"


def leave_word(folder, name):
    (settings.DATA_DIR / folder).mkdir(exist_ok=True)
    (whole := settings.DATA_DIR / f"{name}.pid").write_text(str(os.getpid()))
    whole.replace(settings.DATA_DIR / folder / name)


class Engine(FakePredictor):
    def predict(self, pairs, progress=None):
        if any(pair.answer == DEADLY for pair in pairs):
            os.kill(os.getpid(), signal.SIGKILL)
        if (gate := settings.DATA_DIR / "gate").exists():
            leave_word("at-the-gate", "marking")
        while gate.exists():
            time.sleep(0.05)
        return super().predict(pairs)


class BlockingPasswordHasher(MD5PasswordHasher):
    """Blocks for as long as the file hashing-gate exists."""

    def encode(self, password, salt):
        if (gate_path := settings.DATA_DIR / "hashing-gate").exists():
            (marker_directory := settings.DATA_DIR / "hashing").mkdir(exist_ok=True)
            (marker_directory / "started").touch()
        while gate_path.exists():
            time.sleep(0.05)
        return super().encode(password, salt)


class StandIns(AppConfig):
    name = "tests.faults"

    def ready(self):
        from grading.suggesting import model_loader
        from tutormark.webhooks import tasks

        model_loader.load_standard_predictor = Engine
        tasks.REST = timedelta(seconds=1)
        tasks.GAPS = [tasks.REST] * 1000
        if sys.argv[1:2] in (["web"], ["worker"]):
            leave_word("processes", sys.argv[2].removeprefix("--queue=") if sys.argv[1] == "worker" else "web")


def dawdling(respond):
    """Stretches the transactions of a request that asks for it, so that two of them are sure to overlap."""

    def slowly(execute, *arguments):
        result = execute(*arguments)
        if connection.in_atomic_block:
            time.sleep(0.03)
        return result

    def middleware(request):
        if DAWDLE not in request.headers:
            return respond(request)
        with connection.execute_wrapper(slowly):
            return respond(request)

    return middleware
