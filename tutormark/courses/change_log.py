"""The history of an assessment's edits. Each entry is stored in every language of the site."""

from collections.abc import Callable, Mapping

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from tutormark.accounts.models import User
from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Assessment, Change, Question
from tutormark.courses.totals import figure

# Subject in the default language -> language code -> (subject, value).
Description = dict[str, dict[str, tuple[str, str]]]


def describe_assessment(assessment_id: int) -> Description:
    """Return the stored settings and questions as texts, for `log_changes` to compare."""
    assessment = Assessment.objects.get(pk=assessment_id)
    questions = list(assessment.questions.prefetch_related("relevances__area"))
    return _describe_in_every_language(lambda: _describe_settings(assessment) + _describe_questions(questions))


def log_change(assessment: Assessment, user: User, get_subject: Callable[[], str], before: str, after: str) -> None:
    """Append one `Change`. `get_subject` is called in each language, and `before` and `after` need no translation."""
    old_description = _describe_in_every_language(lambda: [(get_subject(), before)])
    log_changes(assessment, user, old_description, _describe_in_every_language(lambda: [(get_subject(), after)]))


def log_changes(assessment: Assessment, user: User, before: Description, after: Description) -> None:
    """Append a `Change` for each subject that is in both descriptions with different values."""
    changes = []
    for subject, old in before.items():
        if (new := after.get(subject, old)) != old:
            texts = {language: [*old[language], new[language][1]] for language in old}
            _subject, old_value, new_value = texts.pop(settings.LANGUAGE_CODE)
            changes.append(
                Change(
                    assessment=assessment,
                    by=user,
                    subject=subject,
                    before=old_value,
                    after=new_value,
                    translations=texts,
                )
            )
    Change.objects.bulk_create(changes)


def _describe_in_every_language(describe: Callable[[], list[tuple[str, str]]]) -> Description:
    rows_by_language = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            rows_by_language[language] = describe()
    return {
        subject: {language: rows[index] for language, rows in rows_by_language.items()}
        for index, (subject, _value) in enumerate(rows_by_language[settings.LANGUAGE_CODE])
    }


def _describe_settings(assessment: Assessment) -> list[tuple[str, str]]:
    return [
        (_("Title"), assessment.title),
        (_("Instructions"), assessment.instructions),
        (_("Pass mark"), figure(assessment.pass_mark)),
        (_("Attempts"), str(assessment.attempts_allowed)),
        (_("Show what was missed while attempts remain"), _format_flag(assessment.shows_missed)),
        (_("Regrade requests"), _format_flag(assessment.allows_regrades)),
        (_("Self-assessment"), _format_flag(assessment.is_self_assessed)),
        (_("Practice"), _format_flag(assessment.is_practice)),
    ]


def _describe_questions(questions: list[Question]) -> list[tuple[str, str]]:
    scoring: dict[int, Mapping[str, str]] = {}
    for kind, kind_questions in by_kind(questions):
        scoring |= kind.describe(kind_questions)
    return [
        (f"{question}: {label.lower()}", text)
        for question in questions
        for label, text in [
            (_("Text"), question.text),
            (_("Explanation"), question.explanation),
            (_("Marks"), figure(question.marks)),
            (_("Dropped"), _format_flag(question.is_dropped)),
            (_("Areas"), ", ".join(map(str, question.relevances.all()))),
            *scoring[question.pk].items(),
        ]
    ]


def _format_flag(value: bool) -> str:
    return _("yes") if value else _("no")
