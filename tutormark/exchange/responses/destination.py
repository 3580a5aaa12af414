"""Choosing the assessment that a table's preview starts with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tutormark.courses.kinds import by_kind
from tutormark.courses.models import Assessment, Question
from tutormark.exchange.responses import matching, planning
from tutormark.exchange.responses.columns import Column, Export
from tutormark.exchange.responses.mapping import Mapped, Taking

# The latest assessments are looked at, and tried with the first rows of the file.
LOOKED_AT = 30
ROWS_TRIED = 2000


def answerable(assessment: Assessment | None) -> list[Question]:
    """Its questions that a table can answer."""
    questions = list(assessment.counted_questions) if assessment else []
    readable = {pk for kind, own in by_kind(questions) for pk in kind.answer_readers(own)}
    return [question for question in questions if question.pk in readable]


def likeliest(export: Export, newest_first: Sequence[Assessment]) -> Assessment | None:
    """Return an assessment that has these learners' attempts already, or else these questions' wordings.

    The number of questions is no evidence: "Response 1" is in every quiz.
    """
    columns = export.questions
    worded = []
    for assessment in newest_first[:LOOKED_AT] if columns else []:
        questions = answerable(assessment)
        matches = matching.match_by_wording(columns, questions)
        mapping = matches.certain if matches else matching.match_by_order(columns, questions)
        if mapping and _has_attempts(export, assessment, mapping):
            return assessment
        worded_count = sum(bool(column.wording) for column in [*matches.certain, *matches.ambiguous])
        if worded_count and 2 * worded_count >= min(len(columns), len(questions)):
            worded.append((len(matches), assessment))
    return max(worded, key=lambda scored: scored[0])[1] if worded else None


def _has_attempts(export: Export, assessment: Assessment, mapping: Mapping[Column, Question]) -> bool:
    """Return whether half of the named rows repeat stored attempts. One learner may do so by chance, but not half."""
    attempt_count = assessment.attempts.filter(is_uploaded=True).count()
    if not attempt_count or not any(column.cells for column in mapping):
        return False
    mapped = Mapped(assessment, export.about, mapping, {}, Taking.NONE)
    plan = planning.plan(replace(export, rows=export.rows[:ROWS_TRIED]), mapped)
    repeat_count = plan.known + sum(entry.stored is not None for entry in plan.entries)
    return repeat_count > 0 and 2 * repeat_count >= min(attempt_count, len(export.rows), ROWS_TRIED)
