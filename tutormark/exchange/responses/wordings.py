"""Moodle's "Question N" cells. For a choice question they read "stem: option; option", in the order shown."""

import re
from collections.abc import Iterator, Mapping

from tutormark.text import clean_text, compact_text, flatten_text

# A stem and an option may both contain colons. Only this many are tried as the end of the stem.
MAX_COLONS = 20


def split_wording(wording: str) -> Iterator[tuple[str, str]]:
    """Yield each reading of `wording` as (stem, option list), the longest stem first."""
    for colon in reversed(list(re.finditer(":", wording))[:MAX_COLONS]):
        yield wording[: colon.start()], wording[colon.end() :]


def split_options(option_list: str) -> tuple[str, ...]:
    """Return the options in a form that is independent of their order and formatting."""
    return tuple(sorted(flatten_text(option_list).split(";")))


def group_wordings(responses: Mapping[str, set[str]]) -> dict[str, str]:
    """Map each wording to the first that is the same question. `responses` has the answers given to each wording.

    Wordings are the same question if they differ only in spacing, or are choices with their options in another order.
    """
    first_by_key: dict[object, str] = {}
    groups = {}
    for wording, answers in responses.items():
        keys: list[object] = [clean_text(wording).replace(" ", "")]
        if ":" in wording and _is_choice(wording, answers):
            keys += [(clean_text(stem).replace(" ", ""), split_options(rest)) for stem, rest in split_wording(wording)]
        groups[wording] = next((first_by_key[key] for key in keys if key in first_by_key), wording)
        for key in keys:
            first_by_key.setdefault(key, groups[wording])
    return groups


def _is_choice(wording: str, answers: set[str]) -> bool:
    """Return whether every answer quotes `wording`, as the text of an option does."""
    text = compact_text(wording)
    return all(part in text for answer in answers for part in compact_text(answer).split(";"))
