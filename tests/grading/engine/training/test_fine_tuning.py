import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from grading.engine.training.base_model import load_encoder, load_tokenizer
from grading.engine.training.classifier import Classifier
from grading.engine.training.fine_tuning import Lesson, balance, fine_tune
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Balancing
from grading.engine.training.report import measure
from grading.engine.training.windows import Reader

LESSONS = [Lesson(reading=number, present=number >= 10) for number in range(40)]


@pytest.mark.parametrize(
    ("balancing", "count", "weights"),
    [(Balancing.NONE, 40, [10, 30]), (Balancing.UNDERSAMPLE, 20, [10, 10]), (Balancing.WEIGHT, 40, [20, 20])],
)
def test_balancing_evens_out_the_kinds(balancing, count, weights):
    lessons = balance(LESSONS, balancing, random.Random(0))
    assert len({lesson.reading for lesson in lessons}) == count
    assert [sum(one.weight for one in lessons if one.present == kind) for kind in (0, 1)] == pytest.approx(weights)


def test_the_best_epoch_is_kept_and_not_the_last(tiny_bert, make_examples, quick):
    reader = Reader(load_tokenizer(Path(tiny_bert))[0], 32, reads_question=False)
    recipe, meter = replace(quick, epochs=12, pooling="max"), Meter(lambda done, total: None)
    torch.manual_seed(0)
    classifier = Classifier(load_encoder(Path(tiny_bert)), recipe)
    training = [Lesson(reader.read(e.pair), e.present) for e in make_examples(questions=1, answers=32)]
    # The more it learns, the worse it does on these.
    contrary = [replace(lesson, present=not lesson.present) for lesson in training]

    history = fine_tune(classifier, training, contrary, recipe, meter)

    found = [logit >= 0 for logit in classifier.score([lesson.reading for lesson in contrary], meter)]
    kept = measure([lesson.present for lesson in contrary], found).macro_f1
    assert history.validation_macro_f1[history.best_epoch - 1] == max(history.validation_macro_f1)
    assert kept > history.validation_macro_f1[-1] == 0
