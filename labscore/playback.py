"""Stored sessions, played through the engine and scored. Each function takes a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from labscore.engine import replay
from labscore.engine.bench import Bench
from labscore.engine.calibration import scorers
from labscore.engine.replay_v1 import BenchV1
from labscore.engine.report import Report, report
from labscore.engine.scoring import Rules
from labscore.models import Activation, Event, ExtraTime, LabQuestion, Procedure, Session

FIRST_GUESS = "The first guess"
UNTIMED_AND_UNORDERED = Rules(allowance=None, judges_order=False)
BENCH_CLASSES: dict[int, type[replay.BaseBench]] = {Session.RulesVersion.V1: BenchV1, Session.RulesVersion.V2: Bench}


@dataclass(frozen=True)
class Version:
    name: str
    scorer: scorers.Scorer
    activation: Activation | None = None

    @classmethod
    def first_guess(cls, procedure: Procedure) -> "Version":
        return cls(FIRST_GUESS, scorers.WeightedMean(procedure.parsed.outline.shares))

    @classmethod
    def in_force(cls, procedure: Procedure) -> "Version":
        return cls._of(procedure, procedure.activations.order_by("pk").last())

    @classmethod
    def activated(cls, procedure: Procedure, activation_id: int | None) -> "Version":
        return cls._of(procedure, procedure.activations.filter(pk=activation_id or 0).first())

    @classmethod
    def _of(cls, procedure: Procedure, activation: Activation | None) -> "Version":
        if activation is None:
            return cls.first_guess(procedure)
        return cls(activation.name, scorers.from_json(activation.scorer), activation)


@dataclass(frozen=True)
class Played:
    session: Session
    bench: replay.BaseBench
    # How long it took. While it is under way, or on a simulator's clock, that is up to its latest event.
    seconds: float
    rules: Rules
    event_count: int

    def report(self, version: Version) -> Report:
        return report(self.bench, self.seconds, version.scorer, self.rules)


def play(session: Session) -> Played:
    return play_all(session.procedure, [session])[0]


def play_all(procedure: Procedure, sessions: Sequence[Session]) -> list[Played]:
    rows = Event.objects.filter(session__in=sessions).order_by("happened_at", "pk")
    if any(session.source == Session.Source.XAPI for session in sessions):
        rows = rows.exclude(key__in=procedure.statements.exclude(voids="").values("voids"))
    stored = defaultdict(list)
    for session_id, *row in rows.values_list("session", "act", "subject", "value", "happened_at"):
        stored[session_id].append(row)
    grants = grants_of(session.learner_id for session in sessions)
    played = []
    for session in sessions:
        events = _events(procedure, session, stored[session.pk])
        seconds = events[-1].seconds if events else 0
        if session.finished_at and not session.has_own_clock:
            seconds = (session.finished_at - session.started_at).total_seconds()
        is_table = session.source == Session.Source.TABLE
        rules = (
            UNTIMED_AND_UNORDERED
            if is_table
            else rules_for(procedure, session.question, grants.get(session.learner_id))
        )
        bench = BENCH_CLASSES[session.rules_version](procedure.parsed, events)
        played.append(Played(session, bench, max(0, seconds), rules, len(events)))
    return played


def grants_of(learner_ids: Iterable[int | None]) -> dict[int | None, str]:
    answers = ExtraTime.objects.filter(learner__in=set(learner_ids)).exclude(grant="").order_by("pk")
    return dict(answers.values_list("learner", "grant"))


def _events(procedure: Procedure, session: Session, rows: list[list]) -> list[replay.Event]:
    if session.source == Session.Source.TABLE:
        steps = zip(procedure.parsed.steps, session.values or [], strict=True)
        return [replay.Event(replay.Act.REPORT, id, value) for id, value in steps if value]
    # One that came early may turn out to have happened after the end.
    return [
        replay.Event(act, subject, value, max(0, (at - session.started_at).total_seconds()))
        for act, subject, value, at in rows
        if not session.finished_at or at <= session.finished_at
    ]


def rules_for(procedure: Procedure, question: LabQuestion | None, grant: str | None) -> Rules:
    seconds = 60 * ((question and question.minutes) or procedure.parsed.minutes)
    is_literal = bool(question and question.is_literal)
    if grant == ExtraTime.Grant.UNTIMED:
        return Rules(None, is_literal)
    return Rules(seconds, is_literal, extra=seconds * int(grant or 0) / 100)
