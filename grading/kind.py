"""Open answers as a kind of question."""

from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading import explaining, forgetting, rubrics, samples
from grading.bulk import pivots
from grading.fine_tuning import tuned_files
from grading.forms.rubrics import RubricEditor, describe_full_marks, describe_unreachable_full_marks
from grading.importing import banks, earlier_marks
from grading.models import BlindVerdict, Concept, Criterion, Remembered, Rubric, SavedComment, SureBatch, SureItem
from grading.review import regrading
from grading.review.feedback import render_feedback
from grading.suggesting import practice, premarking, refresh
from tutormark.accounts.models import User
from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.forms.fields import TextField
from tutormark.courses.kinds import Demo, EarlierMark, Kind, Missed, Tick
from tutormark.courses.models import Assessment, Attempt, Course, Mark, Membership, Question, Response
from tutormark.courses.portable import Table
from tutormark.courses.totals import figure

TOO_LONG = gettext_lazy("This answer has %(show_value)s characters, and the limit is 20,000. Shorten it to save it.")


class OpenAnswers(Kind):
    key = rubrics.KIND
    label = gettext_lazy("Open question")
    has_concepts = True
    bank_types = (Type.ESSAY,)
    tables = [
        Table(Concept),
        Table(Rubric),
        Table(Criterion),
        Table(Remembered, omitted=["suggestion"]),
        Table(SureBatch),
        Table(SureItem),
        Table(BlindVerdict),
        Table(SavedComment),
    ]
    ids_in_marks = {"details.rubric": Rubric, "details.verdicts.#": Concept}

    def editor(self, question: Question, data: QueryDict | None) -> RubricEditor:
        return RubricEditor(question, data)

    def describe(self, questions: Sequence[Question]) -> dict[int, dict[str, str]]:
        wordings = {
            pk: rubrics.Wording.of(rubric) for pk, rubric in rubrics.in_force(each.pk for each in questions).items()
        }
        return {
            pk: {
                _("Key concepts"): "\n".join(
                    _("%(concept)s (weight %(weight)s)") % {"concept": text, "weight": figure(weight)}
                    for text, weight in wording.to_show
                )
                or _("None yet. Answers are pre-marked once you write some."),
                _("Misconceptions"): "\n".join(sorted(wording.misconceptions)),
                _("Other wordings"): "\n".join(
                    f"{text}: {other}" for text, others in wording.other_wordings.items() for other in others
                ),
                _("Full marks for"): describe_full_marks(wording),
                _("Model answer"): wording.model_answer,
            }
            for pk, wording in wordings.items()
        }

    def answer_fields(self, questions: Sequence[Question], attempt: Attempt) -> dict[int, forms.Field]:
        errors = {"max_length": TOO_LONG}
        return {
            each.pk: TextField(rows=6, required=False, strip=False, max_length=Response.LONGEST, error_messages=errors)
            for each in questions
        }

    def get_feedback_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        in_force = rubrics.in_force(question.pk for question in questions)
        return {pk: rubric.model_answer for pk, rubric in in_force.items()}

    def mark_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[EarlierMark], Mark]]:
        in_force = rubrics.in_force(question.pk for question in questions)
        return {pk: partial(earlier_marks.as_mark, rubric) for pk, rubric in in_force.items()}

    def record_earlier(self, assessment: Assessment, decided: Sequence[Mark]) -> None:
        earlier_marks.record(decided)

    def receive(self, assessment: Assessment, responses: Sequence[Response]) -> None:
        premarking.queue(assessment, responses)

    def receive_practice(self, attempt: Attempt) -> None:
        practice.read_practice.enqueue(attempt_id=attempt.pk)

    def provisional_marks(self, attempt: Attempt, responses: Sequence[Response]) -> dict[int, Mark | None]:
        return practice.provisional_marks(attempt, responses)

    def hold_up(self, assessment: Assessment) -> str:
        return premarking.hold_up(assessment)

    def find_questions_without_concepts(self, questions: Sequence[Question]) -> list[Question]:
        current_rubrics = rubrics.in_force(question.pk for question in questions)
        return [question for question in questions if not current_rubrics[question.pk].weights]

    def queue_url(self, question: Question) -> str:
        return reverse("review-queue", args=[question.pk])

    def review_url(self, response: Response) -> str:
        return reverse("review", args=[response.pk])

    def feedback(self, marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
        return render_feedback(marks, reveal=reveal)

    def send_back(self, assessment: Assessment, attempts: Sequence[Attempt], by: User) -> set[int]:
        return pivots.send_back(assessment, attempts, by)

    def how_marked(self, marks: Sequence[Mark]) -> dict[int, str]:
        return {mark.pk: explaining.how_marked(mark) for mark in marks}

    def grounds(self, marks: Sequence[Mark]) -> dict[int, dict[str, str]]:
        return explaining.grounds(marks)

    def ticks(self, mark: Mark) -> list[Tick]:
        return regrading.ticks(mark)

    def tick_again(self, mark: Mark, present: Collection[int], by: User) -> Mark:
        return regrading.tick_again(mark, present, by)

    def concepts_missed(self, questions: Sequence[Question], answers: QuerySet[Response]) -> list[Missed]:
        return explaining.concepts_missed(questions, answers)

    def from_bank(self, questions: Mapping[Question, BankQuestion], by: User) -> None:
        banks.add_rubrics(questions, by)

    def to_bank(self, questions: Sequence[Question]) -> dict[int, BankQuestion]:
        return {
            pk: banks.as_bank_question(each) for pk, each in rubrics.in_force(each.pk for each in questions).items()
        }

    def import_links(self, course: Course) -> list[tuple[str, str]]:
        return [(_("Upload answers"), reverse("upload", args=[course.pk]))]

    def settings_links(self, course: Course) -> list[tuple[str, str]]:
        return [(_("Fine-tuning"), reverse("training", args=[course.pk]))]

    def question_warnings(self, questions: Sequence[Question]) -> dict[int, str]:
        in_force = rubrics.in_force(each.pk for each in questions)
        return {pk: warning for pk, rubric in in_force.items() if (warning := _get_warning(rubric))}

    def derived_from(self, responses: QuerySet[Response]) -> list[QuerySet]:
        return [forgetting.suggestions_for(responses)]

    def forget(self, course: Course, learners: Sequence[Membership]) -> None:
        forgetting.forget(course, learners)

    def delete_course_data(self, course: Course) -> None:
        for training in course.trainings.all():
            transaction.on_commit(partial(tuned_files.forget, training.folder))

    def privacy_warnings(self, course: Course) -> list[tuple[str, str]]:
        return [(warning, reverse("training", args=[course.pk])) for warning in forgetting.warnings(course)]

    def resume(self, assessment: Assessment) -> None:
        questions = assessment.questions.filter(kind=self.key)
        premarking.queue_again(assessment, questions)
        premarking.premark.enqueue(assessment_id=assessment.pk)
        refresh.request_refresh(question.pk for question in questions)

    def add_samples(self, demo: Demo) -> None:
        samples.add_samples(demo)

    def add_marked_answers(self, demo: Demo, count: int) -> None:
        samples.add_marked_answers(demo, count)


def _get_warning(rubric: Rubric) -> str:
    if not rubric.weights:
        return _(
            "This question has no key concepts yet. Write them, and its answers are pre-marked. "
            "Or set each score yourself."
        )
    # No new rubric can be saved so, but one that is already stored is not changed without a tutor.
    total_weight = sum(rubric.weights.values(), Decimal(0))
    return describe_unreachable_full_marks(rubric.full_marks, total_weight) if rubric.full_marks > total_weight else ""
