"""Train one of the shipped adapters. It uses a GPU if there is one. Run it again to resume."""

import argparse
import logging
import time
from pathlib import Path

import numpy as np

from grading.engine.adapter import Adapter, save_adapter
from grading.engine.downloads import model_folder
from grading.engine.shipped_adapters import ADAPTER_PATHS, MODELS
from grading.engine.tokenization import PairTokenizer
from grading.engine.training.adapter_trainer import AdapterTrainer
from grading.engine.training.report import measure
from training.calibration import fit_calibration
from training.datasets import load_training_answers
from training.encoding import ExampleEncoder
from training.recipes import RECIPES
from training.run import predict_logits, run_training

log = logging.getLogger(__name__)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("data_directory", type=Path, help="has a directory for each public set")
    parser.add_argument("checkpoint", type=Path, help="the file that progress is saved in and resumed from")
    parser.add_argument("--all-data", action="store_true", help="train for three epochs on everything; needs a GPU")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="save and stop after this long")
    parser.add_argument("--model-directory", type=Path, help="default: the model's place in the Hugging Face cache")
    parser.add_argument("--output", type=Path, help="default: the adapter in the package")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    deadline = time.monotonic() + 60 * arguments.minutes
    model_directory = arguments.model_directory or model_folder(MODELS[arguments.model])
    answers = load_training_answers(arguments.data_directory)
    answers = [answer for answer in answers if arguments.model != "english" or answer.language == "en"]

    recipe = RECIPES[arguments.model].use_all_data() if arguments.all_data else RECIPES[arguments.model]
    config, schedule = recipe.config, recipe.schedule
    trainer = AdapterTrainer(model_directory, config, {}, schedule.seed)
    encoder = ExampleEncoder(PairTokenizer(model_directory))
    training_answers = recipe.sample_training_answers(answers)
    if not run_training(trainer, encoder, training_answers, schedule, arguments.checkpoint, deadline):
        log.info("Stopped. Run the same command again to resume from %s.", arguments.checkpoint)
        return

    validation_answers = list(recipe.sample_validation_answers(answers))
    logits = predict_logits(trainer, encoder, validation_answers)
    labels = np.array([label.present for answer in validation_answers for label in answer.labels])
    sources = np.array([answer.source for answer in validation_answers for _ in answer.labels])
    for source in np.unique(sources):
        figures = measure(labels[sources == source].tolist(), (logits[sources == source] >= 0).tolist())
        log.info("Validation macro-F1 on %s: %.3f", source, figures.macro_f1)
    adapter = Adapter(trainer.export_adapter(), config.architecture, fit_calibration(logits, labels, sources))
    output_path = arguments.output or ADAPTER_PATHS[arguments.model]
    save_adapter(adapter, output_path)
    log.info("Saved %s, with %s.", output_path, adapter.calibration)


if __name__ == "__main__":
    main()
