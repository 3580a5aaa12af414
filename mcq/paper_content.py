"""A choice question's part of an attempt's paper: its options as they were given, without the key."""

from dataclasses import replace
from typing import Any

from mcq.engine.keys import Key, Option, Style
from tutormark.courses.models import PaperItem


def serialize_options(key: Key) -> dict[str, Any]:
    options = [[option.letter, option.text] for option in key.options]
    return {"style": key.style.value, "shuffles": key.shuffles, "options": options}


def get_given_key(key: Key, item: PaperItem | None) -> Key:
    """Return `key` with the options of `item`, for display only. If `item` has none, return `key` itself."""
    if item is None or item.content is None:
        return key
    scored_options = {option.letter: option for option in key.options}
    options = tuple(
        replace(scored_options.get(letter) or Option(letter, text, is_right=False), text=text)
        for letter, text in item.content["options"]
    )
    return replace(key, style=Style(item.content["style"]), options=options, shuffles=item.content["shuffles"])
