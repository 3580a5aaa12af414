"""A colleague marks a decided answer again, seeing neither the suggestion nor the first mark. No mark changes."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils.translation import gettext as _

from grading import rubrics
from grading.auditing import audit
from grading.models import BlindVerdict
from grading.verdicts import Verdicts
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.models import Mark, Question, Response
from tutormark.courses.refusal import Refused

COLLEAGUE = BlindVerdict.Against.COLLEAGUE


def candidates(question: Question, tutor: User) -> QuerySet[Response]:
    """Answers that a colleague read and decided by their concepts, and in which this tutor has had no say."""
    history = Mark.objects.filter(response=OuterRef("pk"))
    # As a sum, or SQLite would go through all of the tutor's marks for each answer.
    own = history.alias(marker=F("by") + 0).filter(marker=tutor.pk).exclude(act=Mark.Act.RESCORED)
    return (
        question.responses.filter(state=Response.State.DECIDED, mark__override_reason="")
        .exclude(text="")
        .exclude(Exists(own))
        .filter(Exists(history.filter(act=Mark.Act.DECIDED)))
        .exclude(Exists(BlindVerdict.objects.filter(response=OuterRef("pk"), against=COLLEAGUE)))
        # Last, since it is the slowest to test.
        .exclude(mark__details__verdicts={})
    )


def next_answer(question: Question, tutor: User) -> Response | None:
    """In the order of the audit's lots: a random sample however early the tutor stops, with audited answers first."""
    return candidates(question, tutor).order_by(audit.LOT, "pk").first()


@transaction.atomic
def record(response: Response, rubric_id: int, present: Collection[int], by: User) -> None:
    """Store a second mark. The same one again changes nothing. Raises `Refused`, with the reason, if it is not kept."""
    locking.lock(response.question.assessment_id)
    response.refresh_from_db(fields=["mark"])
    stored_verdicts = list(BlindVerdict.objects.filter(response=response, against=COLLEAGUE).select_related("by"))
    if stored_verdicts:
        is_repeat = all(
            verdict.by == by and verdict.present == (verdict.concept_id in present) for verdict in stored_verdicts
        )
        if is_repeat:
            return
        message = _("%(tutor)s has already second-marked that answer, so this second mark was not kept.")
        raise Refused(message % {"tutor": stored_verdicts[0].by})
    is_candidate = candidates(response.question, by).filter(pk=response.pk).exists()
    if not is_candidate or rubrics.rubric_of(response.question).pk != rubric_id:
        raise Refused(_("That answer has changed since, so your second mark was not kept."))
    first = {concept: each.present for concept, each in Verdicts.of(response.mark).by_concept.items()}
    audit.compare(response, present, first, COLLEAGUE, by)


def latest(question: Question, tutor: User) -> int | None:
    """The id of the answer that this tutor second-marked last."""
    own = BlindVerdict.objects.filter(concept__question=question, against=COLLEAGUE, by=tutor)
    return own.order_by("-pk").values_list("response", flat=True).first()
