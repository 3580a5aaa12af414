"""Which pretrained models the engine needs, where they are kept, and how they get there."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grading.engine.types import ModelsUnavailable

WEIGHTS = "model.safetensors"
SECONDS_TO_REACH_HUB = 10


@dataclass(frozen=True)
class Model:
    name: str
    # The adapters were trained on exactly these weights.
    revision: str
    # In bytes, by each file's name. A download or a copy that stopped half way has another.
    sizes: Mapping[str, int] = field(compare=False)
    weights_sha256: str


EMBEDDING = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {"config.json": 645, "tokenizer.json": 9_081_518, WEIGHTS: 470_641_600},
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
)
MULTILINGUAL = Model(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    {"config.json": 1093, "tokenizer.json": 16_316_151, WEIGHTS: 557_652_046},
    "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
)
ENGLISH = Model(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    {"config.json": 1090, "tokenizer.json": 8_656_646, WEIGHTS: 368_877_646},
    "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
)
NEEDED = (EMBEDDING, MULTILINGUAL, ENGLISH)
# What fine-tuning starts from by default. Marking does without it.
BASE = Model(
    "google-bert/bert-base-multilingual-cased",
    "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    {
        "config.json": 625,
        "tokenizer.json": 1_961_828,
        "tokenizer_config.json": 49,
        "vocab.txt": 995_526,
        WEIGHTS: 714_290_682,
    },
    "876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc",
)


def models_present(models: Path | None = None) -> bool:
    return not any(files_wanting(model, models) for model in NEEDED)


def model_folder(model: Model, models: Path | None = None) -> Path:
    """The folder of a model that is all there. Never uses the network."""
    if files_wanting(model, models):
        raise ModelsUnavailable(f"{shortfall(model, models)} Run `tutormark models` to download it.")
    return place_of(model, models)


def place_of(model: Model, models: Path | None) -> Path:
    """`models/OWNER/NAME`, or its place in the user's Hugging Face cache."""
    if models:
        return models / model.name
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, "--".join(["models", *model.name.split("/")]), "snapshots", model.revision)


def files_wanting(model: Model, models: Path | None, *, thorough: bool = False) -> list[str]:
    """Those that are missing or cut short. `thorough` also reads the weights through, which takes a second or two."""
    folder = place_of(model, models)
    wanting = [name for name, size in model.sizes.items() if _size(folder / name) != size]
    if thorough and WEIGHTS not in wanting and sha256(folder / WEIGHTS) != model.weights_sha256:
        wanting.append(WEIGHTS)
    return wanting


def shortfall(model: Model, models: Path | None) -> str:
    folder = place_of(model, models)
    if any((folder / name).exists() for name in model.sizes):
        return f"The model {model.name} in {folder} is incomplete or damaged."
    return f"The model {model.name} is not in {models or 'the Hugging Face cache'}."


def download_models(models: Path | None = None) -> None:
    for model in NEEDED:
        download(model, models)


def download(model: Model, models: Path | None, *, thorough: bool = False) -> None:
    """Fetch whatever is wanting, with a progress bar on standard error."""
    if not (wanting := files_wanting(model, models, thorough=thorough)):
        return
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    folder = place_of(model, models)
    try:
        # A download retries for minutes when there is no network; this gives up at once.
        get_hf_file_metadata(hf_hub_url(model.name, wanting[0], revision=model.revision), timeout=SECONDS_TO_REACH_HUB)
        for name in wanting:
            # The hub's client takes a file that is there for a whole one.
            is_there = (folder / name).exists()
            hf_hub_download(
                model.name, name, revision=model.revision, local_dir=models and folder, force_download=is_there
            )
    except Exception as error:  # The hub's client raises its own, its HTTP library's and the system's errors.
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        raise ModelsUnavailable(
            f"{shortfall(model, models)} It could not be downloaded ({cause}). Check the connection and the free disk "
            "space, or run `tutormark models FOLDER` on another computer and copy that folder."
        ) from error
    if files_wanting(model, models, thorough=True):
        raise ModelsUnavailable(f"{shortfall(model, models)} Run `tutormark models` to download it again.")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _size(path: Path) -> int | None:
    return path.stat().st_size if path.is_file() else None
