"""Taking in a finished test from another system."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace

from django.db import transaction
from rest_framework.exceptions import ValidationError

from tutormark.api import announcing
from tutormark.api.models import Submission
from tutormark.api.parts import part_for
from tutormark.courses import answering, collected, locking
from tutormark.courses.directory import Directory
from tutormark.courses.erased_learners import find_erased_rows
from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Assessment, Course, Question, Response
from tutormark.courses.person import Person
from tutormark.courses.refusal import Refused


@transaction.atomic
def submit(
    assessment: Assessment, code: str, learner: Person | None, texts: Mapping[int, str], *, allows_erased: bool = False
) -> Submission:
    """`texts` is by the question's id. The same test again changes nothing.

    Without `allows_erased`, raises `Refused` if `learner` was erased from the course.
    """
    # Tests for two assessments must not both create the same new learner.
    locking.lock_course(assessment.course_id)
    locking.lock(assessment.pk)
    digest = _compute_digest(learner, texts)
    if known := assessment.submissions.filter(code=code).first():
        # A test that was stored without `learner.id` may be retried by a sender that now includes it.
        if known.digest not in (digest, _compute_digest(learner and replace(learner, external_id=""), texts)):
            raise Refused(
                f"The code “{code}” belongs to attempt {known.pk}, which has another learner or other answers."
            )
        return known
    if learner and not allows_erased and _is_erased(assessment.course, learner):
        raise Refused(
            "A learner with this `id` or `email` was erased from the course. Add ?confirmed=true to store the test."
        )
    responses = [Response(question=question, text=text) for question, text in _read(assessment, texts).items()]
    script = collected.Script(learner or Person(code, ""), learner is None, responses)
    stored = collected.store_scripts(assessment, [script])
    answering.hand_over(assessment, stored)
    announcing.announce_premarked.enqueue(assessment_id=assessment.pk)
    return assessment.submissions.create(attempt_id=stored[0].attempt_id, code=code, digest=digest)


def _is_erased(course: Course, learner: Person) -> bool:
    """Return whether the id or address of `learner` is an erased learner's, and identifies no current member."""
    is_known_as_erased = bool(find_erased_rows(course, {0: replace(learner, name="")}))
    return is_known_as_erased and not Directory(course, [learner]).find_matches(learner)


def _compute_digest(learner: Person | None, texts: Mapping[int, str]) -> str:
    """Return the value of `Submission.digest`. Stored digests depend on these keys and their order."""
    fields = None
    if learner:
        fields = {"name": learner.name, "email": learner.email, "student_id": "", "canvas_id": ""}
        fields |= {"external_id": learner.external_id} if learner.external_id else {}
    return hashlib.sha256(json.dumps([fields, sorted(texts.items())]).encode()).hexdigest()


def _read(assessment: Assessment, texts: Mapping[int, str]) -> dict[Question, str]:
    """An answer to each question that counts, blank if it was left out, and to each dropped one that has text."""
    questions = assessment.questions.in_bulk()
    if strays := texts.keys() - questions.keys():
        raise ValidationError({"answers": f"This assessment has no question with the id {min(strays)}."})
    answers: dict[Question, str] = {}
    for kind, own in by_kind(
        question for pk, question in questions.items() if texts.get(pk) or not question.is_dropped
    ):
        answers |= part_for(kind.key).read_answers({question: texts.get(question.pk, "") for question in own})
    if all(question.is_dropped for question in answers):
        raise Refused("This assessment has no questions yet.")
    return answers
