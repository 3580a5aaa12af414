"""Snapshots of an assessment's questions: those that an attempt is given, and those that a release shows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, replace

from django.db.models import QuerySet

from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Assessment, Attempt, Paper, PaperItem, Question, Release
from tutormark.versioning import compute_version


def build_paper(assessment_id: int, instructions: str, items: Mapping[int, PaperItem]) -> Paper:
    """Return an unsaved paper. `items` is keyed by question id."""
    questions = {str(question_id): asdict(item) for question_id, item in items.items()}
    return Paper(assessment_id=assessment_id, instructions=instructions, questions=questions)


def save_paper(paper: Paper) -> Paper:
    """Return the stored paper with the same content, inserting `paper` if there is none."""
    fields = ["assessment_id", "instructions", "questions", "explanations", "feedback_versions"]
    if stored := Paper.objects.filter(**{name: getattr(paper, name) for name in fields}).last():
        return stored
    paper.save()
    return paper


def build_current_paper(assessment: Assessment) -> Paper:
    """Return the unsaved paper that an attempt would be given if it began now."""
    counted = [(pk, item) for pk, item in build_master_paper(assessment).items.items() if not item.is_dropped]
    items = {pk: replace(item, number=number) for number, (pk, item) in enumerate(counted, start=1)}
    return build_paper(assessment.pk, assessment.instructions, items)


def build_master_paper(assessment: Assessment) -> Paper:
    """Return an unsaved paper of every question, dropped or not, numbered as staff see them."""
    items = {}
    for kind, questions in by_kind(Question.objects.filter(assessment=assessment)):
        contents = kind.get_paper_content(questions)
        for question in questions:
            items[question.pk] = PaperItem(
                question.number, question.text, question.is_dropped, contents.get(question.pk)
            )
    return build_paper(assessment.pk, assessment.instructions, items)


def get_latest_paper(attempt: Attempt) -> Paper:
    """Return the paper that the learner is to be shown."""
    return attempt.pending_paper or attempt.paper or build_master_paper(attempt.assessment)


def build_release_paper(assessment: Assessment, attempt_paper: Paper | None) -> Paper:
    """Return an unsaved copy of `attempt_paper` with the current explanations and feedback versions.

    An imported attempt has no paper, since it was given elsewhere, and is released with the current wording.
    """
    items = (attempt_paper or build_master_paper(assessment)).items
    paper = build_paper(assessment.pk, "", items)
    for kind, questions in by_kind(Question.objects.filter(pk__in=items)):
        paper.explanations |= {str(question.pk): question.explanation for question in questions if question.explanation}
        contents = kind.get_feedback_content(questions)
        paper.feedback_versions |= {str(pk): compute_version(content) for pk, content in contents.items()}
    return paper


def get_release_paper(release: Release) -> Paper:
    return release.paper or build_release_paper(release.attempt.assessment, release.attempt.paper)


def assign_missing_papers(assessment: Assessment) -> None:
    """Fix the current wording on the attempts and releases of a course file that has no papers."""
    attempts = assessment.attempts.filter(paper=None, is_uploaded=False)
    if attempts.exists():
        attempts.update(paper=save_paper(build_master_paper(assessment)))
    releases = Release._base_manager.filter(attempt__assessment=assessment, paper=None)
    if releases.exists():
        releases.update(paper=save_paper(build_release_paper(assessment, None)))


def find_unseen_items(shown: Paper, latest: Paper) -> dict[int, PaperItem]:
    """Return the items of `latest` that need an answer and that `shown` lacks or words differently."""
    return {pk: item for pk, item in latest.items.items() if not item.is_dropped and item != shown.items.get(pk)}


def apply_edit(paper: Paper, before: Paper, after: Paper) -> Paper:
    """Return an unsaved copy of `paper` with the differences between the master papers `before` and `after`.

    The order of `paper` is kept, and a question that is new to it goes last.
    """
    items = dict(paper.items)
    for question_id, edited in after.items.items():
        if edited == before.items.get(question_id):
            continue
        if question_id in items:
            items[question_id] = replace(edited, number=items[question_id].number)
        elif not edited.is_dropped:
            items[question_id] = replace(edited, number=max((item.number for item in items.values()), default=0) + 1)
    instructions = paper.instructions if before.instructions == after.instructions else after.instructions
    return build_paper(paper.assessment_id, instructions, items)


def send_edit_to_drafts(assessment: Assessment, before: Paper, after: Paper) -> int:
    """Set `pending_paper` on each draft attempt that the edit changes, and return how many there are."""
    drafts = assessment.attempts.filter(state=Attempt.State.DRAFT).exclude(paper=None)
    attempt_count = 0
    for attempts, paper, group_size in _group_by_latest_paper(drafts):
        edited = apply_edit(paper, before, after)
        if (edited.items, edited.instructions) != (paper.items, paper.instructions):
            attempts.update(pending_paper=save_paper(edited))
            attempt_count += group_size
    return attempt_count


def send_deletion_to_drafts(question: Question) -> None:
    """Set a `pending_paper` in which `question` is dropped on each draft attempt that was given it."""
    before = build_master_paper(question.assessment)
    items = before.items | {question.pk: replace(before.items[question.pk], is_dropped=True)}
    send_edit_to_drafts(question.assessment, before, build_paper(before.assessment_id, before.instructions, items))


def _group_by_latest_paper(drafts: QuerySet[Attempt]) -> Iterable[tuple[QuerySet[Attempt], Paper, int]]:
    # The ids are read first: a learner's autosave can move `pending_paper` to `paper` at any moment.
    groups: dict[int, list[int]] = {}
    for attempt_id, paper_id, pending_paper_id in drafts.values_list("pk", "paper", "pending_paper"):
        groups.setdefault(pending_paper_id or paper_id, []).append(attempt_id)
    for paper_id, paper in Paper.objects.in_bulk(groups).items():
        yield drafts.filter(pk__in=groups[paper_id]), paper, len(groups[paper_id])


def build_final_paper(attempt: Attempt, questions: Mapping[int, Question], answered_ids: Collection[int]) -> Paper:
    """Return the unsaved paper that a draft is submitted with: the last one that its learner is known to have seen.

    `questions` has the assessment's questions by id, and `answered_ids` those for which the draft has any text.
    """
    seen = attempt.paper or get_latest_paper(attempt)
    answered = {pk: item for pk, item in get_latest_paper(attempt).items.items() if pk in answered_ids}
    items = {pk: item for pk, item in (answered | seen.items).items() if pk in questions}
    if all(item.is_dropped or questions[pk].is_dropped for pk, item in items.items()):
        # An attempt in which no question counts could have no result.
        return build_master_paper(attempt.assessment)
    return build_paper(attempt.assessment_id, seen.instructions, items)
