"""A model-written course in which a concept is present exactly when the answer says "evaporates"."""

import random
from dataclasses import replace

import pytest

from grading.engine.training.examples import Example
from grading.engine.training.recipe import Recipe
from grading.engine.training.training import train
from grading.engine.types import Pair, Prediction
from tests.tiny_bert import build_tiny_bert

FILLER = "then slowly salt dish warm window after days outside little maybe always".split()  # noqa: SIM905


class FixedEngine:
    """Finds the same thing in every answer."""

    version = "fixed"

    def __init__(self, prediction):
        self.prediction = prediction
        self.asked = []

    def predict(self, pairs, progress=None):
        self.asked += pairs
        if progress:
            progress(len(pairs))
        return [self.prediction] * len(pairs)


@pytest.fixture(scope="session")
def make_examples():
    def make(questions=2, answers=40, present_every=2):
        chance = random.Random(0)
        examples = []
        for question in range(questions):
            for number in range(answers):
                present = number % present_every == 0
                words = [*chance.sample(FILLER, 5), "evaporates" if present else "freezes"]
                chance.shuffle(words)
                pair = Pair(f"What happens in trial {question}?", "Water leaves", " ".join(words), "It dries up")
                examples.append(Example(pair, present, answer_passed=present))
        return examples

    return make


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    texts = [*FILLER, "evaporates freezes What happens in trial? Water leaves It dries up"]
    return str(build_tiny_bert(tmp_path_factory.mktemp("tiny-bert"), texts))


@pytest.fixture(scope="session")
def make_engine():
    return lambda probability=0.2, sure=False, **rest: FixedEngine(Prediction(probability, sure, **rest))


@pytest.fixture(scope="session")
def quick():
    return Recipe(epochs=2, learning_rate=0.005)


@pytest.fixture(scope="session")
def train_tiny(tiny_bert, make_examples, make_engine, quick):
    def run(folder, examples=None, current=None, progress=lambda done, total: None, base_model=tiny_bert, **choices):
        examples, current = examples or make_examples(), current or make_engine()
        return train(examples, replace(quick, **choices), base_model, folder, current, progress)

    return run


@pytest.fixture(scope="session")
def trained(tmp_path_factory, make_examples, train_tiny):
    """A model with enough held-out answers to be sure, but only one held-out question."""
    folder, examples = tmp_path_factory.mktemp("trained"), make_examples(questions=6, answers=160)
    return folder, examples, train_tiny(folder, examples, epochs=3, max_length=32)
