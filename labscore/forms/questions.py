from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from labscore import marking
from labscore.models import LabQuestion, Procedure, Session
from tutormark.accounts.models import User
from tutormark.courses.forms.fields import FigureField, TextField
from tutormark.courses.models import Attempt, Question
from tutormark.courses.models.regrades import LONGEST_MESSAGE


class QuestionEditor(forms.ModelForm):
    template_name = "labscore/question_editor.html"

    minutes = forms.IntegerField(
        label=gettext_lazy("Minutes allowed"),
        required=False,
        min_value=1,
        max_value=1440,
        help_text=gettext_lazy("Leave it empty for the procedure's own allowance. Only time over it costs points."),
    )

    class Meta:
        model = LabQuestion
        fields = ["procedure", "minutes", "is_literal"]
        labels = {"is_literal": gettext_lazy("Use the literal formula")}
        help_texts = {
            "is_literal": gettext_lazy(
                "For research. It reads only where the controls end up, charges for being quick, and gives 0 for "
                "not tidying up, so good work scores badly."
            )
        }

    def __init__(self, question: Question, data: QueryDict | None) -> None:
        super().__init__(data, instance=question.lab if question.pk else None)
        self.procedures: QuerySet[Procedure] = question.assessment.course.procedures.exclude_superseded()
        self.is_answered = bool(question.pk) and question.lab.sessions.exists()
        self.fields["procedure"] = forms.ModelChoiceField(
            self.procedures,
            label=_("Procedure"),
            empty_label=None,
            disabled=self.is_answered,
            help_text=_("Learners have done this procedure, so it stays.") if self.is_answered else "",
        )

    def clean(self) -> None:
        """Refuse edits that would change what a learner was told, where no preview of marks can show it."""
        if not self.is_answered or self.errors:
            return
        stored = self.instance
        # A disabled field ignores its data, which a stale page or the API can still send.
        if str(self.data.get(self.add_prefix("procedure"), stored.procedure_id)) != str(stored.procedure_id):
            self.add_error("procedure", _("A learner has begun this procedure, so it can't be swapped."))
        if not stored.sessions.filter(attempt__state=Attempt.State.DRAFT).exists():
            return
        refusal = _("Learners who have not submitted yet began under this rule. Change it once they have submitted.")
        default_minutes = stored.procedure.parsed.minutes
        if (self.cleaned_data["minutes"] or default_minutes) < (stored.minutes or default_minutes):
            self.add_error("minutes", refusal)
        if self.cleaned_data["is_literal"] and not stored.is_literal:
            self.add_error("is_literal", refusal)

    def save(self, question: Question, by: User) -> None:  # type: ignore[override]
        self.instance.question = question
        self.instance.save()
        marking.rescore_sessions(self.instance.sessions.all(), by)


class BenchLink(forms.Widget):
    template_name = "labscore/bench_link.html"

    def __init__(self, url: str, session: Session | None) -> None:
        super().__init__()
        self.link = {"url": url, "session": session}

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        return self.link

    def id_for_label(self, id_: str) -> str:
        return ""


class BenchField(forms.CharField):
    """Nothing is filled in here: the bench records the answer."""

    def __init__(self, attempt: Attempt, question: Question, session: Session | None) -> None:
        link = BenchLink(reverse("lab-answer", args=[attempt.pk, question.pk]), session)
        super().__init__(required=False, disabled=True, widget=link)


class MarkForm(forms.Form):
    seen_mark = forms.IntegerField(required=False, widget=forms.HiddenInput)
    score = FigureField(
        label=gettext_lazy("Your own score (%)"),
        required=False,
        min_value=0,
        max_value=100,
        decimal_places=2,
        help_text=gettext_lazy("Leave it empty to use the session's. Yours stands through any later calibration."),
    )
    reason = TextField(
        label=gettext_lazy("Reason"),
        rows=1,
        required=False,
        max_length=LONGEST_MESSAGE,
        help_text=gettext_lazy("Why you set the score. Only tutors see this."),
    )
    comment = TextField(label=gettext_lazy("Comment for the learner"), required=False, max_length=5000)

    def clean(self) -> None:
        if self.cleaned_data.get("score") is not None and not self.cleaned_data.get("reason"):
            self.add_error("reason", _("Say why you are setting the score yourself."))
