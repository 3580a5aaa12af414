"""The standard predictor. A prediction depends on its own pair and nothing else."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from scipy.special import expit

from grading.engine.adapter import load_adapter
from grading.engine.calibration import Calibration
from grading.engine.downloads import EMBEDDING, model_folder
from grading.engine.embedding import Embedder
from grading.engine.encoder import report_load_errors
from grading.engine.evidence import select_evidence
from grading.engine.keyword_stuffing import is_keyword_stuffing
from grading.engine.language_detection import all_english
from grading.engine.linear_layers import select_backend
from grading.engine.online_adapter import signature
from grading.engine.reader import PairReader, Reading
from grading.engine.shipped_adapters import ADAPTER_PATHS, MODELS, compute_version
from grading.engine.types import BLANK, Pair, Prediction, Progress
from grading.engine.wording import Floats

# The characters of text that are read between two reports of progress. It bounds the memory that a job takes.
CHUNK_LENGTH = 60_000
# The highest logit of an answer that only lists the concept's words: absent, and doubtful enough to be checked.
STUFFING_LOGIT = -0.5


class ConceptPredictor:
    """`adapter_paths` has a file for each name in `MODELS`. Each is loaded on first use: many sites need one."""

    def __init__(self, models: Path | None = None, adapter_paths: Mapping[str, Path] = ADAPTER_PATHS) -> None:
        self.version = compute_version(adapter_paths.values())
        self._backend = select_backend()
        self._adapter_paths = adapter_paths
        self._model_directories = {name: model_folder(model, models) for name, model in MODELS.items()}
        self._embedder = Embedder(model_folder(EMBEDDING, models), self._backend)
        self._get_reader = cache(self._load_reader)

    def predict(self, pairs: Sequence[Pair], progress: Progress | None = None) -> list[Prediction]:
        copy_counts = Counter(pairs)
        predictions = {pair: BLANK for pair in copy_counts if not pair.answer.strip()}
        report_progress = progress or (lambda count: None)
        report_progress(sum(copy_counts[pair] for pair in predictions))
        for chunk in _split_into_chunks([pair for pair in copy_counts if pair not in predictions]):
            model_names = {pair: select_model(pair) for pair in chunk}
            for name in sorted(set(model_names.values())):
                reader, own_pairs = self._get_reader(name), [pair for pair in chunk if model_names[pair] == name]
                for pair, reading in zip(own_pairs, reader.read_pairs(own_pairs), strict=True):
                    predictions[pair] = build_prediction(pair, reading, reader.calibration)
            report_progress(sum(copy_counts[pair] for pair in chunk))
        return [predictions[pair] for pair in pairs]

    def meanings(self, texts: Sequence[str]) -> Floats:
        return self._embedder.embed_texts(texts)

    def _load_reader(self, name: str) -> PairReader:
        directory = self._model_directories[name]
        with report_load_errors(directory):
            adapter = load_adapter(self._adapter_paths[name])
            return PairReader(directory, adapter, self._backend, self._embedder.embed_texts)


def select_model(pair: Pair) -> str:
    """Return a key of `MODELS`."""
    return "english" if all_english(pair.question, pair.concept, pair.answer) else "multilingual"


def build_prediction(pair: Pair, reading: Reading, calibration: Calibration) -> Prediction:
    logit = calibration.calibrate_logit(reading.present_logit)
    if logit > STUFFING_LOGIT and is_keyword_stuffing(pair.concept, pair.answer):
        logit = STUFFING_LOGIT
    spans = select_evidence(pair, reading)
    is_contradicted = logit < 0 < reading.contradicted_logit
    return Prediction(
        probability=float(expit(logit)),
        sure=calibration.is_sure(logit),
        evidence=tuple(sorted(spans)),
        contradictions=tuple(spans[:1]) if is_contradicted else (),
        signature=signature(reading.embedding),
    )


def _split_into_chunks(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    """An answer's concepts stay together, so that it is encoded once."""
    chunk: list[Pair] = []
    length = 0
    for pair in sorted(pairs, key=lambda pair: (pair.question, pair.answer)):
        is_new_answer = not chunk or pair.answer != chunk[-1].answer
        if is_new_answer and length > CHUNK_LENGTH:
            yield chunk
            chunk, length = [], 0
        chunk.append(pair)
        length += len(pair.concept) + len(pair.answer)
    if chunk:
        yield chunk
