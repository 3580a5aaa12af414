import shutil
import threading
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig, AutoModel

from grading.engine.training import base_model
from grading.engine.training.meter import Meter
from grading.engine.types import ModelsUnavailable

SILENT = Meter(lambda done, total: None)


def test_a_cached_model_is_not_asked_of_the_hub(monkeypatch, tiny_bert):
    offline = []
    monkeypatch.setattr(
        base_model,
        "snapshot_download",
        lambda name, **options: offline.append(options["local_files_only"]) or tiny_bert,
    )
    assert base_model.locate("some/model", SILENT) == Path(tiny_bert)
    assert offline == [True]


def test_a_model_that_cannot_be_downloaded_is_named(monkeypatch):
    def unreachable(name, **options):
        raise OSError("No connection")

    monkeypatch.setattr(base_model, "snapshot_download", unreachable)
    with pytest.raises(ModelsUnavailable, match="some/model is not on this server"):
        base_model.locate("some/model", SILENT)


def test_a_half_cached_model_is_downloaded_and_progress_goes_on_meanwhile(monkeypatch, tmp_path, tiny_bert):
    started, heard = threading.Event(), threading.Event()

    def download(name, local_files_only, **options):
        if local_files_only:
            return tmp_path
        started.set()
        assert heard.wait(60)
        return tiny_bert

    monkeypatch.setattr(base_model, "snapshot_download", download)
    meter = Meter(lambda done, total: started.is_set() and heard.set())
    assert base_model.locate("some/model", meter) == Path(tiny_bert)


@pytest.mark.parametrize("lost", ["config.json", "model.safetensors", "tokenizer.json"])
def test_an_incomplete_base_folder_is_refused(tmp_path, tiny_bert, train_tiny, lost):
    base = shutil.copytree(tiny_bert, tmp_path / "base")
    (base / lost).unlink()
    with pytest.raises(ModelsUnavailable, match="can't be read"):
        train_tiny(tmp_path / "model", base_model=str(base))


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_the_longest_input_is_the_most_that_the_encoder_takes(family):
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 4, "vocab_size": 9}
    encoder = AutoModel.from_config(AutoConfig.for_model(family, max_position_embeddings=40, **sizes))
    longest = base_model.longest_input(encoder)
    encoder(torch.full((1, longest), 5))
    with pytest.raises((IndexError, RuntimeError)):
        encoder(torch.full((1, longest + 1), 5))
