"""A learner's attempt: starting it, and submitting it or having it collected."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses import locking, papers, release
from tutormark.courses.kinds import by_kind, responses_by_kind
from tutormark.courses.models import Assessment, Attempt, ConflictingDraft, Membership, Paper, Response
from tutormark.courses.refusal import Refused

COLLECTION_BATCH_SIZE = 100

# A kind sends this, with `assessment_id`, after answers that it had queued may have stopped waiting.
premarked = Signal()


@dataclass(frozen=True)
class Standing:
    """Where one learner is with one assessment."""

    assessment: Assessment
    attempts: Sequence[Attempt]

    @classmethod
    def of(cls, learner: Membership, assessment: Assessment) -> "Standing":
        return cls(assessment, list(learner.attempts.filter(assessment=assessment).select_related("release")))

    @property
    def draft(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.state == Attempt.State.DRAFT), None)

    @property
    def submitted(self) -> list[Attempt]:
        return [attempt for attempt in self.attempts if attempt.state != Attempt.State.DRAFT]

    @property
    def attempts_left(self) -> int:
        return max(0, self.assessment.attempts_allowed - len(self.submitted))

    @property
    def awaits_result(self) -> bool:
        return not self.assessment.is_practice and any(attempt.release is None for attempt in self.submitted)

    @property
    def sees_key(self) -> bool:
        return self.assessment.shows_missed or not self.attempts_left

    @property
    def best(self) -> Attempt | None:
        """The released attempt that counts: the highest, and of equals the first."""
        released = [(attempt.release.total, attempt) for attempt in self.attempts if attempt.release]
        return max(released, key=lambda scored: scored[0])[1] if released else None

    @property
    def why_not_answer(self) -> str:
        if not self.assessment.is_open:
            return _("This assessment is closed.")
        if not self.attempts_left:
            return _("You have used all your attempts.")
        if self.awaits_result:
            return _("You can try again once your last attempt is marked.")
        return ""


def standings(learners: Sequence[Membership]) -> list[Standing]:
    """With each assessment that one person can see in these courses."""
    attempts = defaultdict(list)
    for attempt in Attempt.objects.filter(learner__in=learners).select_related("release"):
        attempts[attempt.assessment_id].append(attempt)
    assessments = Assessment.objects.filter(course__in=[learner.course_id for learner in learners])
    return [Standing(each, attempts[each.pk]) for each in assessments if each.is_open or attempts[each.pk]]


@locking.atomic_in_turn()
def start(learner: Membership, assessment: Assessment) -> Attempt:
    """A new draft, or the one that is under way."""
    locking.lock(assessment.pk)
    assessment.refresh_from_db(fields=["is_open", "instructions", "attempts_allowed"])
    standing = Standing.of(learner, assessment)
    if standing.why_not_answer:
        raise Refused(standing.why_not_answer)
    return standing.draft or create_draft(learner, assessment)


def create_draft(learner: Membership, assessment: Assessment) -> Attempt:
    paper = papers.save_paper(papers.build_current_paper(assessment))
    return assessment.attempts.create(learner=learner, paper=paper, started_at=timezone.now())


@locking.atomic_in_turn()
def submit(attempt: Attempt, shown_paper_id: int | None = None) -> None:
    """Submit the saved draft. Submitting it again changes nothing.

    `shown_paper_id` is the paper of the page that the learner submits from. Raises `Refused`, and keeps the draft, if
    the learner has something to see or choose first, or may no longer submit.
    """
    locking.lock(attempt.assessment_id)
    draft = _lock_drafts(Attempt.objects.filter(pk=attempt.pk)).first()
    if draft is None:
        return
    if not draft.assessment.is_open:
        raise Refused(_("This assessment was closed before you submitted. Your draft is saved: tell your tutor."))
    if not Standing.of(draft.learner, draft.assessment).attempts_left:
        # The tutor allowed fewer since this draft began, and the learner may have been shown the key.
        raise Refused(_("You have used all your attempts. Your draft is saved: tell your tutor."))
    latest = papers.get_latest_paper(draft)
    # The page offers no choice under a dropped question. Its versions are kept, as in a collected draft.
    asked_ids = [pk for pk, item in latest.items.items() if not item.is_dropped]
    if ConflictingDraft.objects.filter(response__attempt=draft, response__question__in=asked_ids).exists():
        raise Refused(_("Not submitted yet: an answer was changed in two places. Choose which version to keep."))
    shown = draft.paper if shown_paper_id in (None, draft.paper_id) else Paper.objects.filter(pk=shown_paper_id).first()
    if shown and (unseen_items := papers.find_unseen_items(shown, latest)):
        message = _(
            "Not submitted yet: your tutor has added or changed a question. Check this, then submit: %(items)s."
        )
        raise Refused(message % {"items": ", ".join(map(str, unseen_items.values()))})
    draft.paper = draft.pending_paper or draft.paper
    _submit_drafts(draft.assessment, [draft], None)


def submit_for_learner(attempt: Attempt) -> None:
    """Submit `attempt` as it is saved, if it is a draft. The caller holds the assessment's lock."""
    if draft := _lock_drafts(Attempt.objects.filter(pk=attempt.pk)).first():
        _submit_drafts(draft.assessment, [draft], None)


