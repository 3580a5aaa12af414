"""A learner asks a tutor to look again at one released mark, and the tutor replies."""

from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import locking, marks, papers, release, result_links
from tutormark.courses.kinds import KINDS, Tick
from tutormark.courses.models import Assessment, Attempt, Mark, Regrade, Reply, Response
from tutormark.courses.refusal import Refused

HUNDRED = Decimal(100)


def waiting() -> QuerySet[Regrade]:
    return Regrade.objects.filter(reply=None)


def waiting_by_assessment(assessments: Sequence[Assessment]) -> Counter[int]:
    return Counter(waiting().filter(assessment__in=assessments).values_list("assessment", flat=True))


def with_replies() -> QuerySet[Regrade]:
    return Regrade.objects.select_related("mark__response", "reply__mark", "reply__by").order_by("pk")


def why_not_ask(attempt: Attempt, mark: Mark, earlier: list[Regrade]) -> str:
    """`mark` is a released one, and `earlier` has the requests about its answer."""
    if any(each.is_open for each in earlier):
        return _("You have already asked about this answer. Your tutor's reply will appear under it.")
    if any(each.reply.mark.score == mark.score == each.mark.score for each in earlier):
        return _("A tutor has already looked again at this mark.")
    if not attempt.assessment.allows_regrades:
        return _("This assessment takes no regrade requests. Talk to your tutor.")
    if mark.score == 1:
        return _("This answer already has full marks.")
    return ""


@transaction.atomic
def ask(attempt: Attempt, mark: Mark, reason: str, *, came_by_link: bool = False) -> Regrade:
    assessment = attempt.assessment
    locking.lock(assessment.pk)
    if why_not := why_not_ask(attempt, mark, list(with_replies().filter(mark__response=mark.response_id))):
        raise Refused(why_not)
    # Tutors who have been told of one that still waits will find this one beside it.
    if not waiting().filter(assessment=assessment).exists():
        context = {"assessment": assessment, "path": reverse("regrades", args=[assessment.pk])}
        reachable = [tutor for tutor in assessment.course.tutors if tutor.address]
        mail.post([mail.letter(tutor.address, "regrade_asked", tutor=tutor, **context) for tutor in reachable])
    return assessment.regrades.create(mark=mark, reason=reason, came_by_link=came_by_link)


def reply(
    regrade: Regrade,
    text: str,
    by: User,
    *,
    seen_mark: int | None,
    present: Collection[int] | None = None,
    score: Decimal | None = None,
) -> None:
    """The concepts in `present`, and then a percentage in `score`, change the mark. A changed mark is released.

    Raises `marks.Stale` if the answer has been marked since the tutor saw it.
    """
    with transaction.atomic():
        locking.lock(regrade.assessment_id)
        if not waiting().filter(pk=regrade.pk).exists():
            raise Refused(_("This request already has a reply."))
        answer = Response.objects.select_related("mark", "attempt__release").get(pk=regrade.mark.response_id)
        if answer.mark_id != seen_mark:
            raise marks.Stale
        if answer.mark is None or answer.mark.score is None:
            raise Refused(_("This answer is back in review. Decide it first, then reply."))
        answer.mark.response = answer
        mark = answer.mark if present is None else _tick(answer.mark, present, by)
        mark = mark if score is None else _set_score(mark, score, text, by)
        if is_released(mark, answer.attempt) or release.release_quietly(answer.attempt, by):
            Reply.objects.create(regrade=regrade, text=text, mark=mark, by=by)
            _tell_learner(regrade, answer, text)
            return
    # Out here, so that the new mark is kept.
    raise Refused(
        _("The mark is saved, but this attempt has an answer to review. Decide that one, then send your reply again.")
    )


def has_replied(regrade: Regrade, text: str, by: User) -> bool:
    return Reply.objects.filter(regrade=regrade, by=by, text=text).exists()


def standing_mark(answer: Response) -> Mark | None:
    return answer.mark if answer.mark and answer.mark.score is not None else None


def ticks(answer: Response) -> list[Tick]:
    """The concepts that a reply can tick again."""
    mark = standing_mark(answer)
    return KINDS[answer.question.kind].ticks(mark) if mark else []


def is_released(mark: Mark, attempt: Attempt) -> bool:
    return attempt.release is not None and mark.pk in attempt.release.mark_ids


def _tick(old: Mark, present: Collection[int], by: User) -> Mark:
    kind = KINDS[old.response.question.kind]
    is_changed = any(tick.is_present != (tick.concept_id in present) for tick in kind.ticks(old))
    return kind.tick_again(old, present, by) if is_changed else old


def _set_score(old: Mark, score: Decimal, reason: str, by: User) -> Mark:
    """It keeps what the old one rested on, so the learner's feedback reads as before, whatever the kind."""
    new = Mark(response=old.response, replaces=old, act=Mark.Act.DECIDED, by=by, earned=score, out_of=HUNDRED)
    new.override_reason, new.comment, new.details = reason, old.comment, old.details
    if new.score == old.score:
        return old
    marks.record([new])
    return new


def _tell_learner(regrade: Regrade, answer: Response, text: str) -> None:
    Attempt.objects.filter(pk=answer.attempt_id).update(unread=Attempt.News.REPLY)
    learner = answer.attempt.learner
    if learner.address and not learner.is_removed:
        # An address that is not confirmed may be somebody else's, so it gets only the link, which needs a sign-in.
        item = papers.get_latest_paper(answer.attempt).get_item(answer.question)
        context = {"assessment": regrade.assessment, "question": item, "text": learner.email and text}
        link = result_links.for_letter(answer.attempt)
        mail.post([mail.letter(learner.address, "regrade_reply", learner=learner, **context, **link)])
