"""Telling an answer that the engine fails on, which is skipped, from an engine that fails, which fails the job."""

import logging

from grading.engine.other_wordings import predict_any_wording
from grading.engine.types import ModelLoadError, Pair, Prediction, Predictor
from grading.suggesting.suggestions import Key

log = logging.getLogger(__name__)

# An ordinary input. If the engine fails on this too, the fault is not an answer's.
PROBE = Pair(
    question="Why does a wet road dry faster on a warm day?",
    concept="Warm air speeds up the process",
    answer="The road dries because the water turns into vapour, and warm air makes that happen faster. " * 10,
)


def probe_engine(predictor: Predictor) -> None:
    """Raise whatever the engine raises on an ordinary input."""
    predictor.predict([PROBE])


def find_isolating_failures(
    predictor: Predictor, pairs: dict[Key, list[Pair]], *, skips_memory_errors: bool
) -> dict[Key, Prediction]:
    """Return the predictions, without those of the pairs that the engine fails on while it works on the probe.

    Raises any other error. Running out of memory on one pair can be transient, so that is raised too, for the job to be
    retried, unless `skips_memory_errors` is set.
    """
    try:
        return _find(predictor, pairs)
    except ModelLoadError:
        raise
    except Exception as error:
        log.warning("The engine raised %s on %s pairs. Trying each alone.", type(error).__name__, len(pairs))
    predictions: dict[Key, Prediction] = {}
    for key, wordings in pairs.items():
        try:
            predictions |= _find(predictor, {key: wordings})
        except Exception as error:
            if isinstance(error, ModelLoadError) or (_is_out_of_memory(error) and not skips_memory_errors):
                raise
            probe_engine(predictor)
            log.exception("The engine failed on %s.", key)
    return predictions


def _find(predictor: Predictor, pairs: dict[Key, list[Pair]]) -> dict[Key, Prediction]:
    return dict(zip(pairs, predict_any_wording(predictor, list(pairs.values())), strict=True))


def _is_out_of_memory(error: Exception) -> bool:
    # torch raises a plain RuntimeError on a CPU ("can't allocate memory"), and a subclass on a GPU ("out of memory").
    return isinstance(error, MemoryError) or (isinstance(error, RuntimeError | OSError) and "memory" in str(error))
