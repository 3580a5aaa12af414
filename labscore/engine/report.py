"""A score explained. It is plain data, so that a mark can keep it as the learner was shown it."""

from typing import TypedDict

import numpy as np

from labscore.engine.calibration.scorers import Scorer
from labscore.engine.replay import BaseBench
from labscore.engine.scoring import Rules, score


class Cost(TypedDict):
    cause: str
    points: float
    details: list[str]
    # The details say what the right move was.
    gives_key: bool


class Report(TypedDict):
    """Figures are from 0 to 100."""

    score: float
    completion: float
    penalty_points: float
    seconds: float
    groups: list[tuple[str, float]]
    # What was done, and the completion after it, for each move that changed it.
    curve: list[tuple[str, float]]
    costs: list[Cost]


def report(bench: BaseBench, seconds: float, scorer: Scorer, rules: Rules) -> Report:
    result, outline = score(bench, seconds, scorer, rules), bench.procedure.outline
    # A group whose steps weigh nothing still gets a bar: their plain mean.
    weights = (scorer.weights() + 1e-12)[:, None] * outline.membership
    groups = 100 * np.array(result.values) @ weights / weights.sum(0)
    unfinished = [
        f"{step.text}: {f'{value:.0%} right' if value else 'not done'}"
        for step, value in zip(bench.procedure.steps.values(), result.values, strict=True)
        if value < 1
    ]
    early = [f"“{each.step.text}” came before “{each.before[0].text}”" for each in bench.penalties]
    took = [f"{clock(seconds)} against {clock(rules.seconds_allowed or 0)} allowed"]
    costs: list[Cost] = []
    left = 100.0
    for cause, factor, details, gives_key in [
        ("Steps missed or not quite right", result.completion, unfinished, True),
        ("Steps out of order", result.order, early, True),
        ("Time", result.time, took, False),
        ("Not put back", result.tidiness, [control.name for control in bench.left_out], True),
    ]:
        if (points := left * (1 - factor)) >= 0.005:
            costs.append(Cost(cause=cause, points=round(points, 2), details=details, gives_key=gives_key))
        left *= factor
    return Report(
        score=round(100 * result.aggregate, 6),
        completion=round(100 * result.completion, 6),
        penalty_points=bench.penalty_points * rules.judges_order,
        seconds=round(seconds),
        groups=list(zip(outline.group_names, groups.round(6).tolist(), strict=True)),
        curve=_curve(bench, scorer),
        costs=costs,
    )


def _curve(bench: BaseBench, scorer: Scorer) -> list[tuple[str, float]]:
    values = np.array([[0.0] * len(bench.reached), *(moment.values for moment in bench.timeline)])
    scores = (100 * scorer.score(values)).round(2).tolist()
    changes = np.flatnonzero(np.diff(values, axis=0).any(1))
    return [("Start", scores[0]), *((bench.timeline[place].words, scores[place + 1]) for place in changes)]


def clock(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
