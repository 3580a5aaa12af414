"""A tuned model as a flat folder of safetensors and JSON."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from grading.engine.training.base_model import load_encoder
from grading.engine.training.checksums import verify_checksums, write_checksums
from grading.engine.training.classifier import Classifier
from grading.engine.training.doubt import TrackRecord, Trial
from grading.engine.training.file_names import CARD, CHECKSUMS, FILES, HEAD, TOKENIZER, TRACK_RECORD
from grading.engine.training.hardware import best_device
from grading.engine.training.meter import Meter
from grading.engine.training.recipe import Recipe
from grading.engine.training.report import Report
from grading.engine.training.tuned_model import TunedModel
from grading.engine.training.windows import Reader


def save(model: TunedModel, base_model: str, report: Report, folder: Path, meter: Meter) -> None:
    card = {
        "base_model": base_model,
        "recipe": asdict(model.recipe),
        "max_length": model.reader.max_length,
        "report": asdict(report),
        "libraries": {name: version(name) for name in ("torch", "transformers", "tokenizers")},
    }
    meter.beat()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (folder / CHECKSUMS).unlink(missing_ok=True)
        model.classifier.encoder.save_pretrained(folder)
        meter.advance(0.5)
        save_file(model.classifier.head.state_dict(), folder / HEAD)
        model.reader.tokenizer.save(str(folder / TOKENIZER))
        _write_json(folder / TRACK_RECORD, asdict(model.record))
        _write_json(folder / CARD, card)
        meter.finish()
        write_checksums(folder, FILES)
    except BaseException:
        for name in (CHECKSUMS, *FILES):
            (folder / name).unlink(missing_ok=True)
        raise


def load(folder: Path) -> TunedModel:
    verify_checksums(folder, FILES)
    card = json.loads((folder / CARD).read_bytes())
    recipe = Recipe(**card["recipe"])
    reader = Reader(Tokenizer.from_file(str(folder / TOKENIZER)), card["max_length"], recipe.reads_question)
    classifier = Classifier(load_encoder(folder), recipe)
    classifier.head.load_state_dict(load_file(folder / HEAD))
    stored = json.loads((folder / TRACK_RECORD).read_bytes())
    known = stored.pop("known_concepts")
    record = TrackRecord(known, **{part: [Trial(**trial) for trial in trials] for part, trials in stored.items()})
    return TunedModel(recipe, reader, classifier.to(best_device()), record)


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
