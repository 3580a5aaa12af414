"""The open question's part of the question form."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from grading import rubrics
from grading.authoring import surveys
from grading.authoring.rubric_edits import save_rubric
from grading.engine.advice import Fault, fault_of
from grading.engine.scoring import Rule, compute_full_marks, get_min_concept_count, infer_rule
from grading.engine.wording import plain
from grading.models import Concept, Criterion, Rubric
from grading.rubrics import Wording
from tutormark.accounts.models import User
from tutormark.courses.forms.fields import FigureField, TextField
from tutormark.courses.models import Question, Response
from tutormark.courses.totals import figure
from tutormark.exchange.banks.mark_schemes import MarkScheme, parse_mark_scheme

RULE_LABELS = {
    Rule.ALL: _("All of these"),
    Rule.ANY_TWO: _("Any two"),
    Rule.ANY_ONE: _("Any one"),
    Rule.CUSTOM: _("A total weight that I choose"),
}
ADVICE = {
    Fault.TOO_LONG: _("This is long, so it will be judged by its gist. Cut it to one short statement, or split it."),
    Fault.TWO_IDEAS: _(
        "This may hold two ideas. If an answer could have one without the other, make them two concepts."
    ),
}


def describe_full_marks(wording: Wording) -> str:
    if wording.effective_rule == Rule.CUSTOM:
        return _("A weight of %(weight)s") % {"weight": figure(wording.full_marks)}
    return str(RULE_LABELS[wording.effective_rule])


def describe_unreachable_full_marks(full_marks: Decimal, total_weight: Decimal) -> str:
    message = _(
        "Nobody can earn full marks: they need a weight of %(full_marks)s, and the concepts total %(total)s. "
        "Lower that weight, or raise the concepts' weights."
    )
    return message % {"full_marks": figure(full_marks), "total": figure(total_weight)}


def weight_field(**kwargs: Any) -> FigureField:
    return FigureField(max_value=Criterion.HEAVIEST, decimal_places=6, required=False, **kwargs)


class ConceptForm(forms.Form):
    # The id of the saved concept that this row began as.
    concept = forms.IntegerField(required=False, widget=forms.HiddenInput)
    text = TextField(rows=2, max_length=Concept.LONGEST, required=False, attrs={"aria-label": _("Key concept")})
    weight = weight_field(min_value=0, initial=1, widget=forms.NumberInput({"aria-label": _("Weight"), "step": "any"}))
    same_meaning = forms.BooleanField(label=_("It means the same: keep the decisions"), required=False)
    other_wordings = TextField(
        label=_("Other wordings"),
        help_text=_("One on each line. An answer that says any of them has the concept."),
        rows=2,
        max_length=Concept.LONGEST,
        required=False,
    )
    is_misconception = forms.BooleanField(
        label=_("This is a misconception: point it out to learners, and give no marks for it"), required=False
    )

    def __init__(self, *args: Any, saved: Mapping[str, Concept], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.saved = saved.get(str(self["concept"].value()))

    @property
    def typed(self) -> str:
        return (self["text"].value() or "")[: Concept.LONGEST]

    @property
    def is_reworded(self) -> bool:
        return self.saved is not None and self.typed.split() not in ([], self.saved.text.split())

    @property
    def advice(self) -> str:
        fault = fault_of(self.typed)
        return str(ADVICE[fault]) if fault else ""

    def clean_other_wordings(self) -> list[str]:
        lines = list(dict.fromkeys(filter(None, map(str.strip, self.cleaned_data["other_wordings"].splitlines()))))
        if len(lines) > Criterion.MOST_WORDINGS:
            message = _("A concept can have up to %(most)s other wordings. Keep those that differ most.")
            raise forms.ValidationError(message % {"most": Criterion.MOST_WORDINGS})
        return lines

    def clean(self) -> None:
        if self.cleaned_data.get("is_misconception"):
            self.cleaned_data["weight"] = Decimal(0)
        if self.cleaned_data.get("text") and self.cleaned_data.get("weight", 0) is None:
            self.add_error("weight", _("Give a weight."))


ConceptFormSet = forms.formset_factory(ConceptForm, extra=1, max_num=Rubric.MOST_CONCEPTS, validate_max=True)


class TrialForm(forms.Form):
    # The question, as the question form names it.
    text = TextField(required=False, max_length=Question.LONGEST)
    trial_answer = TextField(
        label=_("An answer to try"),
        max_length=Response.LONGEST,
        error_messages={"required": _("Type an answer to try.")},
    )

    use_required_attribute = False


class RubricEditor(forms.Form):
    template_name = "grading/editor.html"

    # The API leaves it empty when it gives only `full_marks`.
    rule = forms.ChoiceField(
        label=_("Full marks for"),
        choices=list(RULE_LABELS.items()),
        initial=Rule.ALL,
        required=False,
        widget=forms.RadioSelect,
        help_text=_("Under “Any two”, one concept earns at most half the marks, whatever its weight."),
    )
    full_marks = weight_field(label=_("Weight that earns full marks"), min_value=Decimal("0.000001"))
    model_answer = TextField(
        label=_("Model answer"),
        required=False,
        max_length=Response.LONGEST,
        help_text=_("Optional. Learners see it together with the concepts that they missed."),
    )

    def __init__(self, question: Question, data: QueryDict | None) -> None:
        self.question = question
        rubric = rubrics.rubric_of(question) if question.pk else None
        wording = Wording.of(rubric) if rubric else None
        super().__init__(data, initial={**vars(wording), "rule": wording.effective_rule} if wording else None)
        self.saved_wording = wording
        criteria = rubric.criteria.all() if rubric else []
        saved = {str(each.concept_id): each.concept for each in criteria}
        rows = [_row(each) for each in criteria] or [{}, {}]
        self.concepts = ConceptFormSet(data, initial=rows, prefix="concept", form_kwargs={"saved": saved})
        self.trial_form = TrialForm(initial={"trial_answer": self.data.get("trial_answer")})

    @cached_property
    def has_answers(self) -> bool:
        return bool(self.question.pk) and surveys.answers_to(self.question).exists()

    @cached_property
    def has_decisions(self) -> bool:
        return bool(self.question.pk) and self.question.responses.exclude(mark=None).exists()

    @property
    def resembles_any_two(self) -> bool:
        """Whether the saved full marks are those of "Any two", with no rule, so that one concept can earn over half."""
        wording = self.saved_wording
        if wording is None or wording.rule or wording.effective_rule != Rule.CUSTOM:
            return False
        return wording.full_marks == compute_full_marks(Rule.ANY_TWO, wording.weights)

    @cached_property
    def mark_scheme(self) -> MarkScheme:
        return parse_mark_scheme((self["model_answer"].value() or "")[: Response.LONGEST])

    @cached_property
    def drafted(self) -> list[tuple[str, Decimal]]:
        """The model answer's statements that are not concepts yet."""
        written = [text for row in self.concepts if (text := plain(row.typed))]
        new = [(text, weight) for text, weight in self.mark_scheme.concepts if plain(text) not in written]
        return new[: max(0, Rubric.MOST_CONCEPTS - len(written))]

    @property
    def drafted_rule(self) -> str:
        """The rule that the model answer states, or an empty string. Only a rubric with no concept takes it."""
        scheme = self.mark_scheme
        if any(row.typed.strip() for row in self.concepts):
            return ""
        if scheme.is_any_two:
            return Rule.ANY_TWO
        weights = [weight for _text, weight in scheme.concepts]
        return infer_rule(weights, scheme.full_weight) if scheme.full_weight else ""

    def clean(self) -> None:
        if not self.concepts.is_valid():
            raise forms.ValidationError(
                list(self.concepts.non_form_errors()) or [_("Correct the concepts marked below.")]
            )
        rows = [row for row in self.concepts.cleaned_data if row.get("text")]
        weights = [row["weight"] for row in rows if row["weight"]]
        if not weights:
            raise forms.ValidationError(_("Write at least one key concept, with a weight above 0."))
        if len({plain(row["text"]) for row in rows}) < len(rows):
            raise forms.ValidationError(_("Two concepts have the same words. Remove one."))
        if self.errors:
            return
        rule = self.cleaned_data["rule"]
        if (full_marks := self._resolve_full_marks(rule, weights)) is None:
            return
        self.wording = Wording(
            [(row["text"], row["weight"]) for row in rows],
            full_marks,
            self.cleaned_data["model_answer"],
            other_wordings={row["text"]: row["other_wordings"] for row in rows if row["other_wordings"]},
            misconceptions={row["text"] for row in rows if row["is_misconception"]},
            rule=rule,
        )
        self.corrections = {row["concept"]: row["text"] for row in rows if row["same_meaning"]}

    def _resolve_full_marks(self, rule: str, weights: list[Decimal]) -> Decimal | None:
        """Return the weight that earns full marks, or add an error and return None. `weights` are all positive."""
        full_marks, total_weight = self.cleaned_data["full_marks"], sum(weights, Decimal(0))
        if len(weights) < get_min_concept_count(rule):
            self.add_error("rule", _("“Any two” needs at least two concepts with a weight above 0."))
        elif rule not in ("", Rule.CUSTOM):
            return compute_full_marks(Rule(rule), weights)
        elif full_marks is None:
            self.add_error("full_marks", _("Say what weight earns full marks."))
        elif full_marks > total_weight:
            self.add_error("full_marks", describe_unreachable_full_marks(full_marks, total_weight))
        else:
            return full_marks
        return None

    def save(self, question: Question, by: User) -> None:
        save_rubric(question, self.wording, by, self.corrections)


def _row(criterion: Criterion) -> dict[str, Any]:
    return {
        "concept": criterion.concept_id,
        "text": criterion.concept.text,
        "weight": criterion.weight,
        "other_wordings": "\n".join(criterion.other_wordings),
        "is_misconception": criterion.is_misconception,
    }
