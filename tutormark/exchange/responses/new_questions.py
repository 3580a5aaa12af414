"""Making the assessment and the open questions that a table's columns ask for."""

from tutormark.accounts.models import User
from tutormark.courses.authoring import save_question
from tutormark.courses.bank_questions import BankQuestion, Type
from tutormark.courses.kinds import KINDS
from tutormark.courses.models import Question
from tutormark.exchange.responses.mapping import Mapped


def create(mapped: Mapped, by: User) -> None:
    """Each is an essay with no concepts yet, as from a bank."""
    if mapped.assessment.pk is None:
        mapped.assessment.save()
    kind = next(kind for kind in KINDS.values() if Type.ESSAY in kind.bank_types)
    essays: dict[Question, BankQuestion] = {}
    for column, question in mapped.questions.items():
        if question.pk is None:
            question.kind = kind.key
            save_question(question, {})
            essays[question] = BankQuestion(Type.ESSAY, question.text, model_answer=column.right_answer)
    kind.from_bank(essays, by)
