"""Adding, ordering and removing an assessment's questions, and opening it to learners."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses import answering, change_log, locking, marks, papers
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Area, Assessment, Attempt, Course, Question, Relevance, Response
from tutormark.courses.refusal import Refused

BLANK_DRAFT = Q(state=Response.State.DRAFT, text="", conflicting_drafts=None)


@transaction.atomic
def save_question(question: Question, relevance: Mapping[Area, int]) -> None:
    if question.pk is None:
        question.number = question.assessment.questions.count() + 1
    was_dropped = Question.objects.filter(pk=question.pk, is_dropped=True).exists()
    question.save()
    if question.is_dropped != was_dropped:
        undecided = question.responses.filter(state__in=[Response.State.WAITING, Response.State.REVIEW])
        marks.settle(Attempt.objects.filter(pk__in=undecided.values("attempt")))
    question.relevances.all().delete()
    Relevance.objects.bulk_create(
        Relevance(question=question, area=area, level=level) for area, level in relevance.items() if level
    )


@transaction.atomic
def move_up(question: Question, user: User, seen_number: int | None = None) -> None:
    """Swap it with the question above. Raises `Refused` if its number is no longer `seen_number`."""
    locking.lock(question.assessment_id)
    question.refresh_from_db(fields=["number"])
    if seen_number not in (None, question.number):
        raise Refused(_("The order was changed after you opened this page. Check it, and move the question again."))
    if question.assessment.questions.filter(number=question.number - 1).update(number=question.number):
        Question.objects.filter(pk=question.pk).update(number=question.number - 1)
        change_log.log_change(
            question.assessment,
            user,
            lambda: _("%(question)s: position") % {"question": question},
            str(question.number),
            str(question.number - 1),
        )


@transaction.atomic
def delete_question(question: Question) -> None:
    assessment = question.assessment
    locking.lock(assessment.pk)
    _lock_drafts(assessment)
    question.refresh_from_db(fields=["number"])
    if question.responses.exclude(BLANK_DRAFT).exists():
        raise Refused(_("Learners have answered this question, so it can't be deleted."))
    if assessment.is_open and not assessment.counted_questions.exclude(pk=question.pk).exists():
        raise Refused(_("An open assessment needs a question. Close it first."))
    papers.send_deletion_to_drafts(question)
    assessment.questions.filter(number__gt=question.number).update(number=F("number") - 1)
    question.delete()


def _lock_drafts(assessment: Assessment) -> None:
    """Hold up autosaves, so that none stores an answer between a check for answers and a deletion."""
    list(assessment.attempts.filter(state=Attempt.State.DRAFT).select_for_update().values_list("pk"))


def can_drop(question: Question) -> bool:
    others = question.assessment.counted_questions.exclude(pk=question.pk)
    answers = Response.objects.filter(attempt=OuterRef("pk"), question__in=others)
    submitted = question.assessment.attempts.exclude(state__in=Attempt.PRIVATE)
    return others.exists() and not submitted.exclude(Exists(answers)).exists()


def set_open(assessment: Assessment, is_open: bool) -> None:
    if is_open and not assessment.counted_questions.exists():
        raise Refused(_("Add a question before you open this assessment."))
    if is_open and assessment.course.is_archived:
        raise Refused(_("This course is archived. Restore it in its settings before you open an assessment."))
    assessment.is_open = is_open
    assessment.save(update_fields=["is_open"])


@transaction.atomic
def set_archived(course: Course, is_archived: bool) -> None:
    """Archiving closes every assessment. Raises `Refused` if a learner is writing one."""
    locking.lock_course(course.pk)
    if is_archived:
        for assessment in course.assessments.all():
            locking.lock(assessment.pk)
        for assessment in course.assessments.filter(is_open=True):
            if answering.get_drafts_in_progress(assessment).exists():
                raise Refused(_("Learners are writing “%(assessment)s”. Close it first.") % {"assessment": assessment})
        course.assessments.update(is_open=False)
    Course.objects.filter(pk=course.pk).update(is_archived=is_archived)


def can_delete(assessment: Assessment) -> bool:
    """Only where nobody's work would be lost: a mistaken upload can be made again."""
    reviewed = assessment.questions.filter(kind__in=[kind.key for kind in KINDS.values() if kind.needs_review])
    marked = Response.objects.filter(question__in=reviewed, mark__isnull=False)
    written = Response.objects.filter(attempt=OuterRef("pk")).exclude(BLANK_DRAFT)
    disposable = Q(is_uploaded=True, release=None) | Q(~Exists(written), state=Attempt.State.DRAFT)
    return not marked.exists() and not assessment.attempts.exclude(disposable).exists()


@transaction.atomic
def delete_assessment(assessment: Assessment) -> None:
    locking.lock(assessment.pk)
    _lock_drafts(assessment)
    if not can_delete(assessment):
        raise Refused(_("This assessment holds learners' answers or tutors' marks, so it can't be deleted."))
    course = assessment.course
    assessment.delete()
    course.members.filter(user=None, is_on_roster=False).exclude(pk__in=Attempt.objects.values("learner")).delete()
