"""Giving learners their results."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery
from django.dispatch import Signal
from django.utils.translation import gettext as _

from tutormark.accounts import mail
from tutormark.accounts.models import User
from tutormark.courses import locking, papers, result_links
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Assessment, Attempt, Mark, Paper, Release, Response
from tutormark.courses.refusal import Refused
from tutormark.courses.results import Result, Results
from tutormark.versioning import compute_version

# Attempts to a transaction: few enough that learners who are saving drafts hardly wait.
BATCH = 500

# Sent inside the transaction that stores them, with `assessment` and its new `releases`: at least one.
released = Signal()


@dataclass(frozen=True)
class ReleasePreview:
    """What a list of results rested on when it was shown."""

    last_mark_id: int
    scoring_version: str

    @classmethod
    def from_assessment(cls, assessment: Assessment) -> "ReleasePreview":
        last_mark_id = Mark.objects.aggregate(last=Max("pk", default=0))["last"]
        return cls(last_mark_id, compute_version(vars(Results(assessment))))


def ready_attempts(assessment: Assessment, preview: ReleasePreview | None = None) -> QuerySet[Attempt]:
    """Return the attempts that can be released, without those that were marked after `preview`."""
    attempts = assessment.attempts.filter(state=Attempt.State.READY).select_related("learner__user", "release")
    if preview is None:
        return attempts
    return attempts.exclude(Exists(Response.objects.filter(attempt=OuterRef("pk"), mark__gt=preview.last_mark_id)))


def release(assessment: Assessment, by: User, preview: ReleasePreview | None = None) -> int:
    """Release each attempt whose every answer is decided, and say how many that was.

    With `preview`, only the results that it showed are released. Raises `Refused` if the scoring has changed since.
    """
    count = 0
    told: set[int] = set()
    while ready_attempts(assessment, preview).exists():
        with transaction.atomic():
            locking.lock(assessment.pk)
            if preview and preview.scoring_version != compute_version(vars(Results(assessment))):
                raise Refused(_("The assessment was edited after you opened this page. Check the results again."))
            count += _release_batch(assessment, ready_attempts(assessment, preview), by, told)
    return count


def release_quietly(attempt: Attempt, by: User) -> bool:
    """For a caller that writes to the learner itself. Says whether they now have the attempt's latest result."""
    _release_batch(
        attempt.assessment, ready_attempts(attempt.assessment).filter(pk=attempt.pk), by, {attempt.learner_id}
    )
    return Attempt.objects.filter(pk=attempt.pk, state=Attempt.State.RELEASED).exists()


def release_on_submitting(assessment: Assessment, attempts: Sequence[Attempt]) -> None:
    """In each learner's own name, and with no e-mail. An attempt that needs a tutor stays as it is."""
    results = Results(assessment).of(attempts)
    release_papers = _save_release_papers(assessment, attempts)
    given = Release.objects.bulk_create(
        Release(attempt=attempt, by=user, paper=release_papers[attempt.paper_id], **vars(results[attempt.pk]))
        for attempt in attempts
        if attempt.pk in results and (user := attempt.learner.user)
    )
    if given:
        _point_at_latest_release(Attempt.objects.filter(pk__in=[release.attempt_id for release in given]))
        released.send(Release, assessment=assessment, releases=given)


def _save_release_papers(assessment: Assessment, attempts: Sequence[Attempt]) -> dict[int | None, Paper]:
    """Return the paper to release with, by the `paper_id` of the attempts."""
    paper_ids = {attempt.paper_id for attempt in attempts}
    attempt_papers: dict[int | None, Paper] = Paper.objects.in_bulk(paper_ids - {None})
    return {pk: papers.save_paper(papers.build_release_paper(assessment, attempt_papers.get(pk))) for pk in paper_ids}


def _point_at_latest_release(attempts: QuerySet[Attempt]) -> None:
    latest = Release.objects.filter(attempt=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    attempts.update(state=Attempt.State.RELEASED, release=Subquery(latest))


@transaction.atomic
def _release_batch(assessment: Assessment, ready: QuerySet[Attempt], by: User, told: set[int]) -> int:
    locking.lock(assessment.pk)
    attempts = list(ready[:BATCH])
    sent_back = {pk for kind in KINDS.values() for pk in kind.send_back(assessment, attempts, by)}
    attempts = [attempt for attempt in attempts if attempt.pk not in sent_back]
    results = Results(assessment).of(attempts)
    release_papers = _save_release_papers(assessment, attempts)
    old_papers = Paper.objects.in_bulk({attempt.release.paper_id for attempt in attempts if attempt.release} - {None})
    news = [
        attempt
        for attempt in attempts
        if attempt.release is None
        or not results[attempt.pk].is_same_as(attempt.release)
        or not release_papers[attempt.paper_id].has_same_content(old_papers.get(attempt.release.paper_id))
    ]
    given = Release.objects.bulk_create(
        Release(
            attempt=attempt,
            by=by,
            replaces=attempt.release,
            paper=release_papers[attempt.paper_id],
            **vars(results[attempt.pk]),
        )
        for attempt in news
    )
    _point_at_latest_release(Attempt.objects.filter(pk__in=results))

    changed = _changed_for_the_learner(news, results)
    Attempt.objects.filter(pk__in=[each.pk for each in changed], unread="").update(unread=Attempt.News.RESULT)
    reachable = [attempt for attempt in changed if attempt.learner.address and not attempt.learner.is_removed]
    untold = {attempt.learner_id: attempt for attempt in reachable if attempt.learner_id not in told}
    mail.post([_notice(assessment, attempt) for attempt in untold.values()])
    told.update(untold)
    if given:
        released.send(Release, assessment=assessment, releases=given)
    return len(attempts)


def _changed_for_the_learner(attempts: list[Attempt], results: dict[int, Result]) -> list[Attempt]:
    """A mark that was confirmed again as it stood, or changed and undone, is recorded but is no news."""
    alike = {
        each: each.release for each in attempts if each.release and _figures(each.release) == _figures(results[each.pk])
    }
    marks = Mark.objects.filter(response__attempt__in=alike).in_bulk()

    def answers(result: Result | Release) -> dict[int, tuple]:
        used = [marks[pk] for pk in result.mark_ids]
        return {mark.response_id: (mark.score, mark.areas, mark.comment, mark.details) for mark in used}

    return [each for each in attempts if each not in alike or answers(alike[each]) != answers(results[each.pk])]


def _figures(result: Result | Release) -> tuple:
    return result.total, result.pass_mark, result.areas


def _notice(assessment: Assessment, attempt: Attempt) -> mail.Draft:
    context = {"learner": attempt.learner, "assessment": assessment, "is_update": attempt.release is not None}
    return mail.letter(attempt.learner.address, "result", **context, **result_links.for_letter(attempt))
