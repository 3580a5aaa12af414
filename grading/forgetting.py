"""What the engine keeps of answers apart from their own rows: suggestions, shared by text, and fine-tuned versions."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Min, QuerySet
from django.utils.translation import gettext as _

from grading import rubrics
from grading.fine_tuning import training, tuned_files
from grading.models import RubricDraft, Suggestion, SureBatch, Survey, Training, Trial
from grading.suggesting import model_loader
from tutormark.accounts.models import User
from tutormark.courses.models import Course, Mark, Membership, Response
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

BATCH = 900


def suggestions_for(responses: QuerySet[Response]) -> QuerySet[Suggestion]:
    digests = _digests(responses.filter(question__kind=rubrics.KIND))
    found = [
        pk
        for question, own in digests.items()
        for pk in Suggestion.objects.filter(concept__question=question, digest__in=own).values_list("pk", flat=True)
    ]
    return Suggestion.objects.filter(pk__in=found)


def forget(course: Course, learners: Sequence[Membership]) -> None:
    responses = Response.objects.filter(attempt__learner__in=learners, question__kind=rubrics.KIND)
    for question_id in set(responses.values_list("question", flat=True)):
        _keep_only(question_id, Response.objects.filter(question=question_id).exclude(attempt__learner__in=learners))
        # A worker may be reading one of these answers now. This follows it in the queue.
        forget_unused.enqueue(question_id=question_id)
    # A sample that has lost some of its answers vouches for less than it says.
    SureBatch.objects.filter(state=SureBatch.State.DRAWN, items__response__in=responses).delete()
    # A survey points into answers, and a tutor may have pasted one to try a rubric. Neither is a record.
    Survey.objects.filter(question__in=responses.values("question")).delete()
    Trial.objects.filter(assessment__course=course).delete()
    RubricDraft.objects.filter(assessment__course=course).delete()
    if first_marked := Mark.objects.filter(response__in=responses).aggregate(first=Min("at"))["first"]:
        course.trainings.filter(read_at__gte=first_marked).update(saw_erased=True)


@task("grading.forget_unused", Queue.MARKING)
def forget_unused(run: Run, question_id: int) -> None:
    _keep_only(question_id, Response.objects.filter(question=question_id))


def _keep_only(question_id: int, responses: QuerySet[Response]) -> None:
    """Another learner may have written just the same, and still needs the suggestion."""
    # Read first, so that the suggestion for an answer that arrives meanwhile isn't among them.
    stored = list(Suggestion.objects.filter(concept__question=question_id).values_list("pk", "digest"))
    needed = _digests(responses)[question_id]
    unused = [pk for pk, digest in stored if digest not in needed]
    for start in range(0, len(unused), BATCH):
        Suggestion.objects.filter(pk__in=unused[start : start + BATCH]).only("pk").delete()


def _digests(responses: QuerySet[Response]) -> dict[int, set[str]]:
    """By the question's id."""
    found = defaultdict(set)
    for response in responses.only("question", "text").iterator():
        found[response.question_id].add(response.digest)
    return found


def flagged(course: Course) -> QuerySet[Training]:
    return course.trainings.filter(saw_erased=True, is_deleted=False, report__isnull=False).order_by("number")


def warnings(course: Course) -> list[str]:
    said = _("Fine-tuned version %(number)s may have learned from a learner who has since been erased.")
    return [said % {"number": version.number} for version in flagged(course)]


@transaction.atomic
def delete_version(version: Training, by: User) -> None:
    """Its files go, and its report and its place in the history stay."""
    if model_loader.active_training(version.course_id) == version:
        training.activate(version.course, None, by)
    Training.objects.filter(pk=version.pk).update(is_deleted=True)
    transaction.on_commit(lambda: tuned_files.forget(version.folder))
