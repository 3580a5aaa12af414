"""Choices as a kind of question."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from django import forms
from django.db.models import prefetch_related_objects
from django.http import QueryDict
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mcq import banks, feedback, keys, marking, proposals, samples, wording, written_choices
from mcq.forms.answers import TicksField, as_shown
from mcq.forms.editor import KeyEditor
from mcq.models import Example, KeyVersion, Proposal
from mcq.paper_content import get_given_key, serialize_options
from tutormark.accounts.models import User
from tutormark.courses import papers
from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.kinds import Demo, Kind
from tutormark.courses.models import Area, Assessment, Attempt, Course, Mark, Question, Response
from tutormark.courses.portable import Table


class Choices(Kind):
    key = keys.KIND
    label = gettext_lazy("Choice question")
    needs_review = False
    bank_types = (Type.SINGLE, Type.MULTI, Type.TRUE_FALSE)
    tables = [
        Table(Example, {"scores.#": Area}),
        Table(Proposal, {"examples.*.#": Area, "curves.#": Area, "networks.#": Area}),
        Table(KeyVersion, {"options.*.values.#": Area}),
    ]
    ids_in_marks = {"details.key": KeyVersion}

    def editor(self, question: Question, data: QueryDict | None) -> KeyEditor:
        return KeyEditor(keys.version_of(question) if question.pk else None, data)

    def describe(self, questions: Sequence[Question]) -> dict[int, dict[str, str]]:
        names = {str(area.pk): area.name for area in Area.objects.filter(relevances__question__in=questions).distinct()}
        return {pk: wording.describe(each, names) for pk, each in keys.in_force(each.pk for each in questions).items()}

    def answer_fields(self, questions: Sequence[Question], attempt: Attempt) -> dict[int, forms.Field]:
        paper = papers.get_latest_paper(attempt)
        fields: dict[int, forms.Field] = {}
        for pk, version in keys.in_force(question.pk for question in questions).items():
            given_key = get_given_key(version.key, paper.items.get(pk))
            fields[pk] = TicksField(version.key, as_shown(given_key, pk, attempt.pk), is_multi=given_key.is_multi)
        return fields

    def get_paper_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        versions = keys.in_force(question.pk for question in questions)
        return {pk: serialize_options(version.key) for pk, version in versions.items()}

    def get_feedback_content(self, questions: Sequence[Question]) -> dict[int, Any]:
        return {
            pk: sorted([option.letter, option.text, option.is_right, option.feedback] for option in version.key.options)
            for pk, version in keys.in_force(question.pk for question in questions).items()
        }

    def in_words(self, responses: Sequence[Response]) -> dict[int, str]:
        versions = keys.in_force(response.question_id for response in responses)
        prefetch_related_objects(list(responses), "attempt__paper")
        return {
            response.pk: wording.ticked_options(given_key, response.text)
            for response in responses
            for given_key in [get_given_key(versions[response.question_id].key, response.paper_item)]
        }

    def answer_readers(self, questions: Sequence[Question]) -> dict[int, Callable[[str], str]]:
        versions = keys.in_force(question.pk for question in questions)
        return {pk: cache(partial(written_choices.ticked, each.key)) for pk, each in versions.items()}

    def receive(self, assessment: Assessment, responses: Sequence[Response]) -> None:
        versions = keys.in_force(response.question_id for response in responses)
        marking.mark_new(Response.objects.filter(pk__in=[response.pk for response in responses]), versions)

    def provisional_marks(self, attempt: Attempt, responses: Sequence[Response]) -> dict[int, Mark]:
        versions = keys.in_force(response.question_id for response in responses)
        return {each.pk: marking.provisional_mark(versions[each.question_id], each) for each in responses}

    def review_url(self, response: Response) -> str:
        return reverse("choice", args=[response.pk])

    def feedback(self, marks: Sequence[Mark], *, reveal: bool) -> dict[int, SafeString]:
        return feedback.feedback(marks, reveal=reveal)

    def how_marked(self, marks: Sequence[Mark]) -> dict[int, str]:
        used = KeyVersion.objects.filter(pk__in={mark.details["key"] for mark in marks})
        taught = set(used.exclude(proposal=None).values_list("pk", flat=True))
        said = _("This was scored automatically, by a model that the course's staff taught by example and approved.")
        return super().how_marked(marks) | {mark.pk: said for mark in marks if mark.details["key"] in taught}

    def from_bank(self, questions: Mapping[Question, BankQuestion], by: User) -> None:
        KeyVersion.objects.bulk_create(
            keys.new_version(each, banks.key_of(given), by) for each, given in questions.items()
        )

    def to_bank(self, questions: Sequence[Question]) -> dict[int, BankQuestion]:
        return {pk: banks.as_bank_question(each) for pk, each in keys.in_force(each.pk for each in questions).items()}

    def import_links(self, course: Course) -> list[tuple[str, str]]:
        return [(_("Upload choices"), reverse("exam-upload", args=[course.pk]))]

    def assessment_links(self, assessment: Assessment) -> list[tuple[str, str]]:
        return [(_("Item analysis"), reverse("item-analysis", args=[assessment.pk]))]

    def question_links(self, questions: Sequence[Question]) -> dict[int, list[tuple[str, str]]]:
        links = {}
        for pk, version in keys.in_force(question.pk for question in questions).items():
            links[pk] = [(_("Values"), reverse("values", args=[pk]))]
            if version.key.is_multi:
                links[pk].append((_("Teach by example"), reverse("teach", args=[pk])))
        return links

    def question_warnings(self, questions: Sequence[Question]) -> dict[int, str]:
        warning = _(
            "The networks that score this question were trained for an earlier key. "
            "Save the question to score it by its scheme, and you will first see whose marks would change."
        )
        versions = keys.in_force(question.pk for question in questions)
        return {pk: warning for pk, version in versions.items() if proposals.is_outdated(version.proposal, version.key)}

    def add_samples(self, demo: Demo) -> None:
        samples.add_samples(demo)
