from django.http import HttpResponse
from django.urls import reverse

from grading import rubrics
from grading.bulk import by_concept, lines, rulings
from grading.bulk.lines import Line
from grading.forms.bulk import ConceptListForm
from grading.models import Criterion
from grading.review.highlights import colour
from grading.verdicts import Basis
from grading.views.bulk.desk import desk, render_conflicts, saved, valid
from grading.views.desk import open_question
from tutormark.accounts.middleware import SignedInRequest
from tutormark.courses.models import Mark, Question


def concept_list(request: SignedInRequest, pk: int, concept_id: int | None = None) -> HttpResponse:
    question = open_question(request, pk)
    notice = ""
    if request.method == "POST" and concept_id:
        ruled = valid(ConceptListForm(request.POST)).rulings(concept_id)
        outcome = rulings.record(question.assessment, ruled, Mark.Act.TICKED, Basis.EVIDENCE, request.user)
        notice = saved(outcome)
        if outcome.conflicts:
            return render_conflicts(request, question, "concepts", request.path, notice, outcome)
    return next_list(request, question, concept_id, notice)


def next_list(request: SignedInRequest, question: Question, concept_id: int | None, notice: str) -> HttpResponse:
    """This concept's list or, once it has none, that of the next concept with answers to tick."""
    criteria = rubrics.rubric_of(question).criteria.all()
    criterion = next((each for each in criteria if each.concept_id == concept_id), None)
    rows = by_concept.rows(question, criterion.concept_id, request.user) if criterion else []
    if not rows and (criterion := by_concept.following(question, criterion.number if criterion else 0)):
        question = open_question(request, criterion.rubric.question_id)
        criteria = criterion.rubric.criteria.all()
        rows = by_concept.rows(question, criterion.concept_id, request.user)
    if criterion is None:
        return desk(request, question, "concepts", reverse("review-concepts", args=[question.pk]), notice, {})
    context = {
        "criterion": criterion,
        "criteria": [(each, colour(each.number)) for each in criteria],
        "colour": colour(criterion.number),
        "lines": [_line(row, criterion) for row in rows],
        "all_sure": all(row.prediction.sure for row in rows),
        "following": by_concept.following(question, criterion.number),
    }
    address = reverse("review-concepts", args=[question.pk, criterion.concept_id])
    return desk(request, question, "concepts", address, notice, context)


def _line(row: by_concept.Row, criterion: Criterion) -> Line:
    whole = lines.with_evidence(row.text, row.prediction, criterion.number)
    words = lines.excerpt(row.text, row.excerpts) if row.excerpts else whole
    ids, copies = lines.ids(row.responses), len(row.responses)
    return Line(ids, row.prediction.present, words, copies, whole if row.excerpts else None, row.prediction)
