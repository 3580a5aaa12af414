"""Short answers as a kind of question."""

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from shortanswer import feedback, marking
from shortanswer.forms import ListEditor
from shortanswer.models import KIND, MAX_RESPONSE_LENGTH, AnswerList, in_force
from shortanswer.outdated_marks import count_outdated_marks
from tutormark.accounts.models import User
from tutormark.courses import authoring
from tutormark.courses.bank_questions import Answer, BankQuestion, Type
from tutormark.courses.filters import percentage
from tutormark.courses.forms.fields import TextField
from tutormark.courses.kinds import Demo, Kind
from tutormark.courses.models import Assessment, Attempt, Mark, Question, Response
from tutormark.courses.portable import Table
from tutormark.courses.refusal import Refused
from tutormark.files.problems import grouped

MIXED_CASE = gettext_lazy("Capitals matter in only some of its answers. In Moodle they will matter in all.")


class ShortAnswers(Kind):
    key = KIND
    label = gettext_lazy("Short-answer question")
    needs_review = False
    bank_types = (Type.SHORT_ANSWER,)
    tables = [Table(AnswerList)]
    ids_in_marks = {"details.list": AnswerList}

    def editor(self, question: Question, data: QueryDict | None) -> ListEditor:
        return ListEditor(in_force([question.pk])[question.pk] if question.pk else None, data)

    def describe(self, questions: Sequence[Question]) -> dict[int, dict[str, str]]:
        return {
            pk: {
                _("Accepted answers"): "\n".join(map(_in_words, listed.accepted)),
                _("Feedback"): "\n".join(f"{each.text}: {each.feedback}" for each in listed.accepted if each.feedback),
            }
            for pk, listed in in_force(question.pk for question in questions).items()
        }

    def answer_fields(self, questions: Sequence[Question], attempt: Attempt) -> dict[int, forms.Field]:
        # A phone would otherwise change the letters that are about to be matched.
        as_typed = {"autocapitalize": "off", "autocorrect": "off", "spellcheck": "false"}
        return {
            each.pk: TextField(rows=1, required=False, strip=False, max_length=MAX_RESPONSE_LENGTH, attrs=as_typed)
            for each in questions
        }

    def get_feedback_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        return {pk: listed.rows for pk, listed in in_force(question.pk for question in questions).items()}

    def answer_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[str], str]]:
        return {question.pk: _read_cell for question in questions}

    def question_warnings(self, questions: Sequence[Question]) -> dict[int, str]:
        return {
            question_id: ngettext(
                "%(number)s answer differs from one on the list only in its spaces, apostrophes or the like, and was "
                "not matched. Open the question and save it to preview the new marks.",
                "%(number)s answers differ from one on the list only in their spaces, apostrophes or the like, and "
                "were not matched. Open the question and save it to preview the new marks.",
                count,
            )
            % {"number": grouped(count)}
            for question_id, count in count_outdated_marks(question.pk for question in questions).items()
        }

    def receive(self, assessment: Assessment, responses: Sequence[Response]) -> None:
        marking.mark_new(Response.objects.filter(pk__in=[response.pk for response in responses]))

    def provisional_marks(self, attempt: Attempt, responses: Sequence[Response]) -> dict[int, Mark]:
        lists = in_force(response.question_id for response in responses)
        return {each.pk: marking.provisional_mark(lists[each.question_id], each) for each in responses}

    def review_url(self, response: Response) -> str:
        return reverse("short-answer", args=[response.pk])

    def feedback(self, marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
        return feedback.feedback(marks, reveal=reveal)

    def from_bank(self, questions: Mapping[Question, BankQuestion], by: User) -> None:
        AnswerList.objects.bulk_create(AnswerList.of(each, given.answers, by) for each, given in questions.items())

    def to_bank(self, questions: Sequence[Question]) -> dict[int, BankQuestion]:
        lists = in_force(question.pk for question in questions)
        return {
            each.pk: BankQuestion(
                Type.SHORT_ANSWER, each.text, answers=accepted, caveat=str(MIXED_CASE) if is_mixed else ""
            )
            for each in questions
            for accepted in [lists[each.pk].accepted]
            for is_mixed in [len({answer.minds_case for answer in accepted}) > 1]
        }

    def add_samples(self, demo: Demo) -> None:
        assessment = demo.course.assessments.create(
            title="Name the part", is_open=True, is_self_assessed=True, attempts_allowed=5
        )
        question = Question(assessment=assessment, kind=KIND, text="Which organelle carries out photosynthesis?")
        authoring.save_question(question, {demo.areas["Cells"]: 4})
        pigment = Answer("chlorophyll", Decimal("0.5"), "That is the pigment. Which organelle holds it?")
        marking.save_list(question, [Answer("*chloroplast*", Decimal(1)), pigment], demo.tutor)


def _read_cell(cell: str) -> str:
    """Return `cell` unchanged. Raise `Refused` if it is longer than MAX_RESPONSE_LENGTH."""
    if len(cell) > MAX_RESPONSE_LENGTH:
        raise Refused(
            _("the answer has %(count)s characters, and the limit is %(most)s.")
            % {"count": grouped(len(cell)), "most": grouped(MAX_RESPONSE_LENGTH)}
        )
    return cell


def _in_words(answer: Answer) -> str:
    form = _("%(text)s (%(share)s, capitals matter)") if answer.minds_case else "%(text)s (%(share)s)"
    return form % {"text": answer.text, "share": percentage(answer.percent)}
