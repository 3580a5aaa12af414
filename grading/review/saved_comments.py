"""Comments that tutors keep under a concept, to use again."""

from django.db.models import QuerySet

from grading.models import Rubric, SavedComment
from grading.review.highlights import colour


def of(rubric: Rubric) -> QuerySet[SavedComment]:
    """Return all of the question's, including those under a concept that has since been reworded or removed."""
    return SavedComment.objects.filter(concept__question=rubric.question_id)


def listed(rubric: Rubric) -> list[tuple[int | None, str, SavedComment]]:
    """Each with its concept's number and colour, in the rubric's order. Those of former concepts come last."""
    numbers = {each.concept_id: each.number for each in rubric.criteria.all()}
    comments = sorted(of(rubric), key=lambda each: numbers.get(each.concept_id, Rubric.MOST_CONCEPTS + 1))
    return [
        (number, colour(number) if number else "", each)
        for each in comments
        for number in [numbers.get(each.concept_id)]
    ]


def has_room(concept_id: int) -> bool:
    return SavedComment.objects.filter(concept=concept_id).count() < SavedComment.MOST


def keep(rubric: Rubric, concept_id: int, comment: str) -> None:
    """Only the lines that are new, since the rest came from saved comments. So keeping it twice keeps it once."""
    known = {line.strip() for each in of(rubric) for line in each.text.splitlines()}
    new = "\n".join(line for line in comment.splitlines() if line.strip() not in known).strip()
    if new and concept_id in rubric.weights:
        SavedComment.objects.create(concept_id=concept_id, text=new)
