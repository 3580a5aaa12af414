"""A trained model in memory, and how one is made from a recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from grading.engine.training.base_model import load_encoder, load_language_model, load_tokenizer, longest_input
from grading.engine.training.classifier import Classifier
from grading.engine.training.doubt import Doubt, TrackRecord, Trial, concept_digest, known_concepts, question_digest
from grading.engine.training.examples import Example, as_taught
from grading.engine.training.fine_tuning import LEARNING_COST, History, Lesson, fine_tune
from grading.engine.training.hardware import best_device
from grading.engine.training.meter import Meter
from grading.engine.training.pretraining import add_words, hand_over, study
from grading.engine.training.recipe import Pretraining, Recipe
from grading.engine.training.splits import Splits
from grading.engine.training.windows import Reader
from grading.engine.types import ModelsUnavailable


@dataclass(frozen=True)
class TunedModel:
    recipe: Recipe
    reader: Reader
    classifier: Classifier
    record: TrackRecord

    @cached_property
    def doubt(self) -> Doubt:
        return Doubt(self.record)

    def suggestions(self, examples: Sequence[Example], trials: Sequence[Trial]) -> list[bool]:
        """What it made of a held-out part, in the order of `as_taught`."""
        taught = as_taught(examples, self.recipe)
        return [self.doubt.probability(e.pair, trial.logit) >= 0.5 for e, trial in zip(taught, trials, strict=True)]


@dataclass(frozen=True)
class Run:
    model: TunedModel
    history: History
    added_words: int
    shortened_decisions: int


def fit(splits: Splits, recipe: Recipe, base_folder: Path, meter: Meter) -> Run:
    parts = (splits.training, splits.validation, splits.unseen_answers, splits.unseen_questions)
    training, *held_out = (as_taught(part, recipe) for part in parts)
    epoch_cost = LEARNING_COST * len(training)
    studies = recipe.pretraining is not Pretraining.NONE
    studying, reading, learning, *trying = meter.parts(
        studies * recipe.pretraining_epochs * epoch_cost, 1, recipe.epochs * epoch_cost, *map(len, held_out)
    )

    torch.manual_seed(recipe.seed)
    classifier = Classifier(load_encoder(base_folder), recipe)
    studying.beat()
    tokenizer, mask_id = load_tokenizer(base_folder)
    reader = Reader(tokenizer, min(recipe.max_length, longest_input(classifier.encoder)), recipe.reads_question)
    added_words = _pretrain(classifier, reader, mask_id, splits, recipe, base_folder, studying) if studies else 0
    classifier.to(best_device())

    lessons, *checks = (_lessons(reader, part, reading) for part in (training, *held_out))
    history = fine_tune(classifier, lessons, checks[0], recipe, learning)
    trials = (_trials(classifier, *part) for part in zip(held_out, checks, trying, strict=True))
    model = TunedModel(recipe, reader, classifier, TrackRecord(known_concepts(training), *trials))
    shortened = sum(lesson.reading.shortened for part in (lessons, *checks) for lesson in part)
    return Run(model, history, added_words, shortened)


def _pretrain(
    classifier: Classifier,
    reader: Reader,
    mask_id: int | None,
    splits: Splits,
    recipe: Recipe,
    base_folder: Path,
    meter: Meter,
) -> int:
    if mask_id is None:
        raise ModelsUnavailable("This base model has no mask token, so it can't study the course's texts first.")
    pairs = [example.pair for example in splits.training]
    texts = sorted({text for p in pairs for text in (p.question, p.concept, p.model_answer, p.answer)})
    language_model = load_language_model(base_folder)
    meter.beat()
    adds_words = recipe.pretraining is Pretraining.TEXTS_AND_WORDS
    added_words = add_words(language_model, reader, texts, recipe.new_word_uses) if adds_words else 0
    meter.beat()
    study(language_model.to(best_device()), reader, mask_id, texts, recipe, meter)
    hand_over(language_model, classifier.encoder)
    return added_words


def _lessons(reader: Reader, examples: Sequence[Example], meter: Meter) -> list[Lesson]:
    lessons = []
    for position, example in enumerate(examples):
        if position % 200 == 0:
            meter.beat()
        lessons.append(Lesson(reader.read(example.pair), example.present))
    return lessons


def _trials(classifier: Classifier, examples: list[Example], lessons: list[Lesson], meter: Meter) -> list[Trial]:
    logits = classifier.score([lesson.reading for lesson in lessons], meter)
    return [
        Trial(question_digest(e.pair), concept_digest(e.pair), logit, e.present, lesson.reading.in_one_piece)
        for e, lesson, logit in zip(examples, lessons, logits, strict=True)
    ]
