"""Turning an uploaded key and table of responses into an assessment. The preview and the import read them alike."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from mcq import keys, marking
from mcq.engine.schemes import Scheme
from mcq.models import KeyVersion, Upload
from mcq.tables.exams import Exam
from tutormark.accounts.models import User
from tutormark.courses import bulk, locking
from tutormark.courses.collected import Script, store_attempts
from tutormark.courses.learner_resolution import LearnerResolver
from tutormark.courses.models import Area, Assessment, Course, Question, Relevance, Response
from tutormark.courses.person import Person
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run
from tutormark.text import fold_text

# Responses to a transaction: few enough that learners who are saving drafts hardly wait.
BATCH = 30_000
ENTIRELY = 4


def keep(course: Course, key: File, responses: File, blank: str) -> Upload:
    upload = Upload(course=course, key_name=key.name or "", answers_name=responses.name or "", blank=blank)
    return upload.keep(key=key, answers=responses)


def known_areas(course: Course) -> dict[str, Area]:
    return {fold_text(area.name): area for area in course.areas.all()}


def resolve_learners(exam: Exam, course: Course, choices: Mapping[str, str], run: Run | None = None) -> LearnerResolver:
    people = {row: person for row, person in zip(exam.learner_rows, exam.learners, strict=True) if person.name}
    resolver = LearnerResolver(course, people, run)
    resolver.resolve(choices)
    return resolver


@transaction.atomic
def confirm(
    upload: Upload, exam: Exam, assessment: Assessment, scheme: Scheme, by: User, learner_choices: Mapping[str, str]
) -> None:
    """Create the questions now, and leave the responses to a worker. Confirming again changes nothing."""
    if not Upload.objects.select_for_update().filter(pk=upload.pk, assessment=None).exists():
        return
    assessment.save()
    areas = known_areas(assessment.course)
    areas |= {
        fold_text(name): assessment.course.areas.create(name=name)
        for name in exam.areas
        if fold_text(name) not in areas
    }
    questions = Question.objects.bulk_create(
        Question(assessment=assessment, kind=keys.KIND, number=number, code=item.name, text=item.text)
        for number, item in enumerate(exam.items, start=1)
    )
    pairs = list(zip(questions, exam.items, strict=True))
    KeyVersion.objects.bulk_create(keys.new_version(question, item.key(scheme), by) for question, item in pairs)
    Relevance.objects.bulk_create(
        Relevance(question=question, area=areas[fold_text(item.area)], level=ENTIRELY)
        for question, item in pairs
        if item.area
    )
    job = store_responses.enqueue(upload_id=upload.pk)
    Upload.objects.filter(pk=upload.pk).update(assessment=assessment, learner_choices=learner_choices, job=job)


@task("mcq.store_responses", Queue.GENERAL)
def store_responses(run: Run, upload_id: int) -> None:
    upload = Upload.objects.filter(pk=upload_id).exclude(parcel=None).first()
    if upload is None or upload.assessment is None:
        return
    row, exam = Upload.objects.filter(pk=upload_id), upload.read()
    resolver = resolve_learners(exam, upload.course, upload.learner_choices, run)
    scripts = [
        replace(script, member=resolver.members.get(row_number))
        for row_number, script in zip(exam.learner_rows, _scripts(exam.learners), strict=True)
    ]
    step = BATCH // len(exam.items)
    for start in range(upload.stored, len(scripts), step):
        batch = slice(start, min(start + step, len(scripts)))
        with run.batch():
            locking.lock(upload.assessment.pk)
            if not row.filter(stored=start).update(stored=batch.stop):
                return
            # A tutor may have deleted a question before its responses arrived.
            questions = dict(upload.assessment.questions.values_list("code", "pk"))
            indexes = [
                index for index in range(start, batch.stop) if scripts[index].is_anonymous or scripts[index].member
            ]
            answers = {
                questions[item.name]: [item.answers[index] for index in indexes]
                for item in exam.items
                if item.name in questions
            }
            resolver.save_members(exam.learner_rows[batch])
            store_scored(upload.assessment, [scripts[index] for index in indexes], answers)
        run.checkpoint()
        run.progress(batch.stop, len(scripts))
    upload.drop_files()


def _scripts(learners: Sequence[Person]) -> list[Script]:
    """Those with no name are numbered, with zeros in front so that they sort."""
    nameless, digits = _("Learner %(number)s"), len(str(len(learners)))
    return [
        Script(person if person.name else Person(nameless % {"number": f"{number:0{digits}}"}, ""), not person.name, [])
        for number, person in enumerate(learners, start=1)
    ]


def store_scored(assessment: Assessment, scripts: Sequence[Script], answers: Mapping[int, Sequence[str]]) -> None:
    """`answers` has, by the question's id, what each script ticked."""
    attempts = [attempt.pk for attempt in store_attempts(assessment, scripts)]
    response = bulk.Stencil(Response(state=Response.State.DECIDED), ["attempt_id", "question_id", "text"])
    # Question by question, which is the order of most of the table's indexes.
    bulk.insert(
        (response, (attempt, question, ticked))
        for question, given in answers.items()
        for attempt, ticked in zip(attempts, given, strict=True)
    )
    marking.mark_new(Response.objects.filter(attempt__in=attempts), keys.in_force(answers))
