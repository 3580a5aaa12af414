"""Training networks on the examples whenever those change, and what a person needs to judge the result."""

import time
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from fractions import Fraction
from itertools import chain
from statistics import mean

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from mcq import examples, keys, marking, wording
from mcq.engine.gpnn import training
from mcq.engine.gpnn.evolution import MOST_EXAMPLES, MOST_OPTIONS
from mcq.engine.judge import Examples, as_patterns
from mcq.engine.keys import Key
from mcq.models import Example, KeyVersion, Proposal
from tutormark.accounts.models import User
from tutormark.courses import locking
from tutormark.courses.models import Membership, Question, Response
from tutormark.courses.refusal import Refused
from tutormark.jobs.models import Job, Queue
from tutormark.jobs.queueing import task
from tutormark.jobs.running import Run

FEWEST_EXAMPLES = 3
SECONDS_BETWEEN_CURVES = 0.2
NAMES_SHOWN = 5


class Contradiction(Exception):
    """The pattern has been given other scores since the expert last saw it."""


def why_not_teach(key: Key) -> str:
    if not key.is_multi:
        return _("Networks are for questions with several ticks. Here, each option's values say all there is to say.")
    if len(key.options) > MOST_OPTIONS:
        return _("Networks take at most %(most)s options, and this question has %(count)s.") % {
            "most": MOST_OPTIONS,
            "count": len(key.options),
        }
    return ""


@transaction.atomic
def give_example(question: Question, ticked: str, scores: dict[str, str] | None, by: User, seen: int | None) -> None:
    """Score a pattern, or with None withdraw its scores, and start a new proposal."""
    locking.lock(question.assessment_id)
    key = keys.version_of(question).key
    standing = examples.standing(question, key)
    earlier = standing.get(key.in_order(ticked))
    is_reconfirmed = earlier is not None and bool(examples.find_outdated([earlier], key))
    if scores == (earlier.scores if earlier else None) and not is_reconfirmed:
        return
    if earlier and earlier.pk != seen:
        raise Contradiction
    if not earlier and len(standing) == MOST_EXAMPLES:
        raise Refused(_("A question can have at most %(most)s examples.") % {"most": MOST_EXAMPLES})
    Example.objects.create(question=question, ticked=ticked, scores=scores, by=by)
    train_networks.enqueue(question_id=question.pk)


def lesson(question: Question, key: Key) -> Examples:
    """Return the examples to train on: those that stand, and were scored under the right options of `key`."""
    standing = examples.standing(question, key).values()
    outdated = examples.find_outdated(standing, key)
    return examples.filled_in((example for example in standing if example not in outdated), wording.criteria(question))


def is_outdated(proposal: Proposal | None, key: Key) -> bool:
    """Return whether `proposal` was trained for other options than those of `key`, or on an outdated example."""
    if proposal is None:
        return False
    if not key.is_multi or set(proposal.letters) != set(key.letters):
        return True
    sources = Example.objects.filter(question=proposal.question_id, ticked__in=proposal.examples, at__lte=proposal.at)
    latest_sources = {example.ticked: example for example in sources.order_by("pk")}
    return bool(examples.find_outdated(latest_sources.values(), key))


def is_up_to_date(proposal: Proposal | None, key: Key, lesson: Examples) -> bool:
    return bool(proposal and proposal.networks and proposal.examples == lesson and not is_outdated(proposal, key))


def is_training(question: Question) -> bool:
    unfinished = [Job.State.WAITING, Job.State.RUNNING]
    return Job.objects.filter(key=train_networks.key(question_id=question.pk), state__in=unfinished).exists()


@task("mcq.train_networks", Queue.TRAINING)
def train_networks(run: Run, question_id: int) -> None:
    if version := keys.in_force([question_id]).get(question_id):
        propose(version, run)


def propose(version: KeyVersion, run: Run | None = None) -> None:
    question, key = version.question, version.key
    # Before the examples are read, since `is_outdated` finds them again by this time.
    started_at = timezone.now()
    taught, latest = lesson(question, key), question.proposals.order_by("number").last()
    if len(taught) < FEWEST_EXAMPLES or why_not_teach(key) or is_up_to_date(latest, key, taught):
        return
    proposal = question.proposals.create(
        number=latest.number + 1 if latest else 1, at=started_at, letters=key.letters, examples=taught
    )
    row = Proposal.objects.filter(pk=proposal.pk)
    patterns = as_patterns(key.letters, list(taught))
    criteria = {name: np.array([float(each[name]) for each in taught.values()]) for name in next(iter(taught.values()))}
    curves: dict[str, list[float]] = defaultdict(list)
    drawn_at = 0.0

    def draw(criterion: str, error: float) -> None:
        nonlocal drawn_at
        curves[criterion].append(round(error, 4))
        if time.monotonic() - drawn_at > SECONDS_BETWEEN_CURVES:
            drawn_at = time.monotonic()
            row.update(curves=curves)

    networks = training.train(patterns, criteria, report=draw)
    row.update(curves=curves)
    error = training.held_out_error(patterns, criteria, run.progress if run else lambda done, total: None)
    row.update(networks={name: asdict(network) for name, network in networks.items()}, held_out_error=error)
    question.proposals.filter(number__lt=proposal.number, activations=None).delete()


@transaction.atomic
def activate(question: Question, proposal: Proposal | None, by: User) -> None:
    """With None, go back to the scheme."""
    locking.lock(question.assessment_id)
    key = keys.version_of(question).key
    if is_outdated(proposal, key):
        raise Refused(
            _("This proposal is outdated: the key or the options have changed since it was trained. Train a new one.")
        )
    marking.save_key(question, key, by, proposal)


def scheme_error(key: Key, proposal: Proposal) -> float:
    """The scheme's mean absolute error on the examples, none of which it has seen."""
    return mean(
        abs(float(key.score(ticked, {}).overall) - float(score))
        for ticked, scores in proposal.examples.items()
        for score in scores.values()
    )


@dataclass(frozen=True)
class Shift:
    """What activating a proposal would do to those who gave one answer."""

    ticked: str
    before: Fraction
    after: Fraction
    learner_ids: list[int]
    names: list[str]


def shifts(version: KeyVersion, proposal: Proposal, counts: Counter[str]) -> list[Shift]:
    """Return the shifts, those of the most learners first. A learner counts once, however many attempts they made."""
    proposed = keys.new_version(version.question, version.key, version.by, proposal)
    scores = {ticked: (keys.score(version, ticked), keys.score(proposed, ticked)) for ticked in counts}
    changed = {ticked: (before.overall, after.overall) for ticked, (before, after) in scores.items() if before != after}
    responses = version.question.responses.filter(state=Response.State.DECIDED, mark__override_reason="")
    learner_ids = defaultdict(list)
    for ticked, learner_id in responses.filter(text__in=changed).values_list("text", "attempt__learner").distinct():
        learner_ids[ticked].append(learner_id)
    shown_ids = {ticked: sorted(ids)[:NAMES_SHOWN] for ticked, ids in learner_ids.items()}
    names = dict(Membership.objects.filter(pk__in=set(chain(*shown_ids.values()))).values_list("pk", "name"))
    return [
        Shift(ticked, *changed[ticked], ids, [names[learner_id] for learner_id in shown_ids[ticked]])
        for ticked, ids in sorted(learner_ids.items(), key=lambda item: (-len(item[1]), item[0]))
    ]
