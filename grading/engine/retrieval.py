"""Selecting the sentences of a long answer that the network reads against a concept.

The network's cost for a pair grows with the answer's length, so a cheaper model ranks the sentences first. That ranking
is imprecise, so an answer that fits the token budget is read whole.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from grading.engine.tokenization import Sentence
from grading.engine.types import Pair
from grading.engine.wording import Floats, extract_ngrams, share

# Returns a unit vector for each text.
EmbedTexts = Callable[[Sequence[str]], Floats]

# A passage's token budget is three times the concept's token count, within these bounds.
MIN_PASSAGE_TOKENS, MAX_PASSAGE_TOKENS = 256, 384
# The share of relevance that comes from spelling. The rest is the cosine of the embeddings.
SPELLING_WEIGHT = 1 / 3
# In 99% of a sample of the training cases, the evidence is within this of the most relevant sentence.
RELEVANCE_MARGIN = 0.5


def compute_token_budget(concept_token_count: int) -> int:
    return min(max(MIN_PASSAGE_TOKENS, 3 * concept_token_count), MAX_PASSAGE_TOKENS)


def compute_relevance(items: Sequence[tuple[Pair, Sequence[Sentence]]], embed_texts: EmbedTexts) -> Iterator[Floats]:
    """Yield the relevance of each sentence to the concept, for each pair and its answer's sentences."""
    sentence_texts = [[pair.answer[slice(*sentence.span)] for sentence in sentences] for pair, sentences in items]
    texts = sorted({text for own in sentence_texts for text in own} | {pair.concept for pair, _ in items})
    embeddings = dict(zip(texts, embed_texts(texts), strict=True))
    get_ngrams = cache(extract_ngrams)
    for (pair, _), own_texts in zip(items, sentence_texts, strict=True):
        cosines = np.array([embeddings[text] for text in own_texts]) @ embeddings[pair.concept]
        # Every answer repeats the question's words, so those do not count.
        concept_ngrams = get_ngrams(pair.concept) - get_ngrams(pair.question) or get_ngrams(pair.concept)
        overlaps = np.array([share(concept_ngrams, get_ngrams(text)) for text in own_texts], np.float32)
        yield cosines + SPELLING_WEIGHT * (overlaps - cosines)


def select_sentences(sentences: Sequence[Sentence], relevance: Floats, token_budget: int) -> list[Sentence]:
    """Return the most relevant of `sentences` that fit in `token_budget`, in their original order.

    Each brings the sentence before it, which may be its heading or name the subject of its pronoun.
    """
    ranking = np.argsort(-relevance, kind="stable")
    ranking = ranking[relevance[ranking] >= relevance.max() - RELEVANCE_MARGIN]
    indexes = list(dict.fromkeys(int(index) for ranked in ranking for index in (ranked, max(ranked - 1, 0))))
    selected_count = count_fitting_sentences((sentences[index] for index in indexes), token_budget)
    return [sentences[index] for index in sorted(indexes[:selected_count])]


def count_fitting_sentences(sentences: Iterable[Sentence], token_budget: int) -> int:
    """Return how many of the first `sentences` fit in `token_budget`, and at least 1."""
    return max(1, int((np.cumsum([len(sentence.tokens) for sentence in sentences]) <= token_budget).sum()))
