"""Whatever must read or write every answer, on a real web server and worker. A job that it starts is waited for."""

import re
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils import timezone

from bench import imports
from bench.sweep import inputs, sites
from bench.sweep.addresses import Cast
from bench.sweep.markdown import print_table
from bench.sweep.processes import Browser, command, peak, running, seconds_until
from tests.exports import as_csv
from tests.visitor import url
from tutormark.courses import people
from tutormark.courses.models import Course
from tutormark.files.grids import MOST_BYTES
from tutormark.jobs.models import Job, Queue

Work = Iterator[tuple[str, Callable[[], object]]]
ANSWERS_TO_A_BANK_QUESTION = 100


def edits(tutor: Browser, cast: Cast) -> Work:
    def edit(name: str, of: object, changes: dict[str, object]) -> Callable[[], object]:
        path = url(name, of)
        data = {**tutor.open(path).fields, **changes}
        if "confirmed" not in changes:
            return partial(tutor.ask, "POST", path, data=data)
        reply = tutor.ask("POST", path, data=data)
        # An edit that moves no mark has no preview, and is timed as a repeated save.
        token = re.search(r'name="confirmed" value="(\w+)"', reply.text)
        return partial(tutor.post, path, data | {"confirmed": token[1] if token else ""})

    question, item, confirmed = cast.undecided.question, cast.choice.question, {"confirmed": ""}
    yield "page: rename an assessment", edit("assessment-edit", cast.quiz, {"title": "Renamed"} | confirmed)
    yield "page: preview a new pass mark", edit("assessment-edit", cast.quiz, {"pass_mark": 50})
    yield "page: preview a new weight", edit("question-edit", question, {"concept-0-weight": 7})
    yield "page: rescore for a new weight", edit("question-edit", question, {"concept-0-weight": 7} | confirmed)
    yield "page: release the new results", partial(tutor.post, url("release", cast.quiz))
    cast.webhook.delete()
    turned = {f"option-{place}-is_right": ["on"] if place == 0 else [] for place in range(4)}
    yield "page: rescore for a new key", edit("question-edit", item, turned | confirmed)
    api = partial(tutor.ask, "PATCH", url("api:assessment", cast.exam) + "?confirmed=true", json={"pass_mark": 50})
    yield "API: rescore for a new pass mark", api
    yield "API: release the exam", partial(tutor.ask, "POST", url("api:release", cast.exam))


def exports(tutor: Browser, cast: Cast, folder: Path) -> Work:
    def download(path: str, name: str) -> Callable[[], object]:
        return lambda: (folder / name).write_bytes(tutor.ask("GET", path).content)

    for form in ("csv", "xlsx"):
        yield f"page: the gradebook as {form.upper()}", download(url("gradebook-export", cast.course, form), form)
    yield "page: grades for Canvas", download(url("grades-file", cast.quiz) + "?system=canvas&download", "grades")
    yield "page: export the course", download(url("course-export", cast.course), "course")
    erasure = url("learner-erase", cast.course, cast.classmate.member)
    yield "page: erase a learner", partial(tutor.post, erasure, {"is_sure": "on"})


