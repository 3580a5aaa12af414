"""The demo's lab content. The sessions and the experts' scores are simulated."""

from datetime import timedelta
from random import Random

import numpy as np
from django.utils import timezone

from labscore import authoring, calibrating, recording
from labscore.engine import procedure as engine
from labscore.engine.calibration.genetic import Breeding
from labscore.engine.calibration.labels import level_of
from labscore.engine.replay import Act, Event
from labscore.models import KIND, ExpertScore, LabQuestion, Procedure, Session
from tutormark.courses.authoring import save_question
from tutormark.courses.kinds import Demo
from tutormark.courses.models import Question

LENIENCIES = {"Simulated expert A": 0.05, "Simulated expert B": -0.06, "Simulated expert C": 0.01}
# These experts care more for focusing, and less for setting up, than the first guess does.
EMPHASIS = {"Set the microscope": 0.6, "Focus": 1.8}
SCORED, UNSCORED = 54, 8


def add_samples(demo: Demo) -> None:
    microscoping, _ = (
        demo.course.procedures.create(definition=authoring.ready_made(name), is_open_for_practice=True)
        for name in authoring.READY_MADE
    )
    random = Random(1)
    question = _add_question(demo, microscoping)
    sessions = []
    for learner in demo.classmates:
        session = recording.start_elsewhere(microscoping, Session.Source.API, learner, question)
        sessions.append(_simulate(demo, session, random, least_steps=11))
    for number in range(SCORED + UNSCORED - len(sessions)):
        session = recording.create_session(microscoping, Session.Source.API, code=f"simulated-{number + 1}")
        sessions.append(_simulate(demo, session, random, least_steps=2))
    _score(demo, microscoping, sessions[:SCORED], random)
    calibrating.start(microscoping, demo.tutor, Breeding())


def _add_question(demo: Demo, procedure: Procedure) -> LabQuestion:
    assessment = demo.course.assessments.create(
        title="Practical: the light microscope",
        instructions="This sample is model-written. The classmates' sessions, and the experts' scores, are simulated.",
        is_open=True,
        attempts_allowed=2,
        shows_missed=True,
    )
    text = "Set the microscope up, test its knobs, and bring the specimen into focus with each lens. Then tidy up."
    question = Question(assessment=assessment, kind=KIND, text=text, marks=10)
    save_question(question, {demo.areas["Microscopy"]: 4, demo.areas["Lab safety"]: 1})
    return LabQuestion.objects.create(question=question, procedure=procedure)


def _simulate(demo: Demo, session: Session, random: Random, least_steps: int) -> Session:
    began = timezone.now() - timedelta(days=1, minutes=random.randrange(600))
    sent = [
        recording.Sent(str(number), event.act, event.subject, event.value, began + timedelta(seconds=event.seconds))
        for number, event in enumerate(_events(session.procedure.parsed, random, least_steps))
    ]
    recording.move_start_back(session, began)
    recording.append(session, sent, demo.tutor)
    recording.finish(session, demo.tutor, sent[-1].at if sent else began)
    return session


def _events(procedure: engine.Procedure, random: Random, least_steps: int) -> list[Event]:
    """A learner gets some way through, skips a few steps, sets knobs roughly, and may tidy up."""
    moves: list[tuple[str, engine.Value]] = []
    for step in list(procedure.steps.values())[: random.randint(least_steps, len(procedure.steps) + 5)]:
        if random.random() < 0.1:
            continue
        control = step.control
        value = control.min + 3 * control.notch if step.target is None else step.target
        if isinstance(value, float):
            value = min(control.max, value + control.notch * random.choice([-3, -1, 0, 0, 0, 1, 2]))
        moves += [*step.only_while.items(), (control.name, value)]
    moves += [(each.name, each.start) for each in reversed(procedure.to_put_back) if random.random() < 0.8]
    pace = random.uniform(9, 22)
    return [Event(Act.MOVE, name, value, round(pace * (place + 1))) for place, (name, value) in enumerate(moves)]


def _score(demo: Demo, procedure: Procedure, sessions: list[Session], random: Random) -> None:
    """Every fourth session gets a second opinion, and the first score loses its last digit, as a slip would."""
    outline = procedure.parsed.outline
    weights = outline.shares * [EMPHASIS.get(group, 1) for group in outline.groups]
    experts = list(LENIENCIES)
    scores = []
    for place, session in enumerate(sessions):
        merit = float(np.array(session.values) @ weights / weights.sum())
        for expert in (experts[(place + turn) % len(experts)] for turn in range(1 + (place % 4 == 3))):
            share = min(1, max(0, merit + LENIENCIES[expert] + random.gauss(0, 0.03)))
            score = round(share * (100 if place else 10))
            scores.append(
                ExpertScore(session=session, expert=expert, score=score, level=level_of(share), by=demo.tutor)
            )
    ExpertScore.objects.bulk_create(scores)
