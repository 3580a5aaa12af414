"""Which answer a tutor sees next."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, TextChoices
from django.db.models.expressions import OrderBy
from django.db.models.functions import Abs
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from grading import rubrics
from grading.auditing import audit
from grading.models import Place
from tutormark.accounts.models import User
from tutormark.courses.models import Question, Response

HOLD = timedelta(minutes=5)


class Order(TextChoices):
    DOUBT = "doubt", _("Least sure first")
    PASS_MARK = "pass", _("Near the pass mark first")
    ARRIVAL = "arrival", _("As they came in")


class Show(TextChoices):
    OPEN = "open", _("All to review")
    CHECK = "check", _("With a concept to check")
    UNSURE = "unsure", _("Not sure")
    CONTRADICTED = "contradicted", _("Contradicting a concept")
    AUDIT = "audit", _("Blind audit")
    DECIDED = "decided", _("Decided")


@dataclass(frozen=True)
class Lens:
    """How a tutor has chosen to see the queue. It travels in the address."""

    order: str = Order.DOUBT
    show: str = Show.OPEN
    search: str = ""
    names: bool = False

    @property
    def query(self) -> str:
        chosen = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}
        return f"?{urlencode(chosen)}" if chosen else ""

    @property
    def is_narrowed(self) -> bool:
        return bool(self.search) or self.show != Show.OPEN

    @property
    def widened(self) -> "Lens":
        return replace(self, show=Show.OPEN, search="")

    @property
    def onward(self) -> "Lens":
        """Decided answers can be listed and opened, but the next answer is always an open one."""
        return self.widened if self.show == Show.DECIDED else self

    def answers(self) -> QuerySet[Response]:
        """Of any question. Names are searched only while they are shown."""
        answers = Response.objects.filter(
            state=Response.State.DECIDED if self.show == Show.DECIDED else Response.State.REVIEW
        )
        if self.search:
            by_name = Q(attempt__learner__name__icontains=self.search) if self.names else Q()
            answers = answers.filter(Q(text__icontains=self.search) | by_name)
        match self.show:
            case Show.CHECK:
                return answers.filter(queue_place__doubt__gte=Place.CHECK)
            case Show.UNSURE:
                return answers.filter(queue_place__doubt__gte=Place.UNSURE)
            case Show.CONTRADICTED:
                return answers.filter(queue_place__is_contradicted=True)
            case Show.AUDIT:
                return audit.in_audit(answers)
        return answers

    def in_order(self, answers: QuerySet[Response], question: Question) -> QuerySet[Response]:
        """One that has no place yet comes last."""
        keys: dict[str, list[OrderBy]] = {
            Order.DOUBT: [F("queue_place__doubt").desc(nulls_last=True)],
            Order.PASS_MARK: [Abs(F("queue_place__total") - float(question.assessment.pass_mark)).asc(nulls_last=True)],
        }
        return answers.filter(question=question).order_by(*keys.get(self.order, []), "pk")

    def first(self, answers: QuerySet[Response], question: Question) -> Response | None:
        if self.order == Order.DOUBT:
            return _fetch(Response.objects.filter(pk__in=get_least_sure_ids(answers, question, 1)))
        return _fetch(self.in_order(answers, question))


def get_least_sure_ids(answers: QuerySet[Response], question: Question, limit: int) -> list[int]:
    """Return the first `limit` ids of `Order.DOUBT`, read from the front of an index with no sorting."""
    ranked = answers.filter(queue_place__question=question).order_by("-queue_place__doubt", "queue_place__response")
    ids = list(ranked.values_list("pk", flat=True)[:limit])
    if len(ids) < limit:
        unranked = answers.filter(question=question, queue_place=None).order_by("pk")
        ids += unranked.values_list("pk", flat=True)[: limit - len(ids)]
    return ids


def next_answer(
    answers: QuerySet[Response], question: Question, lens: Lens, skipped: Sequence[int] = ()
) -> Response | None:
    """This question's answers, then the other questions', then those skipped. A search stays in its question."""
    fresh = answers.exclude(pk__in=skipped)
    if response := lens.first(fresh, question):
        return response
    questions = within_reach(question, lens)
    unfinished = list(questions.filter(Exists(fresh.filter(question=OuterRef("pk")))))
    if unfinished:
        return lens.first(fresh, min(unfinished, key=lambda each: (each.number < question.number, each.number)))
    left = answers.filter(pk__in=skipped, question__in=questions).values_list("pk", flat=True)
    return _fetch(answers.filter(pk__in=sorted(left, key=skipped.index)[:1]))


def within_reach(question: Question, lens: Lens) -> QuerySet[Question]:
    questions = question.assessment.questions.filter(kind=rubrics.KIND)
    own = Q(pk=question.pk)
    return questions.filter(own if lens.search else own | Q(is_dropped=False))


def _fetch(answers: QuerySet[Response]) -> Response | None:
    """The id alone is sought first, so that a sort carries no texts."""
    whole = Response.objects.select_related("attempt__learner", "mark", "question__assessment__course")
    ids = list(answers.values_list("pk", flat=True)[:1])
    return whole.filter(pk__in=ids).first() if ids else None


def free_for(tutor: User, answers: QuerySet[Response]) -> QuerySet[Response]:
    return answers.filter(Q(held_by=None) | Q(held_by=tutor) | Q(held_until__lt=timezone.now()))


def is_held(response: Response) -> bool:
    return bool(response.held_by_id and response.held_until and response.held_until >= timezone.now())


def colleague_at(response: Response, tutor: User) -> User | None:
    """Whoever else has it open."""
    return response.held_by if is_held(response) and response.held_by_id != tutor.pk else None


def hold(response: Response, tutor: User) -> bool:
    """Steers colleagues to other answers for a while. It locks nothing, and fails if a colleague came first."""
    until = timezone.now() + HOLD
    was_free = bool(free_for(tutor, Response.objects.filter(pk=response.pk)).update(held_by=tutor, held_until=until))
    if was_free:
        response.held_by, response.held_until = tutor, until
    return was_free


def let_go(response: Response, tutor: User) -> None:
    Response.objects.filter(pk=response.pk, held_by=tutor).update(held_by=None, held_until=None)
