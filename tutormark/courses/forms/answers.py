from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django import forms
from django.db.models import prefetch_related_objects
from django.http import QueryDict

from tutormark.courses import papers
from tutormark.courses.drafts import Draft, DraftEdit, Writer, load_drafts
from tutormark.courses.kinds import KINDS, by_kind
from tutormark.courses.models import Attempt, PaperItem, Question, Response
from tutormark.versioning import compute_version


class PageStateForm(forms.Form):
    """What the answer page says about itself with every save. Any of it can be missing."""

    paper = forms.IntegerField(required=False, min_value=1, max_value=2**53)
    writer = forms.CharField(required=False, max_length=32)
    sequence = forms.IntegerField(required=False, min_value=0, max_value=2**31 - 1)


@dataclass(frozen=True)
class DraftChoice:
    """The other versions of one answer, for the learner to choose between."""

    question: Question
    # By version, as a person reads them.
    other_texts: dict[str, str]
    can_combine: bool


@dataclass(frozen=True)
class AnswerRow:
    item: PaperItem
    question: Question
    field: forms.BoundField
    version: str
    choice: DraftChoice | None
    # It is new or reworded since the learner last saved.
    is_changed: bool


class AnswersForm(forms.Form):
    """A field for each question of the attempt's paper, from its kind.

    Beside `answer_ID`, the page posts `version_ID`, the version of the stored text that it last had. A choice between
    conflicting versions posts `resolve` as "ID keep", "ID both" or "ID VERSION", and `seen_ID`, the versions shown.
    """

    def __init__(self, attempt: Attempt, data: QueryDict | None = None) -> None:
        super().__init__(data if data is None else data.copy())
        self.attempt = attempt
        self.paper = papers.get_latest_paper(attempt)
        stored_questions = attempt.assessment.questions.in_bulk()
        self.questions = {f"answer_{pk}": stored_questions[pk] for pk in self.paper.items if pk in stored_questions}
        for kind, questions in by_kind(self.questions.values()):
            self.fields.update({f"answer_{pk}": field for pk, field in kind.answer_fields(questions, attempt).items()})
        page_state = PageStateForm(data or {})
        page_state.is_valid()
        posted = page_state.cleaned_data
        self.shown_paper_id: int | None = posted.get("paper")
        self.writer = Writer(posted.get("writer", ""), posted.get("sequence") or 0)
        self.resolved_question: Question | None = None
        self._discarded_versions: list[str] = []
        # Set by the view once the valid answers are stored.
        self.is_saved = False
        if data is None:
            self.initial = {name: self.drafts[question.pk].text for name, question in self.questions.items()}
        elif "resolve" in data:
            self._apply_resolution(data)

    @cached_property
    def drafts(self) -> Mapping[int, Draft]:
        return load_drafts(self.attempt)

    def _apply_resolution(self, data: QueryDict) -> None:
        question_id, _, choice = str(data["resolve"]).partition(" ")
        name = f"answer_{question_id}"
        if name not in self.questions:
            return
        field = self.fields[name]
        try:
            own_text = field.to_python(self[name].data) or ""
        except forms.ValidationError:
            return
        self.resolved_question = self.questions[name]
        other_texts = load_drafts(self.attempt)[self.resolved_question.pk].get_other_texts(own_text)
        seen_texts = {
            version: text for version, text in other_texts.items() if version in data.getlist(f"seen_{question_id}")
        }
        self._discarded_versions = [*seen_texts, compute_version(own_text)]
        combined_text = "\n\n".join(filter(None, [own_text, *seen_texts.values()]))
        self.data[name] = combined_text if choice == "both" else seen_texts.get(choice, own_text)  # type: ignore[index]

    def get_edits(self) -> dict[int, DraftEdit]:
        """Return, by question id, the answers that were posted and are valid."""
        self.is_valid()
        return {
            question.pk: DraftEdit(
                self.cleaned_data[name],
                self.data.get(f"version_{question.pk}"),
                self._discarded_versions if question == self.resolved_question else (),
            )
            for name, question in self.questions.items()
            if name in self.data and name in self.cleaned_data and not self.fields[name].disabled
        }

    def get_choice(self, question: Question, shown_text: str) -> DraftChoice | None:
        if not (other_texts := self.drafts[question.pk].get_other_texts(shown_text)):
            return None
        readable_texts = [self._format_answer(question, text) for text in other_texts.values()]
        can_combine = isinstance(self.fields[f"answer_{question.pk}"].widget, forms.Textarea)
        return DraftChoice(question, dict(zip(other_texts, readable_texts, strict=True)), can_combine)

    def get_unsaved_answers(self) -> list[tuple[PaperItem, str]]:
        """Return, in readable form, what the learner changed on this page and the server has not stored."""
        edits = self.get_edits()
        unsaved_answers = []
        for name, question in self.questions.items():
            text = edits[question.pk].text if question.pk in edits else self.data.get(name, "")
            known_versions = (self.drafts[question.pk].version, self.data.get(f"version_{question.pk}"))
            if text and compute_version(text) not in known_versions:
                readable_text = text if name in self.errors else self._format_answer(question, text)
                unsaved_answers.append((self.paper.items[question.pk], readable_text))
        return unsaved_answers

    def _format_answer(self, question: Question, text: str) -> str:
        return KINDS[question.kind].in_words([Response(pk=0, attempt=self.attempt, question=question, text=text)])[0]

    @cached_property
    def rows(self) -> list[AnswerRow]:
        prefetch_related_objects(list(self.questions.values()), "pictures")
        unseen_items = papers.find_unseen_items(self.attempt.paper or self.paper, self.paper)
        edits = self.get_edits() if self.is_saved else {}
        rows = []
        for name, question in self.questions.items():
            draft = self.drafts[question.pk]
            if question.pk in edits:
                shown_text = edits[question.pk].text
                version = compute_version(shown_text)
            elif name in self.data:
                shown_text, version = draft.text, self.data.get(f"version_{question.pk}", draft.version)
            else:
                shown_text, version = draft.text, draft.version
            choice = self.get_choice(question, shown_text)
            item = self.paper.items[question.pk]
            rows.append(AnswerRow(item, question, self[name], version, choice, question.pk in unseen_items))
        return rows
