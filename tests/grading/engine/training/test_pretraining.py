from dataclasses import replace
from pathlib import Path

import torch

from grading.engine.training.base_model import load_language_model, load_tokenizer
from grading.engine.training.meter import Meter
from grading.engine.training.pretraining import add_words, study
from grading.engine.training.windows import Reader


def test_only_common_words_that_were_split_are_added_and_they_start_from_their_pieces(tiny_bert):
    model, reader = load_language_model(Path(tiny_bert)), Reader(load_tokenizer(Path(tiny_bert))[0], 32, False)
    pieces = reader.tokens("brine")

    assert add_words(model, reader, ["Brine salt kettle", "brine salt kettle", "brine, salt"], more_uses_than=2) == 1

    [token] = reader.tokens("BRINE")
    table = model.get_input_embeddings().weight
    assert torch.equal(table[token], table[pieces].mean(0))
    assert token not in reader.tokens("brines")


def test_studying_teaches_the_model_to_fill_a_gap(tiny_bert, quick):
    tokenizer, mask_id = load_tokenizer(Path(tiny_bert))
    model, reader = load_language_model(Path(tiny_bert)), Reader(tokenizer, 32, False)
    text = "warm water evaporates"
    torch.manual_seed(0)

    study(model, reader, mask_id, [text] * 64, replace(quick, pretraining_epochs=15), Meter(lambda done, total: None))

    ids = torch.tensor([reader.read_alone(text)[0].ids])
    ids[0, 3] = mask_id
    assert tokenizer.id_to_token(model.eval()(ids).logits[0, 3].argmax()) == "evaporates"
