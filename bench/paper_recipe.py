"""Fine-tune on SciEntsBank with the paper's recipe, and measure the result beside the built-in engine.

python -m bench.paper_recipe train DATA MODEL      trains on DATA/scientsbank-train and saves to MODEL
python -m bench.paper_recipe measure DATA MODEL    prints the figures of the saved model and of the engine as it is now
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from bench.marking.examples import labelled
from grading.engine.downloads import BASE
from grading.engine.training.examples import Example, usable
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Recipe
from grading.engine.training.report import measure
from grading.engine.training.splits import split
from grading.engine.training.storage import CARD
from grading.engine.training.training import ask, side_by_side, train
from grading.engine.training.tuned import TunedPredictor
from grading.engine.types import BLANK, Pair, Prediction, Predictor, Progress


class AlwaysAbsent:
    """The majority baseline. Training is set beside this, so that a change to the engine needs no new run."""

    version = "always-absent"

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]:
        return [BLANK] * len(pairs)


def read_examples(folder: Path) -> list[Example]:
    """In SciEntsBank the model answer is the one concept."""
    return [
        Example(replace(each.pair, model_answer=each.pair.concept), each.present, answer_passed=each.present)
        for each in labelled(folder)
    ]


def show_progress(done: int, total: int) -> None:
    print(f"\r{done / total:.2%}", end="", file=sys.stderr, flush=True)


def figures(predictor: Predictor, examples: Sequence[Example]) -> dict[str, float | None]:
    predictions = predictor.predict([example.pair for example in examples])
    truth = [example.present for example in examples]
    sure_and_right = [f.present == present for f, present in zip(predictions, truth, strict=True) if f.sure]
    probabilities = np.array([prediction.probability for prediction in predictions])
    gaps_by_tenth = np.bincount(np.minimum(9, (probabilities * 10).astype(int)), probabilities - truth)
    return {
        "pairs": len(examples),
        **asdict(measure(truth, [prediction.present for prediction in predictions])),
        "calibration_error": float(np.abs(gaps_by_tenth).sum() / len(examples)),
        "sure_share": len(sure_and_right) / len(examples),
        "sure_accuracy": float(np.mean(sure_and_right)) if sure_and_right else None,
    }


def measure_saved(data: Path, folder: Path) -> dict[str, object]:
    from grading.engine.predictor import ConceptPredictor

    engine = ConceptPredictor()
    tuned = TunedPredictor(folder, engine, version="tuned")
    recipe = tuned.model.recipe
    splits = split(usable(read_examples(data / "scientsbank-train"), recipe), recipe.seed)
    report = json.loads((folder / CARD).read_bytes())["report"]
    held_out = side_by_side(tuned.model, splits, ask(engine, splits, Meter(show_progress)))
    for name, part in zip(("unseen_answers", "unseen_questions"), held_out, strict=True):
        report[name] = part and asdict(part)
    results = {"recipe": asdict(recipe), "engine": engine.version, "report": report}
    for name in ("scientsbank-ua", "scientsbank-uq"):
        examples = read_examples(data / name)
        results[name] = {"tuned": figures(tuned, examples), "current": figures(engine, examples)}
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["train", "measure"])
    parser.add_argument("data", type=Path, help="the folder that holds scientsbank-train, -ua and -uq")
    parser.add_argument("model", type=Path, help="the tuned model's folder")
    parser.add_argument("--epochs", type=int, default=Recipe().epochs)
    parser.add_argument("--base-model", default=BASE.name)
    args = parser.parse_args()

    if args.step == "train":
        examples, recipe = read_examples(args.data / "scientsbank-train"), Recipe(epochs=args.epochs)
        results = asdict(train(examples, recipe, args.base_model, args.model, AlwaysAbsent(), show_progress))
    else:
        results = measure_saved(args.data, args.model)
    print(file=sys.stderr)
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
