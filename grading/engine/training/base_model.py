"""Finding and loading the pretrained model that training starts from."""

import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

from grading.engine.downloads import BASE
from grading.engine.training.meter import Meter
from grading.engine.types import ModelsUnavailable

NEEDED_FILES = ["*.json", "vocab.txt", "merges.txt", "*.model", "model*.safetensors"]


def locate(base_model: str, meter: Meter) -> Path:
    """A folder is used as it is. A name is looked for in the cache, and only then on the hub."""
    meter.beat()
    if Path(base_model).is_dir():
        return Path(base_model)
    # The hub's client has many kinds of error, and each means the same here.
    with suppress(Exception):
        cached = _snapshot(base_model, local_files_only=True)
        if all(any(cached.glob(pattern)) for pattern in ("config.json", "tokenizer*.json", "*.safetensors")):
            return cached

    download: Future[Path] = Future()
    threading.Thread(target=_download, args=(base_model, download), daemon=True).start()
    while wait([download], timeout=1).not_done:
        meter.beat()
    if error := download.exception():
        raise ModelsUnavailable(
            f"The base model {base_model} is not on this server and could not be downloaded. "
            "Check its name and the connection to huggingface.co, or name a folder that holds it."
        ) from error
    return download.result()


def load_encoder(folder: Path) -> Any:
    return _load_weights(transformers.AutoModel, folder)


def load_language_model(folder: Path) -> Any:
    return _load_weights(transformers.AutoModelForMaskedLM, folder)


def longest_input(encoder: Any) -> int:
    """In tokens. RoBERTa and its kin number their positions from just after the padding's id."""
    return encoder.config.max_position_embeddings - getattr(encoder.embeddings, "padding_idx", -1) - 1


def load_tokenizer(folder: Path) -> tuple[Tokenizer, int | None]:
    """The tokenizer, and the id of its mask token."""
    try:
        loaded = transformers.AutoTokenizer.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        # Without its files, transformers makes up a tokenizer that knows no word.
        if len(loaded) <= len(loaded.all_special_ids):
            raise ValueError("The vocabulary is empty.")
        return loaded.backend_tokenizer, loaded.mask_token_id
    except Exception as error:
        raise _unreadable(folder) from error


def _load_weights(kind: Any, folder: Path) -> Any:
    transformers.logging.disable_progress_bar()
    # Otherwise every load lists the pretraining heads that it left out.
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        return kind.from_pretrained(
            folder, dtype=torch.float32, use_safetensors=True, local_files_only=True, trust_remote_code=False
        )
    except Exception as error:
        raise _unreadable(folder) from error
    finally:
        transformers.logging.set_verbosity(verbosity)


def _unreadable(folder: Path) -> ModelsUnavailable:
    return ModelsUnavailable(
        f"The model in {folder} can't be read. It must be a BERT-like encoder, "
        "with its config.json, its tokenizer and its weights as safetensors."
    )


def _download(name: str, result: Future[Path]) -> None:
    try:
        result.set_result(_snapshot(name, local_files_only=False))
    except Exception as error:
        result.set_exception(error)


def _snapshot(name: str, local_files_only: bool) -> Path:
    return Path(
        snapshot_download(
            name,
            revision=BASE.revision if name == BASE.name else None,
            allow_patterns=NEEDED_FILES,
            ignore_patterns="*/*",
            local_files_only=local_files_only,
        )
    )
