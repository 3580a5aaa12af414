"""A site of each size, made once. Each part measures a fresh copy.

It is `tutormark demo --answers N`, but that half of the answers still to review are reworded to be unlike any other.
Beside it are a second course with N choice answers, and one lab session for every 20 answers.
"""

import os
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.models import Count
from django.utils import timezone

from bench.sweep import inputs
from grading.models import Suggestion
from labscore.models import Procedure
from tests import choices, lab
from tests.visitor import Visitor
from tutormark.accounts.models import User
from tutormark.courses import people
from tutormark.courses.models import Assessment, Course, Response
from tutormark.hosting import demo_course
from tutormark.jobs.models import Job
from tutormark.jobs.running import run_job

ANSWERS_TO_A_SESSION = 20

settings.ALLOWED_HOSTS.append("testserver")


def make_missing(sizes: Sequence[int], folder: Path) -> None:
    """In other processes, which take the models with them when they end."""
    folder.mkdir(parents=True, exist_ok=True)
    for stage in [0], sizes[::-1]:
        with ProcessPoolExecutor(2, get_context("fork")) as pool:
            list(pool.map(partial(_make, folder), [size for size in stage if not _file(size, folder).exists()]))


def _file(size: int, folder: Path) -> Path:
    return folder / f"{size}.sqlite3"


def use_copy(size: int, folder: Path) -> None:
    connection.close()
    shutil.rmtree(settings.DATA_DIR)
    settings.DATA_DIR.mkdir()
    (settings.DATA_DIR / "secret-key").write_text(settings.SECRET_KEY)
    shutil.copy(_file(size, folder), settings.DATABASES["default"]["NAME"])
    # It may have been kept from before a migration. Django's own command makes no backup first.
    call_command(migrate.Command(), verbosity=0)


def visitor(username: str) -> Visitor:
    user = User.objects.get(username=username)
    return Visitor(user, user.memberships.earliest("pk"))


def generated() -> Assessment:
    return Course.objects.earliest("pk").assessments.annotate(size=Count("attempts")).latest("size")


def exam() -> Assessment:
    return Assessment.objects.filter(course__title="Exams").earliest("pk")


def _make(folder: Path, size: int) -> None:
    """Every size grows from the plain demo, which is size 0."""
    print(f"Making the demo with {size:,} more answers…", file=sys.stderr)
    unfinished = connection.settings_dict["NAME"] = settings.DATA_DIR / f"making-{size}.sqlite3"
    if size:
        os.environ["OMP_NUM_THREADS"] = "1"
        shutil.copy(_file(0, folder), unfinished)
        _grow(size)
    else:
        call_command("migrate", verbosity=0)
        demo_course.load(0, lambda words: None)
        run_due_jobs()
    connection.close()
    shutil.move(unfinished, _file(size, folder))


def _grow(size: int) -> None:
    demo_course.load(size, lambda words: None)
    _reword_half(generated())
    run_due_jobs()
    tutor, procedure = visitor("tutor"), Procedure.objects.earliest("pk")
    exams = people.appoint_first_tutor(Course.objects.create(title="Exams"), tutor.user).course
    choices.import_exam(tutor, exams, run_due_jobs, **inputs.exam(size))
    sessions = inputs.lab_sessions(size // ANSWERS_TO_A_SESSION, list(procedure.parsed.steps), "stored")
    tutor.send(lab.upload(tutor, procedure, sessions))


def run_due_jobs() -> None:
    while job := Job.objects.filter(state=Job.State.WAITING, due_at__lte=timezone.now()).order_by("pk").first():
        run_job(job.pk)


@transaction.atomic
def _reword_half(assessment: Assessment) -> None:
    """Each keeps the suggestions of the answer that it was, since the engine would take minutes over them."""
    draw = Random(0)
    for question in assessment.questions.all():
        stored = list(Suggestion.objects.filter(concept__question=question).values())
        copies = []
        for answer in list(question.responses.filter(state=Response.State.REVIEW))[::2]:
            own = [each for each in stored if each["digest"] == answer.digest]
            answer.text = inputs.reworded(answer.text, draw)
            answer.save(update_fields=["text"])
            copies += [Suggestion(**each | {"id": None, "digest": answer.digest}) for each in own]
        Suggestion.objects.bulk_create(copies, ignore_conflicts=True)
