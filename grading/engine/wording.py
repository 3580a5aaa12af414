"""What can be told from the letters of a text alone, in any language and with no model."""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# In scripts without spaces, each character stands for a word.
WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963])+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
STEM = 5


def folded(text: str) -> str:
    """Without capitals or accents."""
    return text.lower() if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))


def plain(text: str) -> str:
    """Equal for texts that differ only in capitals, spacing or how their accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def words(text: str) -> list[str]:
    return WORD.findall(folded(text))


def extract_ngrams(text: str) -> set[str]:
    """Return the runs of four characters, which match across inflections and misspellings."""
    spaced = f" {' '.join(words(text))} "
    return {spaced[start : start + 4] for start in range(len(spaced) - 3)}


def share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0


def numbers(text: str) -> set[str]:
    """Without separators, so that 1,500 is 1.500 and 1500."""
    return {re.sub(r"\D", "", number) for number in _NUMBER.findall(text)}
