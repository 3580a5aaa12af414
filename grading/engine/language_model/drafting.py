"""Drafting a rubric's concepts from a question and its model answer."""

import re

from grading.engine.language_model.types import InvalidReplyError, LanguageModel, Prompt
from grading.engine.wording import plain, words

MAX_CONCEPT_COUNT = 10
MAX_CONCEPT_LENGTH = 300
# Control characters and lone surrogates, which JSON can escape and a database cannot store.
UNSTORABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")

DRAFTING_PROMPT = Prompt(
    system_message=(
        "You help a tutor to write a marking rubric. The user message is a JSON object with a question and its model "
        "answer. List the separate points that the model answer makes, in its language. Write each as one short, "
        "complete statement with one idea. Add nothing that the model answer does not say.\n"
        f'Reply with one JSON object, whose "concepts" is a list of at most {MAX_CONCEPT_COUNT} strings.'
    ),
    properties={"concepts": {"type": "array", "items": {"type": "string"}, "maxItems": MAX_CONCEPT_COUNT}},
    max_tokens=800,
)


def draft_concepts(model: LanguageModel, question: str, model_answer: str) -> list[str]:
    """Return distinct concepts, at least one. Raises `EndpointUnavailableError` or `InvalidReplyError`."""
    match model.complete(DRAFTING_PROMPT, {"question": question, "model_answer": model_answer}):
        case {"concepts": list(items)}:
            texts = [" ".join(UNSTORABLE.sub(" ", item).split()) for item in items if isinstance(item, str)]
            if concepts := {plain(text): text for text in texts if words(text) and len(text) <= MAX_CONCEPT_LENGTH}:
                return list(concepts.values())[:MAX_CONCEPT_COUNT]
    raise InvalidReplyError("the reply has no concepts")
