"""The choices that a training run is made from."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self


class Choice(StrEnum):
    """A value to store, with the words that a teacher sees."""

    label: str

    def __new__(cls, value: str, label: str = "") -> Self:
        member = str.__new__(cls, value)
        member._value_ = value
        member.label = label
        return member

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(member.value, member.label) for member in cls]


class Input(Choice):
    CONC = "CONC", "Concept and answer (CONC)"
    QCONC = "QCONC", "Question, concept and answer (QCONC)"
    REF = "REF", "Model answer and answer (REF, for comparison only)"
    QREF = "QREF", "Question, model answer and answer (QREF, for comparison only)"


class Pooling(Choice):
    POOLER = "pooler", "The model's own summary (pooler)"
    CLS = "cls", "The opening token (CLS)"
    MEAN = "mean", "The average over all words"
    MIN = "min", "The minimum over all words"
    MAX = "max", "The maximum over all words"


class Balancing(Choice):
    UNDERSAMPLE = "undersample", "Use equally many present and absent decisions"
    WEIGHT = "weight", "Use every decision, and count the rarer kind for more"
    NONE = "none", "Use every decision as it is"


class Pretraining(Choice):
    NONE = "none", "Start from the base model as it is"
    TEXTS = "texts", "First study the course's texts"
    TEXTS_AND_WORDS = "texts-and-words", "First study the course's texts, and add its common words"


# The lowest and highest value of each number, both allowed. Whole-number limits ask for a whole number.
LIMITS: dict[str, tuple[float, float]] = {
    "dropout": (0.0, 0.9),
    "max_length": (32, 512),
    "epochs": (1, 100),
    "learning_rate": (1e-7, 0.1),
    "pretraining_epochs": (1, 100),
    "new_word_uses": (2, 100_000),
    "seed": (0, 2**31 - 1),
}


@dataclass(frozen=True)
class Recipe:
    """The defaults are the best recipe of Arici et al. (2023). `Recipe(**stored_json)` restores one."""

    input: Input = Input.CONC
    pooling: Pooling = Pooling.POOLER
    dropout: float = 0.1
    balancing: Balancing = Balancing.UNDERSAMPLE
    frozen_encoder: bool = False
    max_length: int = 512
    epochs: int = 10
    learning_rate: float = 2e-5
    pretraining: Pretraining = Pretraining.NONE
    pretraining_epochs: int = 4
    # A word joins the vocabulary when the texts use it more often than this.
    new_word_uses: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        self._read_choice("input", Input)
        self._read_choice("pooling", Pooling)
        self._read_choice("balancing", Balancing)
        self._read_choice("pretraining", Pretraining)
        for name, (lowest, highest) in LIMITS.items():
            self._check_number(name, lowest, highest)
        if not isinstance(self.frozen_encoder, bool):
            raise ValueError("Frozen encoder must be true or false.")

    @property
    def reads_question(self) -> bool:
        return self.input in (Input.QCONC, Input.QREF)

    @property
    def judges_whole_answers(self) -> bool:
        return self.input in (Input.REF, Input.QREF)

    @property
    def can_activate(self) -> bool:
        """A verdict on a whole answer says nothing of its concepts, so it can't be used for marking."""
        return not self.judges_whole_answers

    def _read_choice(self, name: str, kind: type[Choice]) -> None:
        try:
            object.__setattr__(self, name, kind(getattr(self, name)))
        except ValueError:
            raise ValueError(f"{name.capitalize()} must be one of: {', '.join(kind)}.") from None

    def _check_number(self, name: str, lowest: float, highest: float) -> None:
        value = getattr(self, name)
        whole = isinstance(lowest, int)
        is_number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
        if not is_number or not lowest <= value <= highest:
            kind = "a whole number" if whole else "a number"
            raise ValueError(f"{name.replace('_', ' ').capitalize()} must be {kind} from {lowest} to {highest}.")


COMPARISONS: dict[str, dict[str, Recipe]] = {
    "Inputs": {choice.label: Recipe(input=choice) for choice in Input},
    "With and without the question": {choice.label: Recipe(input=choice) for choice in (Input.CONC, Input.QCONC)},
    "Pooling": {choice.label: Recipe(pooling=choice) for choice in Pooling},
    "Dropout": {f"Dropout {rate}": Recipe(dropout=rate) for rate in (0.1, 0.2, 0.4)},
    "Class balancing": {choice.label: Recipe(balancing=choice) for choice in Balancing},
    "Frozen encoder": {"Train the whole model": Recipe(), "Train the last layer only": Recipe(frozen_encoder=True)},
    "Length": {f"{length} tokens at a time": Recipe(max_length=length) for length in (128, 512)},
    "Studying the course's texts": {choice.label: Recipe(pretraining=choice) for choice in Pretraining},
}
