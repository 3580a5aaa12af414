"""The language model's draft of a rubric's concepts. It only fills the editor's form, which the tutor saves."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from grading.engine.language_model.drafting import draft_concepts
from grading.engine.language_model.types import EndpointUnavailableError, InvalidReplyError
from grading.engine.wording import plain
from grading.language_model.endpoint import ENDPOINT_CHANGED, describe_outage, get_matching_endpoint
from grading.language_model.identities import build_redactor
from grading.models import Rubric, RubricDraft
from tutormark.accounts.models import User
from tutormark.courses.models import Assessment
from tutormark.jobs.models import Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Failed, Run


@transaction.atomic
def request_draft(
    assessment: Assessment,
    user: User,
    *,
    fingerprint: str,
    question_text: str,
    model_answer: str,
    existing_concepts: Sequence[str],
) -> RubricDraft:
    """Replace the draft of `user` in `assessment`, so that repeated clicks queue one request."""
    RubricDraft.objects.filter(assessment=assessment, created_by=user).delete()
    draft = RubricDraft.objects.create(
        assessment=assessment,
        created_by=user,
        fingerprint=fingerprint,
        question_text=question_text,
        model_answer=model_answer,
        existing_concepts=existing_concepts,
    )
    draft.job = draft_rubric.enqueue(draft_id=draft.pk)
    draft.save(update_fields=["job"])
    return draft


# Not the training queue, where the tutor could wait hours for a fine-tuning.
@task("grading.draft_rubric", Queue.GENERAL)
def draft_rubric(run: Run, draft_id: int) -> None:
    if (draft := RubricDraft.objects.filter(pk=draft_id, concepts__isnull=True).first()) is None:
        return
    if (endpoint := get_matching_endpoint(draft.fingerprint)) is None:
        raise Failed(str(ENDPOINT_CHANGED))
    # A model answer can be a learner's.
    redactor = build_redactor(draft.assessment.course_id)
    question, model_answer = (
        redactor.redact(text, subject_text=text).text for text in (draft.question_text, draft.model_answer)
    )
    try:
        concepts = draft_concepts(endpoint.create_client(), question, model_answer)
    except EndpointUnavailableError as error:
        raise Failed(describe_outage(endpoint, str(error))) from error
    except InvalidReplyError as error:
        raise Failed(_("The language model gave no usable draft. Try a shorter model answer.")) from error
    existing_concepts = set(map(plain, draft.existing_concepts))
    new_concepts = [text for text in concepts if plain(text) not in existing_concepts]
    free_row_count = max(0, Rubric.MOST_CONCEPTS - len(draft.existing_concepts))
    RubricDraft.objects.filter(pk=draft_id).update(concepts=new_concepts[:free_row_count])
