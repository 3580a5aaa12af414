"""An exam on the real site with the real models, on SQLite and on PostgreSQL with Redis. It takes about seven minutes.

    .venv/bin/python -m bench.load

Each learner starts, opens the paper, saves three drafts and submits two answers. Each tutor confirms an answer every
two seconds. It measures four things in turn:

    idle      one person at a time, with the workers at rest
    loaded    every learner within a minute, while the tutors review and the worker marks
    import    learners sit the exam while another course uploads and imports a large table
    workers   answers pre-marked a second by one single-thread worker, and then by two
"""

import argparse
import csv
import io
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

import django

from tests.exam.people import Exchange, url, written
from tests.exam.seeding import QUESTIONS
from tests.exam.sitting import Exam, Site
from tests.tutormark.hosting.running import eventually

IDLE_LEARNERS = 24
DRAFTS = 3
SECONDS_BETWEEN_DRAFTS = 2
SECONDS_TO_REVIEW = 2
LEARNERS_DURING_IMPORT = 100
KINDS = ["start", "paper", "draft", "submit"]


def p95(log: Sequence[Exchange], kinds: Sequence[str] = KINDS) -> float:
    """In milliseconds."""
    seconds = [each.seconds for each in log if each.kind in kinds]
    return 1000 * quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else float("nan")


def taken_log(exam: Exam) -> list[Exchange]:
    log, exam.log = exam.log, []
    return log


def idle(exam: Exam, learners: int) -> list[Exchange]:
    for _ in range(learners):
        exam.learners.pop().sit(drafts=DRAFTS)
        eventually(lambda: not exam.count("waiting"), "pre-marking")
        exam.tutors[0].review()
    return taken_log(exam)


def loaded(exam: Exam, learners: int, seconds: float) -> list[Exchange]:
    last_start, started = seconds - (DRAFTS + 1) * SECONDS_BETWEEN_DRAFTS, time.monotonic()
    with exam.reviewing(SECONDS_TO_REVIEW), ThreadPoolExecutor(learners) as pool:
        sittings = []
        for place in range(learners):
            time.sleep(max(0, started + last_start * place / learners - time.monotonic()))
            sittings.append(pool.submit(exam.learners.pop().sit, drafts=DRAFTS, pause=SECONDS_BETWEEN_DRAFTS))
        for sitting in sittings:
            sitting.result()
    return taken_log(exam)


def during_import(exam: Exam, answers: int) -> list[Exchange]:
    other, table = Exam(exam.site, learners=0, tutors=1), io.StringIO()
    rows = ([f"Learner {row}", written(0, -row), written(1, -row)] for row in range(1, answers // 2 + 1))
    csv.writer(table).writerows([["Student", "Q1", "Q2"], *rows])
    uses = {f"column-{other.assessment}-{place}": use for place, use in enumerate(["name", *other.questions])}

    def bring() -> None:
        [tutor] = other.tutors
        sent = tutor.ask("upload", url("import", other.course), {}, files={"file": ("class.csv", table.getvalue())})
        # The table is large, so this only asks a worker to check the choices and confirm them.
        tutor.ask("upload", sent.headers["Location"], {"into": other.assessment, **uses})
        eventually(lambda: exam.site.count("exchange_import where outcome != ''"), "the import")

    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(bring)
        while not importing.done() and exam.learners:
            exam.learners.pop().sit()
            time.sleep(0.3)
        importing.result()
    return taken_log(exam)


def marking_rates(site: Site, seconds: float) -> Iterator[float]:
    """On what the import left waiting: with one worker, and then with another beside it."""
    command = [sys.executable, "-m", "tutormark", "worker", "--queue=marking"]
    environment = site.environment | {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    # A job that the stopped site left running would count as a crash, and be taken one answer at a time.
    with site.database.begin() as connection:
        connection.exec_driver_sql("update jobs_job set state = 'waiting', notes = '{}' where state = 'running'")
    # A job takes its answers once its worker has loaded the models.
    marking = "jobs_job where state = 'running' and cast(notes as text) like '%taken%'"
    with ExitStack() as running:
        for workers in (1, 2):
            worker = running.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL))
            running.callback(worker.kill)
            eventually(lambda workers=workers: site.count(marking) == workers, "the worker to mark")
            yield rate(site, workers, seconds) / len(QUESTIONS[0]["concepts"])


def rate(site: Site, workers: int, seconds: float) -> float:
    """Suggestions a second, over whole rounds in which each worker stores one batch."""
    moments: dict[int, float] = {}
    ends = time.monotonic() + seconds

    def has_seen_enough() -> bool:
        moments.setdefault(site.count("grading_suggestion"), time.monotonic())
        return time.monotonic() > ends and len(moments) > 2 * workers

    eventually(has_seen_enough, "batches to be marked")
    # The first count is what was there before.
    counts = list(moments)[1:]
    rounds = list(zip(counts, counts[workers:], strict=False))
    return sum(end - start for start, end in rounds) / sum(moments[end] - moments[start] for start, end in rounds)


def measure(site: Site, options: argparse.Namespace) -> None:
    learners = 1 + options.idle + options.learners + LEARNERS_DURING_IMPORT
    exam = Exam(site, learners, options.tutors)
    # The first of each request loads code and templates.
    idle(exam, 1)
    before = idle(exam, options.idle)
    under = loaded(exam, options.learners, options.seconds)
    print(f"{'p95 of':10}{'idle ms':>10}{'loaded ms':>11}{'ratio':>7}{'requests':>10}")
    for name, kinds in {**{kind: [kind] for kind in KINDS}, "learners": KINDS, "tutors": ["decide"]}.items():
        slow, quick, count = p95(under, kinds), p95(before, kinds), sum(each.kind in kinds for each in under)
        print(f"{name:10}{quick:10.0f}{slow:11.0f}{slow / quick:7.1f}{count:10}")
    print(f"answers still to pre-mark as the last learner submits: {exam.count('waiting')}", flush=True)
    beside = during_import(exam, options.imported)
    slowest = 1000 * max(each.seconds for each in beside)
    print(f"beside an import of {options.imported:,} answers: p95 {p95(beside):.0f} ms, slowest {slowest:.0f} ms")
    errors = sum(each.is_error for each in [*before, *under, *beside])
    counted = f"{len(exam.submitted)} submissions and {len(exam.decided)} decisions"
    print(f"errors: {errors}; lost or doubled: {len(exam.losses())} of {counted}", flush=True)
    site.stop_hosts()
    one, two = marking_rates(site, options.window)
    print(f"answers a second: one worker {one:.1f}, two {two:.1f}, ratio {two / one:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], help="default: both")
    parser.add_argument("--learners", type=int, default=500)
    parser.add_argument("--tutors", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=60, help="within which they all submit")
    parser.add_argument("--idle", type=int, default=IDLE_LEARNERS, help="learners who sit it one at a time")
    parser.add_argument("--imported", type=int, default=100_000, help="answers in the other course's table")
    parser.add_argument("--window", type=float, default=25, help="seconds over which marking is counted")
    options = parser.parse_args()
    for database in [options.database] if options.database else ["sqlite", "postgresql"]:
        print(f"\n{database}", flush=True)
        with TemporaryDirectory() as folder, Site(Path(folder), on_servers=database == "postgresql") as site:
            measure(site, options)


if __name__ == "__main__":
    # For the site's addresses only. Each site that is measured has a folder of its own.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()
