"""The part of an import's preview that asks who its rows are."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tutormark.courses.directory import describe_person
from tutormark.courses.forms.fields import QuickSelect
from tutormark.courses.learner_resolution import MAX_LISTED_QUESTIONS, Choice, IdentityQuestion, LearnerResolver, Topic
from tutormark.courses.models import Membership

TOPIC_HEADINGS = {
    Topic.ERASED: gettext_lazy("Learners who were erased from this course have these names, addresses or ids."),
    Topic.NAME_IN_COURSE: gettext_lazy("The course already has learners with these names. Are they the same people?"),
    Topic.NAME_IN_FILE: gettext_lazy("These names are also in earlier rows. Are they the same people?"),
}
NAME_CHOICES = [
    (Choice.SAME.value, gettext_lazy("Yes: the same name is the same person")),
    (Choice.NEW.value, gettext_lazy("No: each is another person")),
]
ERASED_CHOICES = [
    (Choice.SKIP.value, gettext_lazy("Leave these rows out")),
    (Choice.NEW.value, gettext_lazy("Import them as new learners")),
]


@dataclass(frozen=True)
class QuestionRow:
    field: forms.BoundField
    stored_candidates: list[Membership]
    is_unanswered: bool


class LearnerChoicesForm(forms.Form):
    """Renders the questions of a resolved `resolver`, filled in from `choices`. The resolver validates them."""

    template_name = "courses/learner_choices.html"
    use_required_attribute = False

    def __init__(self, resolver: LearnerResolver, choices: Mapping[str, str] | None) -> None:
        super().__init__(initial=dict((choices or {}).items()))
        # The tutor pressed Import, and must be told why nothing happened.
        self.is_rejected = choices is not None and "refresh" not in choices and bool(resolver.unanswered)
        self.unlisted_count = max(0, len(resolver.questions) - MAX_LISTED_QUESTIONS)
        by_topic = defaultdict(list)
        for question in resolver.questions:
            by_topic[question.topic].append(question)
        listed, unanswered = set(resolver.questions[:MAX_LISTED_QUESTIONS]), set(resolver.unanswered)
        self.sections = []
        for topic, questions in by_topic.items():
            has_topic_field = len(questions) > 1 or bool(self.unlisted_count)
            rows = [
                QuestionRow(
                    self._add_row_field(question, has_topic_field),
                    [member for key, member in question.candidates.items() if key.startswith("member")],
                    self.is_rejected and question in unanswered,
                )
                for question in questions
                if question in listed
            ]
            self.sections.append(
                (TOPIC_HEADINGS[topic], self._add_topic_field(topic) if has_topic_field else None, rows)
            )

    def _add_topic_field(self, topic: Topic) -> forms.BoundField:
        self.fields[topic.value] = forms.ChoiceField(
            label=TOPIC_HEADINGS[topic],
            choices=ERASED_CHOICES if topic == Topic.ERASED else NAME_CHOICES,
            widget=forms.RadioSelect,
        )
        return self[topic.value]

    def _add_row_field(self, question: IdentityQuestion, has_topic_field: bool) -> forms.BoundField:
        is_covered = has_topic_field and (question.sole_candidate or question.topic == Topic.ERASED)
        choices = [
            ("", _("As chosen above") if is_covered else _("Choose…")),
            *([(Choice.SKIP.value, _("Leave this row out"))] if question.topic == Topic.ERASED else []),
            *((key, _describe_candidate(key, member)) for key, member in question.candidates.items()),
            (Choice.NEW.value, _("Another person: add a new learner")),
        ]
        label = _("Row %(row)s: %(person)s") % {"row": question.row, "person": describe_person(question.person)}
        self.fields[question.field_name] = forms.ChoiceField(label=label, choices=choices, widget=QuickSelect)
        return self[question.field_name]


def _describe_candidate(key: str, member: Membership) -> str:
    if key.startswith("row-"):
        return _("The same person as row %(row)s") % {"row": key.removeprefix("row-")}
    description = _("Learner %(number)s: %(person)s") % {"number": member.pk, "person": describe_person(member)}
    if member.user_id and not member.email:
        description += f" · {member.address} " + _("(not confirmed)")
    return description