def uploads(tutor: Browser, cast: Cast, size: int, folder: Path) -> Work:
    def bring(name: str, **files: str | bytes) -> Callable[[], object]:
        course = people.appoint_first_tutor(Course.objects.create(title="Imports"), cast.tutor.user).course
        return partial(tutor.bring, url(name, course), **files)

    sessions = inputs.lab_sessions(size // sites.ANSWERS_TO_A_SESSION, list(cast.procedure.parsed.steps), "sent")
    yield "page: upload lab sessions", partial(tutor.bring, url("lab-upload", cast.procedure), table=sessions)
    yield (
        "page: import a question bank",
        bring("import", ending="gift", file=inputs.gift(size // ANSWERS_TO_A_BANK_QUESTION)),
    )
    yield "page: upload an exam", bring("exam-upload", **inputs.exam(size))
    yield "page: upload open answers", bring("upload", rubric=inputs.rubric(), answers=inputs.open_answers(size))
    yield "page: import Moodle's responses", bring("import", file=imports.report(size))
    if (exported := folder / "course").exists() and exported.stat().st_size <= MOST_BYTES:
        yield "page: import the course", bring("import", ending="json", file=exported.read_bytes())


def commands(cast: Cast, size: int, folder: Path) -> Iterator[tuple[str, list[object]]]:
    steps = list(cast.procedure.parsed.steps)
    files = inputs.exam(size) | {
        "moodle.csv": imports.report(size),
        "steps": as_csv([["step", "group", "weight"], *([step, "All", 1] for step in steps)]),
        "sessions": inputs.lab_sessions(size // sites.ANSWERS_TO_A_SESSION, steps, "listed"),
    }
    for name, text in files.items():
        (folder / name).write_text(text)

    def given(**names: str) -> list[str]:
        return [f"--{option}={folder / name}" for option, name in names.items()]

    address = cast.learner.member.email
    yield "items", ["items", *given(key="key", responses="responses", out="items")]
    yield "calibrate", ["calibrate", *given(steps="steps", sessions="sessions", predict="sessions", out="scores")]
    yield "inspect", ["inspect", folder / "moodle.csv"]
    yield "export_learner", ["export_learner", address, *given(out="learner")]
    yield "erase_learner", ["erase_learner", address, "--yes"]
    yield "backup", ["backup", folder / "backup.zip"]
    yield "restore", ["restore", folder / "backup.zip"]


def is_idle() -> bool:
    jobs = Job.objects.filter(queue=Queue.GENERAL)
    assert not (failed := jobs.filter(state=Job.State.FAILED).first()), failed.message
    return not jobs.filter(state__in=Job.UNFINISHED, due_at__lte=timezone.now()).exists()


def measure(size: int, options: Namespace, folder: Path) -> Iterator[tuple[str, float, float | None, float]]:
    """Each name and its seconds, and the peak megabytes of the web server and of the worker or the command."""
    sites.use_copy(size, options.keep)
    cast = Cast()
    for name, arguments in commands(cast, size, folder):
        if re.search(options.only, name := f"command: {name}"):
            started = time.perf_counter()
            _, most = command(*arguments, **({"TUTORMARK_DATA": str(folder)} if "restore" in name else {}))
            yield name, time.perf_counter() - started, None, most
    sites.use_copy(size, options.keep)
    cast = Cast()
    with running(Queue.GENERAL) as site:
        tutor, [worker] = Browser(site, cast.tutor), site.workers

        def open_every_page() -> None:
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(lambda each: Browser(site, each.by).ask("GET", each.path), list(cast.addresses())))

        first = [("every page, eight at a time", open_every_page)]
        for group in first, edits(tutor, cast), exports(tutor, cast, folder), uploads(tutor, cast, size, folder):
            for name, work in group:
                if re.search(options.only, name):
                    started = time.perf_counter()
                    work()
                    yield name, seconds_until(is_idle, started), peak(site.web), peak(worker)


def row(name: str, figures: list, sizes: int) -> list[str]:
    """The growth and the memory are of the largest size at which the site took the file."""
    seconds, webs, others = zip(*figures, strict=True)
    times = [f"{each:.2f}" for each in seconds] + ["file too large"] * (sizes - len(seconds))
    return [
        name,
        *times,
        f"{seconds[-1] / seconds[-2:][0]:.1f}",
        f"{webs[-1]:.0f}" if webs[-1] else "",
        f"{others[-1]:.0f}",
    ]


def report(options: Namespace) -> None:
    figures: dict[str, list] = {}
    for size in options.sizes:
        with TemporaryDirectory() as folder:
            for name, *each in measure(size, options, Path(folder)):
                print(f"{size:,} answers, {name}: {each[0]:.2f} s", file=sys.stderr)
                figures.setdefault(name, []).append(each)
    rows = [row(name, each, len(options.sizes)) for name, each in figures.items()]
    sizes = [f"s at {size:,}" for size in options.sizes]
    print_table("Work", ["work", *sizes, "growth in the last step", "web MB", "worker or command MB"], rows)
