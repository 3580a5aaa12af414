"""Fine-tune on some of a set's decisions, and measure the result on its other answers beside the standard engine.

python -m bench.tuning DATA SET

Of a set that the shipped adapters were trained on, only the validation questions are used.
"""

import argparse
import json
import random
import resource
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from bench.marking.examples import labelled
from grading.engine.marking import mark
from grading.engine.predictor import ConceptPredictor
from grading.engine.training.adapter_pipeline import Hyperparameters, fine_tune_adapters
from grading.engine.training.adapter_predictor import TunedAdapterPredictor
from grading.engine.training.examples import Example, answer_key
from grading.engine.training.report import measure
from grading.engine.types import Pair, Prediction, Predictor, Progress
from training.datasets import PUBLIC_SETS, load_public_set


class StoredPredictor:
    """Predicts each of `pairs` once, so that the online adapter costs no second pass."""

    def __init__(self, predictor: Predictor, pairs: Sequence[Pair]) -> None:
        self.version = predictor.version
        self._predictions = dict(zip(pairs, predictor.predict(pairs), strict=True))

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]:
        return [self._predictions[pair] for pair in pairs]


def load_examples(directory: Path) -> list[Example]:
    examples = [Example(each.pair, each.present, answer_passed=each.present) for each in labelled(directory)]
    if directory.name not in PUBLIC_SETS:
        return examples
    answers = load_public_set(directory, *PUBLIC_SETS[directory.name])
    trained_questions = {answer.question for answer in answers if not answer.is_validation}
    return [example for example in examples if example.pair.question not in trained_questions]


def sample_decisions(examples: Sequence[Example], count: int, seed: int) -> tuple[list[Example], list[Example]]:
    """Return `count` decisions on random answers, and the examples of all other answers."""
    keys = sorted({answer_key(example.pair) for example in examples})
    ranks = {key: rank for rank, key in enumerate(random.Random(seed).sample(keys, len(keys)))}
    decisions = sorted(examples, key=lambda example: ranks[answer_key(example.pair)])[:count]
    decided_keys = {answer_key(example.pair) for example in decisions}
    return decisions, [example for example in examples if answer_key(example.pair) not in decided_keys]


def summarize_predictions(
    examples: Sequence[Example], predictions: Sequence[Prediction], standard_predictions: Sequence[Prediction]
) -> dict[str, float | None]:
    rows = list(zip([example.present for example in examples], predictions, standard_predictions, strict=True))
    sure_outcomes = [prediction.present == label for label, prediction, _ in rows if prediction.sure]
    # A contradiction is reported only for an absent concept.
    both_absent = [(own, standard) for _, own, standard in rows if not own.present and not standard.present]
    return {
        **asdict(measure([label for label, *_ in rows], [prediction.present for prediction in predictions])),
        "errors_fixed": sum(own.present == label != standard.present for label, own, standard in rows),
        "errors_introduced": sum(standard.present == label != own.present for label, own, standard in rows),
        "sure_share": len(sure_outcomes) / len(rows),
        "sure_accuracy": fmean(sure_outcomes) if sure_outcomes else None,
        "same_evidence": fmean(own.evidence == standard.evidence for label, own, standard in rows if label),
        "same_contradiction": fmean(own.contradictions == standard.contradictions for own, standard in both_absent),
    }


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("set_name")
    parser.add_argument("--decision-count", type=int, default=300)
    for field in fields(Hyperparameters):
        parser.add_argument(f"--{field.name.replace('_', '-')}", type=field.type, default=field.default)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    hyperparameters = Hyperparameters(*(getattr(arguments, field.name) for field in fields(Hyperparameters)))
    examples = load_examples(arguments.data_directory / arguments.set_name)
    decisions, test_examples = sample_decisions(examples, arguments.decision_count, hyperparameters.seed)
    pairs, test_pairs = [example.pair for example in examples], [example.pair for example in test_examples]
    engine = ConceptPredictor()
    with TemporaryDirectory() as directory:
        before = resource.getrusage(resource.RUSAGE_SELF)
        report = fine_tune_adapters(decisions, Path(directory), engine, lambda *_: None, None, hyperparameters)
        after = resource.getrusage(resource.RUSAGE_SELF)
        standard = StoredPredictor(engine, pairs)
        tuned = StoredPredictor(TunedAdapterPredictor(Path(directory), engine, "tuned"), pairs)

    results = {
        "hyperparameters": asdict(hyperparameters),
        "engine": engine.version,
        "user_seconds": round(after.ru_utime - before.ru_utime),
        "peak_megabytes": after.ru_maxrss // 1024,
        "report": asdict(report),
        "test_pairs": len(test_pairs),
    }
    marked = [(example.pair, example.present) for example in decisions]
    for name, predictor in (("standard", standard), ("tuned", tuned)):
        for suffix, own_marked in (("", []), (" with the online adapter", marked)):
            predictions = mark(predictor, test_pairs, own_marked)
            results[name + suffix] = summarize_predictions(test_examples, predictions, standard.predict(test_pairs))
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