def get_drafts_in_progress(assessment: Assessment) -> QuerySet[Attempt]:
    """Return the draft attempts of current members. A practice draft is private, and is never included."""
    drafts = assessment.attempts.filter(state=Attempt.State.DRAFT, learner__is_removed=False)
    return drafts.none() if assessment.is_practice else drafts


def get_collectable_drafts(assessment: Assessment) -> QuerySet[Attempt]:
    """Return the drafts in progress whose learners have an attempt left. The others may have been shown the key."""
    submitted = assessment.attempts.filter(~Q(state=Attempt.State.DRAFT), learner=OuterRef("learner")).order_by()
    submitted_count = Subquery(submitted.values("learner").annotate(count=Count("pk")).values("count"))
    drafts = get_drafts_in_progress(assessment).alias(submitted_count=Coalesce(submitted_count, 0))
    return drafts.filter(submitted_count__lt=F("assessment__attempts_allowed"))


def collect_drafts(assessment: Assessment, tutor: User) -> int:
    """Submit the collectable drafts of a closed assessment as they are saved, and return how many there were."""
    collected_count = 0
    while True:
        with locking.atomic_in_turn():
            locking.lock(assessment.pk)
            if Assessment.objects.filter(pk=assessment.pk, is_open=True).exists():
                raise Refused(_("Close the assessment before you collect its drafts."))
            drafts = list(_lock_drafts(get_collectable_drafts(assessment))[:COLLECTION_BATCH_SIZE])
            if not drafts:
                return collected_count
            _submit_drafts(drafts[0].assessment, drafts, tutor)
        collected_count += len(drafts)


def _lock_drafts(attempts: QuerySet[Attempt]) -> QuerySet[Attempt]:
    drafts = attempts.filter(state=Attempt.State.DRAFT).select_for_update(of=["self"])
    return drafts.select_related("assessment", "learner__user").prefetch_related("paper", "pending_paper")


def _submit_drafts(assessment: Assessment, drafts: Sequence[Attempt], collected_by: User | None) -> None:
    questions = assessment.questions.in_bulk()
    saved: dict[int, dict[int, Response]] = defaultdict(dict)
    for response in Response.objects.filter(attempt__in=drafts):
        saved[response.attempt_id][response.question_id] = response
    responses = []
    drafts_by_paper = defaultdict(list)
    for draft in drafts:
        answered_ids = {pk for pk, response in saved[draft.pk].items() if response.text}
        paper = papers.build_final_paper(draft, questions, answered_ids)
        if not paper.has_same_content(draft.paper):
            draft.paper = papers.save_paper(paper)
        drafts_by_paper[draft.paper].append(draft.pk)
        # A dropped question keeps an answer that has text, so that undoing the drop brings it back to review.
        asked_ids = {pk for pk, item in paper.items.items() if not item.is_dropped and not questions[pk].is_dropped}
        for pk in sorted(asked_ids | answered_ids):
            responses.append(saved[draft.pk].pop(pk, Response(attempt=draft)))
            responses[-1].question = questions[pk]
    Response.objects.filter(pk__in=[blank.pk for blanks in saved.values() for blank in blanks.values()]).delete()
    Response.objects.bulk_create(response for response in responses if response.pk is None)
    state = Attempt.State.PRACTICE if assessment.is_practice else Attempt.State.MARKING
    for final_paper, attempt_ids in drafts_by_paper.items():
        Attempt.objects.filter(pk__in=attempt_ids).update(
            state=state, submitted_at=timezone.now(), collected_by=collected_by, paper=final_paper, pending_paper=None
        )

    if assessment.is_practice:
        for kind, _questions in by_kind(questions.values()):
            for draft in drafts:
                kind.receive_practice(draft)
        return
    Response.objects.filter(attempt__in=drafts).update(state=Response.State.WAITING)
    for response in responses:
        response.state = Response.State.WAITING
    hand_over(assessment, responses)
    if assessment.is_self_assessed:
        release.release_on_submitting(assessment, drafts)


def hand_over(assessment: Assessment, responses: Sequence[Response]) -> None:
    """Give newly submitted answers to their kinds."""
    for kind, own in responses_by_kind(responses):
        kind.receive(assessment, own)
