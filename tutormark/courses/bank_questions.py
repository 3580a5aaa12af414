"""A question as banks hold it, apart from any file format or kind. Readers give these, and kinds store them."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction

# As many as Moodle keeps, of a share and of a mark.
PLACES = Decimal("1e-7")
LONGEST_ANSWER = 5000
MOST_SHORT_ANSWERS = 200


class Type(StrEnum):
    SINGLE = "single"
    MULTI = "multi"
    TRUE_FALSE = "truefalse"
    ESSAY = "essay"
    SHORT_ANSWER = "shortanswer"


class Ticks(StrEnum):
    """How several ticks are scored. The values are those of the choice question's schemes."""

    SUM = "fractions"
    ALL_OR_NOTHING = "all-or-nothing"
    EACH_OPTION = "each-answer"


def as_decimal(number: Fraction) -> Decimal:
    return round(number / Fraction(PLACES)) * PLACES


@dataclass(frozen=True)
class Answer:
    """An option, or a short answer. In a short answer, `*` stands for any text and `\\*` for an asterisk."""

    text: str
    # Of 1. An option's may be negative.
    share: Decimal
    feedback: str = ""
    minds_case: bool = False

    @property
    def percent(self) -> Decimal:
        return self.share * 100


@dataclass(frozen=True)
class BankPicture:
    media_type: str
    data: bytes = field(repr=False)
    description: str = ""


@dataclass(frozen=True)
class BankQuestion:
    """All its texts are plain. They refer to the pictures as [Picture 1] and so on."""

    type: Type
    text: str
    name: str = ""
    marks: Decimal = Decimal(1)
    # From the widest to the narrowest.
    category: tuple[str, ...] = ()
    explanation: str = ""
    pictures: tuple[BankPicture, ...] = ()
    answers: tuple[Answer, ...] = ()
    ticks: Ticks = Ticks.SUM
    shuffles: bool = False
    # An essay's, each with its weight, and the weight that earns full marks where that is not their total.
    concepts: tuple[tuple[str, Decimal], ...] = ()
    full_weight: Decimal | None = None
    # Whether one concept earns at most half the marks, whatever its weight.
    is_any_two: bool = False
    model_answer: str = ""
    # What a kind had to change to give the question this shape.
    caveat: str = ""
