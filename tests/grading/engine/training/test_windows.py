from pathlib import Path

import pytest
from transformers import AutoTokenizer

from grading.engine.training.base_model import load_tokenizer
from grading.engine.training.windows import Reader
from grading.engine.types import Pair

PAIR = Pair("What happens", "Water leaves", "salt evaporates")


@pytest.fixture
def make_reader(tiny_bert):
    return lambda reads_question=False: Reader(load_tokenizer(Path(tiny_bert))[0], 32, reads_question)


def spelled(reader, window):
    return " ".join(map(reader.tokenizer.id_to_token, window.ids))


def test_a_short_pair_is_what_the_models_own_tokenizer_makes(make_reader, tiny_bert):
    [window] = make_reader().read(PAIR).windows
    expected = AutoTokenizer.from_pretrained(tiny_bert)(PAIR.concept, PAIR.answer)
    assert (list(window.ids), list(window.segments)) == (expected["input_ids"], expected["token_type_ids"])


def test_the_question_comes_first_when_it_is_read(make_reader):
    reader = make_reader(reads_question=True)
    [window] = reader.read(PAIR).windows
    assert spelled(reader, window) == "[CLS] what happens [SEP] water leaves [SEP] salt evaporates [SEP]"


@pytest.mark.parametrize("before", range(0, 101, 5))
def test_a_phrase_anywhere_in_a_long_answer_is_whole_in_some_window(make_reader, before):
    reader, phrase = make_reader(), "warm salt dish slowly evaporates outside after days"
    reading = reader.read(Pair("", "Water leaves", "then " * before + phrase + " then" * (100 - before)))
    assert max(map(len, reading.windows)) == 32
    assert any(phrase in spelled(reader, window) for window in reading.windows)
    assert not reading.shortened


def test_a_long_question_gives_way_to_the_concept_and_says_so(make_reader):
    reader = make_reader(reads_question=True)
    reading = reader.read(Pair("what " * 99, PAIR.concept, PAIR.answer))
    [window] = reading.windows
    assert reading.shortened
    assert len(window) == 32
    assert spelled(reader, window).endswith("what [SEP] water leaves [SEP] salt evaporates [SEP]")


def test_a_typed_separator_is_ordinary_text(make_reader):
    reader = make_reader()
    [window] = reader.read(Pair("", "Water", "salt [SEP] dish")).windows
    assert spelled(reader, window).count("[SEP]") == 2
