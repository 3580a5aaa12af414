"""Storing the rows of a course's file."""

from uuid import uuid4

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Field, Model

from tutormark.accounts.models import User
from tutormark.courses import bulk, papers
from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Course, Membership, Role
from tutormark.courses.portable import Table
from tutormark.courses.results import Results
from tutormark.exchange.course_file.reading import CourseData
from tutormark.exchange.course_file.tables import Renumbering, Row, fields_of, owned_by_course, tables
from tutormark.jobs.models import Job
from tutormark.jobs.running import Run

BATCH = 1000
# The start of the username of each author that a file brings.
IMPORTED = "imported-"


def load(data: CourseData, hidden: Course, tutor: Membership, run: Run) -> None:
    numbers = Renumbering()
    with run.batch():
        numbers.ids[User] = _add_authors(data.rows[User])
        run.note(authors=list(numbers.ids[User].values()))
    own = [row for row in data.rows[Membership] if row["role"] == Role.TUTOR and row["email"] == tutor.email]
    numbers.ids[Membership] = {row["id"]: tutor.pk for row in own[:1]}
    if own:
        hidden.members.filter(pk=tutor.pk).update(joined_at=own[0]["joined_at"])
    # A foreign key to its own table or a later one is set when all the rows are there.
    put_off: list[tuple[Table, Field]] = []
    done, total = 0, sum(map(len, data.rows.values()))
    for place, table in enumerate(tables()):
        later = [each.model for each in tables()[place:]]
        put_off += [(table, field) for field in fields_of(table) if field.related_model in later]
        fields = [field for field in fields_of(table) if field.related_model not in later]
        rows = [row for row in data.rows[table.model] if row["id"] not in numbers.ids[table.model]]
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            added = [_instance(table, fields, row, hidden, numbers) for row in batch]
            with run.batch():
                table.model._default_manager.bulk_create(added)
            numbers.ids[table.model] |= {row["id"]: each.pk for row, each in zip(batch, added, strict=True)}
            run.progress(done := done + len(batch), total)
    for table, field in put_off:
        ids, targets = numbers.ids[table.model], numbers.ids[field.related_model]
        links = [
            (targets[row[field.name]], ids[row["id"]]) for row in data.rows[table.model] if row[field.name] is not None
        ]
        for start in range(0, len(links), BATCH):
            with run.batch():
                bulk.update(table.model, [field.attname], links[start : start + BATCH])
    for assessment in hidden.assessments.all():
        papers.assign_missing_papers(assessment)
    _check(hidden)


def discard(job: Job) -> None:
    """What it has loaded so far. A course that it has handed over has a tutor, and stays."""
    if (course := job.notes.get("course")) is None:
        return
    tutors = Membership.objects.filter(course=course, role=Role.TUTOR, is_removed=False).exclude(user=None)
    # One that filled an empty course is gone, and its authors are in use.
    if not tutors.exists() and Course.objects.filter(pk=course).delete()[0]:
        User.objects.filter(pk__in=job.notes["authors"]).delete()


def discard_abandoned() -> None:
    """A worker that is killed can't clear up after itself, and its job may never run again."""
    ended = Job.objects.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED], notes__has_keys=["course", "authors"])
    with transaction.atomic():
        # Locked, so that nobody retries one meanwhile.
        for job in ended.select_for_update():
            discard(job)


def hand_over(hidden: Course, tutor: Membership) -> None:
    """The tutor is either waiting in it, or has an empty course that it fills."""
    for assessment in hidden.assessments.all():
        for kind, _ in by_kind(assessment.questions.all()):
            kind.resume(assessment)
    hidden.members.filter(pk=tutor.pk).update(is_removed=False)
    if tutor.course != hidden:
        for model in owned_by_course():
            model._base_manager.filter(course=hidden).update(course=tutor.course)
        Course.objects.filter(pk=tutor.course_id).update(title=hidden.title)
        hidden.delete()


def _add_authors(rows: list[Row]) -> dict[int, int]:
    """Nobody can sign in as them. A file must not put marks in the name of a real account."""
    authors = [
        User(username=f"{IMPORTED}{uuid4()}", name=row["name"], password=make_password(None), is_active=False)
        for row in rows
    ]
    return {row["id"]: author.pk for row, author in zip(rows, User.objects.bulk_create(authors), strict=True)}


def _instance(table: Table, fields: list[Field], row: Row, course: Course, numbers: Renumbering) -> Model:
    numbers.inside(table, row)
    values = {
        field.attname: numbers.ids[field.related_model].get(row[field.name]) if field.is_relation else row[field.name]
        for field in fields
    }
    return table.model(**values, **({"course": course} if hasattr(table.model, "course_id") else {}))


def _check(course: Course) -> None:
    """Reading every key and result also shows up a file whose rows make no sense, while it can still be undone."""
    for assessment in course.assessments.all():
        for kind, questions in by_kind(assessment.questions.all()):
            if len(kind.describe(questions)) < len(questions):
                raise LookupError("A question has nothing to score it by.")
        if not all(isinstance(item.number, int) for paper in assessment.papers.all() for item in paper.items.values()):
            raise ValueError("A paper has a question whose number is not an integer.")
        Results(assessment).of(assessment.attempts.all())
