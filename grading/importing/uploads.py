"""Turning an uploaded rubric and table of answers into an assessment. The preview and the import read them alike."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import intcomma
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from grading import rubrics
from grading.importing.scripts import ListedScript, sort_into_scripts
from grading.importing.tables import FullMarks, ListedAnswer, ListedQuestion, read_answers, read_rubric
from grading.models import Concept, Upload
from grading.suggesting import premarking
from tutormark.accounts.models import User
from tutormark.courses import bulk
from tutormark.courses.collected import Script, store_scripts
from tutormark.courses.learner_resolution import LearnerResolver
from tutormark.courses.models import Assessment, Course, Membership, Question, Response
from tutormark.files.problems import FileProblem
from tutormark.files.reading import Source
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

MOST_QUESTIONS = 1000
# Answers to a transaction: few enough that learners who are saving drafts hardly wait.
BATCH = 2000


@dataclass(frozen=True)
class Contents:
    questions: dict[str, ListedQuestion]
    answers: list[ListedAnswer]
    scripts: list[ListedScript]

    @classmethod
    def read(cls, rubric: Source, table: Source) -> "Contents":
        questions = read_rubric(rubric)
        if len(questions) > MOST_QUESTIONS:
            reason = _("an assessment can have at most %(count)s questions.") % {"count": intcomma(MOST_QUESTIONS)}
            raise FileProblem(rubric.name, reason)
        answers = read_answers(table, questions)
        return cls(questions, answers, sort_into_scripts(answers))

    @property
    def ambiguous(self) -> list[ListedQuestion]:
        return [question for question in self.questions.values() if question.is_ambiguous]

    @property
    def with_gaps(self) -> list[ListedScript]:
        """Learners with no row for some question."""
        return [each for each in self.scripts if not each.is_anonymous and len(each.answers) < len(self.questions)]

    def resolve_learners(self, course: Course, choices: Mapping[str, str], run: Run | None = None) -> LearnerResolver:
        people = {script.first_row: script.learner for script in self.scripts if not script.is_anonymous}
        resolver = LearnerResolver(course, people, run)
        resolver.resolve(choices)
        return resolver


def keep(course: Course, rubric: File, answers: File) -> Upload:
    upload = Upload(course=course, rubric_name=rubric.name or "", answers_name=answers.name or "")
    return upload.keep(rubric=rubric, answers=answers)


@transaction.atomic
def confirm(
    upload: Upload,
    assessment: Assessment,
    by: User,
    meaning: FullMarks | None,
    *,
    fills_gaps: bool,
    learner_choices: Mapping[str, str],
) -> None:
    """Create the questions now, and leave the answers to a worker. Confirming again changes nothing."""
    if not Upload.objects.select_for_update().filter(pk=upload.pk, assessment=None).exists():
        return
    assessment.save()
    for number, listed in enumerate(read_rubric(upload.rubric).values(), start=1):
        question = assessment.questions.create(kind=rubrics.KIND, number=number, code=listed.id, text=listed.text)
        concepts = [(concept.text, concept.weight) for concept in listed.concepts.values()]
        rubric = rubrics.add_version(question, rubrics.Wording(concepts, listed.full_marks(meaning)), by)
        coded = zip(listed.concepts, rubric.criteria.all(), strict=True)
        bulk.update(Concept, ["code"], [(code, criterion.concept_id) for code, criterion in coded])
    job = store_answers.enqueue(upload_id=upload.pk)
    Upload.objects.filter(pk=upload.pk).update(
        assessment=assessment, fills_gaps=fills_gaps, learner_choices=learner_choices, job=job
    )


@task("grading.store_answers", Queue.GENERAL)
def store_answers(run: Run, upload_id: int) -> None:
    upload = Upload.objects.filter(pk=upload_id).exclude(parcel=None).first()
    if upload is None or upload.assessment is None:
        return
    row = Upload.objects.filter(pk=upload_id)
    contents = Contents.read(upload.rubric, upload.answers)
    scripts, resolver = contents.scripts, contents.resolve_learners(upload.course, upload.learner_choices, run)
    questions = {question.code: question for question in upload.assessment.questions.exclude(code="")}
    step = max(1, BATCH // (len(questions) if upload.fills_gaps else max(len(each.answers) for each in scripts)))
    for start in range(upload.stored, len(scripts), step):
        batch = scripts[start : start + step]
        included = {
            listed.first_row: _script(listed, resolver.members.get(listed.first_row), questions, upload.fills_gaps)
            for listed in batch
            if listed.is_anonymous or listed.first_row in resolver.members
        }
        answered = {first_row: script for first_row, script in included.items() if script.responses}
        with run.batch():
            if not row.filter(stored=start).update(stored=start + len(batch)):
                return
            resolver.save_members(answered)
            responses = store_scripts(upload.assessment, list(answered.values()))
            premarking.queue(upload.assessment, responses)
        run.checkpoint()
        run.progress(start + len(batch), len(scripts))
    upload.drop_files()


def _script(
    listed: ListedScript, member: Membership | None, questions: dict[str, Question], fills_gaps: bool
) -> Script:
    # A tutor may have deleted a question before its answers arrived.
    given = {code: answer for code, answer in listed.answers.items() if code in questions}
    responses = [Response(question=questions[code], code=answer.id, text=answer.text) for code, answer in given.items()]
    if fills_gaps and not listed.is_anonymous:
        responses += [Response(question=question) for code, question in questions.items() if code not in given]
    return Script(listed.learner, listed.is_anonymous, responses, member)
