from itertools import chain

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.engine.retrieval import compute_relevance, compute_token_budget, select_sentences
from grading.engine.tokenization import MAX_CONCEPT_TOKENS, MAX_SENTENCE_TOKENS, Sentence, split_concept
from grading.engine.types import Pair
from tests.grading.engine.tiny_models import embed_constant

sentence_lists = st.lists(st.integers(1, MAX_SENTENCE_TOKENS), min_size=1, max_size=30).map(
    lambda lengths: [Sentence((index, index + 1), (7,) * length) for index, length in enumerate(lengths)]
)
seeded = settings(derandomize=True, max_examples=50, deadline=None)


def count_tokens(sentences):
    return sum(len(sentence.tokens) for sentence in sentences)


def test_compute_relevance_ignores_words_of_the_question():
    pair = Pair("Why does dough rise?", "Dough rises with yeast", "The dough rises. Yeasts work.")
    sentences = [Sentence((0, 16), (7,)), Sentence((17, 29), (7,))]

    [relevance] = compute_relevance([(pair, sentences)], embed_constant)

    assert relevance[1] > relevance[0]


def test_select_sentences_adds_the_previous_sentence_and_drops_irrelevant_ones():
    sentences = [Sentence((index, index + 1), (7,)) for index in range(5)]

    assert select_sentences(sentences, np.array([0, 0, 0, 0.9, 0]), token_budget=100) == sentences[2:4]


@seeded
@given(sentence_lists, st.integers(1, 2000), st.integers(0, 1000))
def test_select_sentences_keeps_the_most_relevant_in_order(sentences, concept_token_count, seed):
    relevance = np.random.default_rng(seed).normal(size=len(sentences))
    selected = select_sentences(sentences, relevance, compute_token_budget(concept_token_count))
    assert sentences[relevance.argmax()] in selected
    assert selected == [sentence for sentence in sentences if sentence in selected]
    assert count_tokens(selected) <= compute_token_budget(concept_token_count)


@seeded
@given(st.integers(0, 3000))
def test_split_concept_keeps_every_token_within_the_limit(token_count):
    pieces = split_concept(tuple(range(token_count)))
    assert list(chain(*pieces)) == list(range(token_count))
    assert max(map(len, pieces)) <= MAX_CONCEPT_TOKENS
