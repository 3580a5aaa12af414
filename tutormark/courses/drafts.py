"""Saving a learner's drafts, which may come from several tabs or devices. They are merged question by question."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from tutormark.courses import locking
from tutormark.courses.models import Attempt, Response
from tutormark.courses.refusal import Refused
from tutormark.versioning import compute_version

# For one answer.
MAX_CONFLICTING_DRAFTS = 20


@dataclass(frozen=True)
class Writer:
    """One load of the answer page. `sequence` orders its requests, which can be late or lose their replies."""

    id: str = ""
    sequence: int = 0


@dataclass(frozen=True)
class DraftEdit:
    text: str
    # The version of the stored text that the page last had. None saves unconditionally.
    base_version: str | None = None
    # The versions that the learner has been shown beside this text, and has chosen it over.
    discarded_versions: Collection[str] = ()


@dataclass
class Draft:
    """The stored text of one answer, and the texts of stale saves that the learner has not yet chosen between."""

    text: str = ""
    # By writer id.
    conflicting_texts: dict[str, str] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return compute_version(self.text)

    def get_other_texts(self, shown_text: str) -> dict[str, str]:
        """Return, by version, the texts that compete with `shown_text`."""
        texts = [self.text, *self.conflicting_texts.values()] if self.conflicting_texts else []
        return {compute_version(text): text for text in texts if text != shown_text}


def load_drafts(attempt: Attempt) -> dict[int, Draft]:
    """Return the drafts by question id. An unanswered question gives an empty draft."""
    drafts: dict[int, Draft] = defaultdict(Draft)
    columns = ["question", "text", "conflicting_drafts__writer", "conflicting_drafts__text"]
    for question_id, text, writer_id, conflicting_text in attempt.responses.values_list(*columns):
        drafts[question_id].text = text
        if writer_id is not None:
            drafts[question_id].conflicting_texts[writer_id] = conflicting_text
    return drafts


@locking.atomic_in_turn()
def save_drafts(attempt: Attempt, edits: Mapping[int, DraftEdit], writer: Writer, shown_paper_id: int | None) -> None:
    """Apply `edits`, which is keyed by question id. A stale edit is stored as a `ConflictingDraft` instead.

    Raises `Refused` if the attempt is submitted, its assessment is closed, or `MAX_CONFLICTING_DRAFTS` is reached.
    """
    locked = Attempt.objects.select_for_update(of=["self"]).filter(pk=attempt.pk)
    state, is_open, pending_paper_id = locked.values_list("state", "assessment__is_open", "pending_paper").get()
    if state != Attempt.State.DRAFT:
        raise Refused(_("This attempt is already submitted, so it can't be changed."))
    if not is_open:
        raise Refused(_("This assessment is closed, so your answers can't be changed."))
    if pending_paper_id and pending_paper_id == shown_paper_id:
        locked.update(paper=pending_paper_id, pending_paper=None)
    stored = {
        response.question_id: response
        for response in attempt.responses.filter(question__in=edits).prefetch_related("conflicting_drafts")
    }
    responses = [stored.get(pk) or Response(attempt=attempt, question_id=pk) for pk in edits]
    Response.objects.bulk_create(
        [
            Response(
                attempt=attempt,
                question_id=response.question_id,
                text=edits[response.question_id].text,
                # A resolution stores a text that its page doesn't hold, so a repeat from that page must not replace it.
                draft_writer="" if edits[response.question_id].discarded_versions else writer.id,
                draft_sequence=writer.sequence,
            )
            for response in responses
            if _reconcile_edit(response, edits[response.question_id], writer)
        ],
        update_conflicts=True,
        unique_fields=["attempt", "question"],
        update_fields=["text", "draft_writer", "draft_sequence"],
    )


def _reconcile_edit(response: Response, edit: DraftEdit, writer: Writer) -> bool:
    """Update the conflicting drafts of `response`, and return whether `edit.text` is to replace its text."""
    conflicts = list(response.conflicting_drafts.all()) if response.pk else []
    own_conflict = next((conflict for conflict in conflicts if conflict.writer == writer.id), None)
    is_last_writer = bool(writer.id) and response.draft_writer == writer.id
    last_sequences = [response.draft_sequence if is_last_writer else 0, own_conflict.sequence if own_conflict else 0]
    if writer.sequence < max(last_sequences):
        return False

    stored_version, version = compute_version(response.text), compute_version(edit.text)
    is_current = (
        is_last_writer
        or edit.base_version in (None, stored_version)
        or stored_version in (version, *edit.discarded_versions)
        # Filling an empty answer overwrites nothing.
        or (not response.text and version != edit.base_version)
    )
    is_stale = not is_current and version != edit.base_version
    discarded_versions = {*edit.discarded_versions, *([version] if is_current else [])}
    for conflict in conflicts:
        if conflict is own_conflict or compute_version(conflict.text) in discarded_versions:
            conflict.delete()
    if is_stale:
        if response.conflicting_drafts.count() >= MAX_CONFLICTING_DRAFTS:
            raise Refused(_("An answer has too many versions. Open this page in a new tab, and choose one to keep."))
        # A page without JavaScript has no writer id, so each of its texts is kept.
        response.conflicting_drafts.create(writer=writer.id or version, sequence=writer.sequence, text=edit.text)
    return is_current
