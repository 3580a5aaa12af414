"""Making assessments of a bank's questions, in a few queries for each assessment."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from tutormark.accounts.models import User
from tutormark.courses.bank_questions import BankQuestion
from tutormark.courses.kinds import KINDS, by_kind
from tutormark.courses.models import Area, Assessment, Course, Picture, Question, Relevance
from tutormark.text import fold_text

ENTIRELY = 4
LONGEST_AREA = 80

Category = tuple[str, ...]


def area_names(questions: Iterable[BankQuestion]) -> dict[Category, str]:
    """A category's own name, and its parent's too where two have the same."""
    categories = dict.fromkeys(question.category for question in questions if question.category)
    uses = Counter(fold_text(category[-1]) for category in categories)
    return {
        category: " / ".join(category[-1 if uses[fold_text(category[-1])] == 1 else -2 :])[:LONGEST_AREA]
        for category in categories
    }


def areas_for(course: Course, names: Mapping[Category, str]) -> dict[Category, Area]:
    """The course's own where it has one of that name."""
    known = {fold_text(area.name): area for area in course.areas.all()}
    areas = {
        category: known.setdefault(fold_text(name), Area(course=course, name=name)) for category, name in names.items()
    }
    Area.objects.bulk_create([area for area in known.values() if area.pk is None])
    return areas


def add_questions(
    assessment: Assessment, given: Sequence[BankQuestion], areas: Mapping[Category, Area], by: User
) -> None:
    kinds = {type: kind.key for kind in KINDS.values() for type in kind.bank_types}
    questions = Question.objects.bulk_create(
        Question(
            assessment=assessment,
            kind=kinds[each.type],
            number=number,
            code=each.name,
            text=each.text,
            explanation=each.explanation,
            marks=each.marks or 1,
            is_dropped=not each.marks,
        )
        for number, each in enumerate(given, start=1)
    )
    sources = dict(zip(questions, given, strict=True))
    Relevance.objects.bulk_create(
        Relevance(question=question, area=areas[source.category], level=ENTIRELY)
        for question, source in sources.items()
        if source.category in areas
    )
    Picture.objects.bulk_create(
        Picture(question=question, **vars(picture))
        for question, source in sources.items()
        for picture in source.pictures
    )
    for kind, own in by_kind(questions):
        kind.from_bank({question: sources[question] for question in own}, by)
