"""A rubric as a question bank holds it, and back."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from grading.engine.scoring import Rule
from grading.models import Concept, Criterion, Rubric
from grading.rubrics import Wording
from tutormark.accounts.models import User
from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.models import Question


def add_rubrics(questions: Mapping[Question, BankQuestion], by: User) -> None:
    """Each question's first, in three queries. An essay with no notes has no concepts until a tutor writes some."""
    rubrics, criteria = [], []
    for question, given in questions.items():
        full_marks = given.full_weight or sum(weight for _text, weight in given.concepts) or 1
        words = {"question_text": question.text, "model_answer": given.model_answer}
        rule = Rule.ANY_TWO if given.is_any_two else ""
        rubrics.append(Rubric(question=question, version=1, full_marks=full_marks, rule=rule, by=by, **words))
        criteria += [
            Criterion(rubric=rubrics[-1], concept=Concept(question=question, text=text), number=number, weight=weight)
            for number, (text, weight) in enumerate(given.concepts, start=1)
        ]
    Rubric.objects.bulk_create(rubrics)
    Concept.objects.bulk_create(criterion.concept for criterion in criteria)
    Criterion.objects.bulk_create(criteria)


def as_bank_question(rubric: Rubric) -> BankQuestion:
    wording = Wording.of(rubric)
    needs_all = not wording.concepts or wording.full_marks == sum(weight for _text, weight in wording.concepts)
    has_more = wording.other_wordings or wording.misconceptions
    return BankQuestion(
        Type.ESSAY,
        rubric.question_text,
        concepts=tuple(wording.to_show),
        full_weight=None if needs_all else wording.full_marks,
        is_any_two=wording.rule == Rule.ANY_TWO,
        model_answer=wording.model_answer,
        caveat=_("Its other wordings and misconceptions are left out.") if has_more else "",
    )
