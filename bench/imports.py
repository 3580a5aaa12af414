"""A Moodle Responses report through the import page, beside `csv` and a bare `bulk_create`. Linux only.

.venv/bin/python bench/imports.py [ANSWERS ...]

Each size runs in a process of its own, on a new SQLite file. The import is timed from sending the file, through the
preview and its confirmation, to the end of the job. Pre-marking comes after that, and is not part of it.
"""

import csv
import io
import json
import os
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory

REPEATS = 3
QUESTIONS = 5
WORDS = "water salt heat sun evaporates leaves crystals because the a dish and then slowly, it is left behind".split()  # noqa: SIM905


def report(answers: int) -> str:
    generator = random.Random(0)
    file = io.StringIO()
    writer = csv.writer(file)
    about = ["Last name", "First name", "Email address", "Status", "Started", "Completed", "Duration", "Grade/10.00"]
    writer.writerow([*about, *(f"Response {number + 1}" for number in range(QUESTIONS))])
    for row in range(answers // QUESTIONS):
        times = ["6 May 2025  9:48 AM", "6 May 2025  9:50 AM", "2 mins"]
        texts = [" ".join(generator.choices(WORDS, k=40)) for _ in range(QUESTIONS)]
        writer.writerow([f"Family{row}", "Sam", f"s{row}@example.org", "Finished", *times, "Not yet graded", *texts])
    return file.getvalue()


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(answers: int) -> dict[str, float]:
    import django

    django.setup()
    from django.core.management import call_command
    from django.db import connection

    from grading import rubrics
    from tests.exports import preview, preview_into
    from tests.visitor import Visitor
    from tutormark.accounts.models import User
    from tutormark.courses import people
    from tutormark.courses.collected import add_attempts
    from tutormark.courses.models import Course, Response
    from tutormark.jobs.models import Job
    from tutormark.jobs.running import run_job

    call_command("migrate", verbosity=0)
    tutor, text = Visitor(User.objects.create_user("tutor")), report(answers)
    tutor.client.defaults["HTTP_HOST"] = "localhost"
    member = people.appoint_first_tutor(Course.objects.create(title="Bench"), tutor.user)
    # The first request of a process loads the site, its templates and Celery, as a server has long since done.
    tutor.send(preview(tutor, member.course, report(QUESTIONS)))
    # A course's imports run in turn, so the timed one would wait for this.
    Job.objects.update(state=Job.State.CANCELLED)
    quiz = member.course.assessments.create(title="Quiz")
    questions = [
        quiz.questions.create(kind=rubrics.KIND, number=number + 1, text="Why?") for number in range(QUESTIONS)
    ]
    for question in questions:
        rubrics.add_version(question, rubrics.Wording([("It evaporates", 1)], 1), tutor.user)

    queries = []

    def count(execute: Callable, *arguments: object) -> object:
        queries.append(1)
        return execute(*arguments)

    def through_the_page() -> None:
        tutor.send(preview_into(tutor, quiz, text))
        run_job(Job.objects.filter(task="exchange.store").latest("pk").pk)

    with connection.execute_wrapper(count):
        first = timed(through_the_page)
    again = timed(through_the_page)
    assert Response.objects.filter(question__assessment=quiz).count() == Response.objects.count() == answers
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    quiz.attempts.all().delete()
    attempts = add_attempts(quiz, [member] * (answers // QUESTIONS))

    def bare() -> None:
        _, *rows = csv.reader(io.StringIO(text))
        Response.objects.bulk_create(
            Response(attempt_id=attempt.pk, question_id=question.pk, text=cell)
            for attempt, row in zip(attempts, rows, strict=True)
            for question, cell in zip(questions, row[-QUESTIONS:], strict=True)
        )

    return {"import": first, "again": again, "bare": timed(bare), "queries": len(queries), "megabytes": megabytes}


def in_new_process(answers: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        settings = {"TUTORMARK_DATA": folder, "DJANGO_SETTINGS_MODULE": "tutormark.settings", "DATABASE_URL": ""}
        command = [sys.executable, __file__, "--one", str(answers)]
        return json.loads(subprocess.check_output(command, env=os.environ | settings | {"BROKER_URL": ""}))


def main() -> None:
    if sys.argv[1:2] == ["--one"]:
        print(json.dumps(measure(int(sys.argv[2]))))
        return
    print("answers  import s  bare s  ratio  again s  queries  peak MB")
    for answers in map(int, sys.argv[1:] or [10_000, 100_000]):
        runs = [in_new_process(answers) for _ in range(REPEATS)]
        first, again, bare, queries, megabytes = (median(run[name] for run in runs) for name in runs[0])
        print(f"{answers:7} {first:9.2f} {bare:7.2f} {first / bare:6.1f} {again:8.2f} {queries:8} {megabytes:8.0f}")


if __name__ == "__main__":
    main()
