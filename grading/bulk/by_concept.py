"""One concept's evidence in many answers, to tick down."""

from collections import defaultdict
from dataclasses import dataclass

from grading import rubrics
from grading.bulk import undecided
from grading.engine.types import Prediction, Span
from grading.models import Criterion
from grading.review import review_queue
from grading.suggesting import suggestions
from tutormark.accounts.models import User
from tutormark.courses.models import Question, Response

# A list has a row for each number key, and the engine learns from it before the next is made.
ROWS = 10
# The rows are the least sure among this many answers from the front of the queue.
ANSWERS = 200
# In characters. An answer this short is shown whole, since little would be saved by cutting it.
SHORT = 200


@dataclass(frozen=True)
class Row:
    # Identical answers.
    responses: list[Response]
    prediction: Prediction

    @property
    def text(self) -> str:
        return self.responses[0].text

    @property
    def excerpts(self) -> tuple[Span, ...]:
        """Empty where the whole answer is shown."""
        shown = sum(end - start for start, end in self.prediction.evidence)
        return self.prediction.evidence if len(self.text) > max(SHORT, 1.25 * shown) else ()


def rows(question: Question, concept_id: int, tutor: User) -> list[Row]:
    """The likeliest first. Sure ones are listed only once no others are left, since a sample may settle them."""
    answers = undecided.without_verdict(concept_id, review_queue.free_for(tutor, undecided.open_answers([question])))
    # In queue order, or the sure answers that each list leaves would fill the window and hide the unsure ones.
    ids = review_queue.get_least_sure_ids(answers, question, ANSWERS)
    responses = list(Response.objects.filter(pk__in=ids).select_related("mark").order_by("pk"))
    predictions = suggestions.suggest_each(responses, concept_id)
    copies = defaultdict(list)
    for response in responses:
        if response.pk in predictions:
            copies[response.text].append(response)
    found = [Row(same, predictions[same[0].pk]) for same in copies.values()]
    unsure = [row for row in found if not row.prediction.sure]
    chosen = sorted(unsure or found, key=lambda row: abs(row.prediction.probability - 0.5))[:ROWS]
    return sorted(chosen, key=lambda row: -row.prediction.probability)


def following(question: Question, number: int) -> Criterion | None:
    """The next concept after this one that some answer lacks a verdict on, in this question or a later one."""
    for each in undecided.unfinished(question.assessment).filter(number__gte=question.number):
        answers = undecided.open_answers([each])
        for criterion in rubrics.rubric_of(each).criteria.all():
            is_later = each != question or criterion.number > number
            if is_later and undecided.without_verdict(criterion.concept_id, answers).exists():
                return criterion
    return None
