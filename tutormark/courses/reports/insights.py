"""How a class did in one assessment. A large class's details come from a sample, so that the page stays quick."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from tutormark.courses.kinds import Missed, by_kind
from tutormark.courses.models import Assessment, Attempt, Response
from tutormark.courses.reports.charts import Chart
from tutormark.courses.totals import percent

BANDS = 10
# Beyond these, the figures come from a sample of attempts, and the page says so.
MOST_RESULTS, MOST_ANSWERS = 500, 1000
MOST_CONCEPTS = 10
# With fewer, an area's mean says more about one learner than about the class.
FEWEST_LEARNERS = 5
# Fibonacci hashing: its order spreads any run of ids evenly, and is the same on every visit.
SCRAMBLED = F("pk") * 2_654_435_761 % 2**32


@dataclass(frozen=True)
class Band:
    low: int
    high: int
    learners: int


@dataclass(frozen=True)
class Distribution:
    # How many learners have each total, from the lowest.
    totals: dict[Decimal, int]
    passed: int

    @cached_property
    def learners(self) -> int:
        return sum(self.totals.values())

    @cached_property
    def median(self) -> Decimal:
        reached = list(zip(accumulate(self.totals.values()), self.totals, strict=True))
        middle = [(self.learners - 1) // 2, self.learners // 2]
        return mean([next(total for count, total in reached if count > place) for place in middle])

    @cached_property
    def bands(self) -> list[Band]:
        """Each holds its lower end, and the last holds 100 too."""
        width = 100 // BANDS
        counts = [0] * BANDS
        for total, count in self.totals.items():
            counts[min(int(total // width), BANDS - 1)] += count
        return [Band(place * width, (place + 1) * width, count) for place, count in enumerate(counts)]

    @cached_property
    def tallest(self) -> int:
        return max(band.learners for band in self.bands)


@dataclass(frozen=True)
class Areas:
    # The weakest first.
    chart: Chart
    learners: int
    # Those in which too few learners have a score.
    thin: list[str]

    @property
    def compared(self) -> Chart | None:
        """The areas among which a weakest can be named."""
        bars = [bar for bar in self.chart.bars if bar.label not in self.thin]
        return None if self.thin and len(bars) < 2 else Chart(by_area=True, bars=bars)


@dataclass(frozen=True)
class Concepts:
    missed_most: list[Missed]
    is_sampled: bool


def mean(percentages: Sequence[Decimal]) -> Decimal:
    return percent(Fraction(sum(percentages)) / len(percentages) / 100)


def best_attempts(assessment: Assessment) -> QuerySet[Attempt]:
    """Those in the gradebook: each learner's highest released one, and of equals the first."""
    total = OuterRef("release__total")
    others = Attempt.objects.filter(learner=OuterRef("learner"), assessment=assessment).exclude(pk=OuterRef("pk"))
    better = others.filter(Q(release__total__gt=total) | Q(release__total=total, pk__lt=OuterRef("pk")))
    return assessment.attempts.filter(~Exists(better), release__isnull=False)


def distribution(assessment: Assessment) -> Distribution | None:
    rows = best_attempts(assessment).values_list("release__total", "release__pass_mark").annotate(Count("pk"))
    totals: dict[Decimal, int] = defaultdict(int)
    passed = 0
    for total, pass_mark, count in rows.order_by("release__total"):
        totals[total] += count
        passed += count * (total >= pass_mark)
    return Distribution(dict(totals), passed) if totals else None


def areas(assessment: Assessment, learners: int) -> Areas:
    """The mean of each area, over those of the class's learners who have a score in it."""
    counted = best_attempts(assessment)
    if learners > MOST_RESULTS:
        counted = counted.filter(pk__in=assessment.attempts.order_by(SCRAMBLED)[:MOST_RESULTS])
    results = list(counted.values_list("release__areas", flat=True))
    scores = defaultdict(list)
    for name, score in chain.from_iterable(results):
        scores[name].append(Decimal(score))
    means = sorted(((name, mean(each)) for name, each in scores.items()), key=lambda area: area[1])
    return Areas(Chart.of(means), len(results), [name for name, each in scores.items() if len(each) < FEWEST_LEARNERS])


def concepts(assessment: Assessment) -> Concepts:
    """From every decided answer, released or not, so that a tutor can use it before giving results out."""
    found: list[Missed] = []
    is_sampled = False
    submitted = assessment.attempts.exclude(state__in=Attempt.PRIVATE)
    for kind, questions in by_kind(assessment.counted_questions):
        if kind.has_concepts:
            most = max(MOST_ANSWERS // len(questions), 1)
            is_sampled |= submitted[most:].exists()
            sample = submitted.order_by(SCRAMBLED)[:most]
            decided = Response.objects.filter(attempt__in=sample, state=Response.State.DECIDED)
            found += kind.concepts_missed(questions, decided.filter(question__kind=kind.key))
    missed = sorted((each for each in found if each.missed), key=lambda each: -each.share)
    return Concepts(missed[:MOST_CONCEPTS], is_sampled)
