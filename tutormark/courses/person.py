"""Someone as a list or a file names them. Commands that load no site can import this."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from tutormark.text import clean_text, fold_text, normalize_text

# The fields of `Person` and `Membership` that identify a learner, in order of precedence. A name never does.
IDENTIFIERS = ["external_id", "email", "canvas_id", "student_id"]
PERSON_FIELDS = ["name", *IDENTIFIERS]
KEY_LABELS = {"key", "answer key", "correct answer", "correct answers", "solution", "solutions", "chiave", "soluzione"}


@dataclass(frozen=True)
class Person:
    name: str
    # In lower case, or empty.
    email: str
    # As the institution and Canvas know them, where a file says so.
    student_id: str = ""
    canvas_id: str = ""
    # The API's `learner.id`. Case is significant.
    external_id: str = ""


def normalize_email(text: str) -> str:
    return normalize_text(text).lower()


def make_match_key(field: str, value: str) -> str:
    """Return the form in which values of the `Person` field `field` are compared."""
    if field == "name":
        # Exports write both "Okafor, Nia" and "Nia Okafor".
        return " ".join(sorted(split_name(value)))
    if field == "email":
        return normalize_email(value)
    return clean_text(value) if field == "external_id" else fold_text(value)


def split_name(name: str) -> list[str]:
    return fold_text(name).replace(",", " ").replace(".", " ").replace("-", " ").split()


def is_key_label(name: str) -> bool:
    """Return whether `name` labels the row that holds the right answers in a table of responses."""
    return fold_text(name).rstrip(":") in KEY_LABELS


def is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254
