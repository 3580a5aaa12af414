"""Deciding whether an expert named in an uploaded table is one who has scored the procedure before."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from tutormark.text import fold_text

NEW_EXPERT = "new"
# What tells apart the stored names of namesakes: "Ann (2)".
NAMESAKE_SUFFIX = re.compile(r" \(\d+\)\Z")

# An expert's (score, level), by session code.
Scores = Mapping[str, tuple[float, str]]


@dataclass(frozen=True)
class ExpertQuestion:
    name: str
    # The stored names of the expert's namesakes.
    candidates: Sequence[str]
    # The index of a candidate, NEW_EXPERT, or an empty string while it is unanswered.
    choice: str

    @property
    def field_name(self) -> str:
        return _make_field_name(self.name)


def resolve_experts(
    uploaded: Mapping[str, Scores], stored: Mapping[str, Scores], choices: Mapping[str, str]
) -> tuple[dict[str, str], list[ExpertQuestion]]:
    """Return the name to store for each name in `uploaded`, and the questions that this depends on.

    A namesake who already has all the uploaded scores needs no question. `choices` is the preview's form data.
    """
    namesakes = defaultdict(list)
    for name in stored:
        for key in {fold_text(name), fold_text(NAMESAKE_SUFFIX.sub("", name))}:
            namesakes[key].append(name)
    names: dict[str, str] = {}
    questions = []
    for name, scores in uploaded.items():
        candidates = namesakes[fold_text(name)]
        if repeated := [candidate for candidate in candidates if scores.items() <= stored[candidate].items()]:
            names[name] = repeated[0]
        elif not candidates:
            names[name] = name
        else:
            options = {str(index): candidate for index, candidate in enumerate(candidates)}
            options[NEW_EXPERT] = _make_unique_name(name, {*stored, *uploaded})
            choice = choices.get(_make_field_name(name), "")
            questions.append(ExpertQuestion(name, candidates, choice if choice in options else ""))
            names[name] = options.get(choice, candidates[0])
    return names, questions


def _make_field_name(name: str) -> str:
    return f"expert-{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _make_unique_name(name: str, used_names: Collection[str]) -> str:
    used_keys = set(map(fold_text, used_names))
    return next(unique for number in count(2) if fold_text(unique := f"{name} ({number})") not in used_keys)
