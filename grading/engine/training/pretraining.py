"""Continued masked-language training on a course's own texts, with its common words added to the vocabulary."""

import math
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from tokenizers import AddedToken

from grading.engine.training.batches import BATCH_SIZE, model_inputs, passes, shuffled_batches
from grading.engine.training.hardware import fast_precision
from grading.engine.training.meter import Meter
from grading.engine.training.optimiser import Optimiser
from grading.engine.training.recipe import Recipe
from grading.engine.training.windows import Reader, Window

MASKED_SHARE = 0.15
WORD = re.compile(r"\b[^\W\d_]{3,}\b")


def add_words(model: Any, reader: Reader, texts: Sequence[str], more_uses_than: int) -> int:
    """Gives a token to each common word that was read in pieces, and says how many there were."""
    tokenizer = reader.tokenizer
    normalise = tokenizer.normalizer.normalize_str if tokenizer.normalizer else str
    uses = Counter(word for text in texts for word in WORD.findall(normalise(unicodedata.normalize("NFC", text))))
    pieces = {word: reader.tokens(word) for word, count in uses.items() if count > more_uses_than}
    words = sorted(word for word in pieces if len(pieces[word]) > 1 and tokenizer.token_to_id(word) is None)
    tokenizer.add_tokens([AddedToken(word, single_word=True) for word in words])
    if tokenizer.get_vocab_size() > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(tokenizer.get_vocab_size(), mean_resizing=False)
    table = model.get_input_embeddings().weight
    with torch.no_grad():
        for word in words:
            # A course has too little text to learn a word from a random start.
            table[tokenizer.token_to_id(word)] = table[pieces[word]].mean(0)
    return len(words)


def study(model: Any, reader: Reader, mask_id: int, texts: Sequence[str], recipe: Recipe, meter: Meter) -> None:
    chance = random.Random(recipe.seed)
    windows = [window for text in texts for window in reader.read_alone(text)]
    epochs = recipe.pretraining_epochs
    optimiser = Optimiser(model, recipe.learning_rate, epochs * math.ceil(len(windows) / BATCH_SIZE))
    model.train()
    for _ in range(epochs):
        for positions in shuffled_batches([len(window) for window in windows], chance):
            batch = [windows[i] for i in positions]
            for group in passes(batch, model.device):
                loss = _masked_loss(model, reader, mask_id, [batch[i] for i in group], chance)
                (loss * len(group) / BATCH_SIZE).backward()
                meter.advance(len(group) / len(windows) / epochs)
            optimiser.step()


def hand_over(model: Any, encoder: Any) -> None:
    """The language model has no pooler, so the encoder keeps its own and takes everything else."""
    table = model.get_input_embeddings().requires_grad_(encoder.get_input_embeddings().weight.requires_grad)
    encoder.set_input_embeddings(table)
    encoder.config.vocab_size = table.num_embeddings
    encoder.load_state_dict(model.base_model.state_dict(), strict=False)


def _masked_loss(
    model: Any, reader: Reader, mask_id: int, windows: Sequence[Window], chance: random.Random
) -> torch.Tensor:
    inputs = model_inputs(windows, model)
    ids = inputs["input_ids"]
    asked = torch.zeros_like(ids, dtype=torch.bool)
    for row, window in enumerate(windows):
        places = range(len(reader.opening), len(window) - len(reader.closing))
        asked[row, chance.sample(places, max(1, round(MASKED_SHARE * len(places))))] = True
    truth = ids[asked]

    # As in BERT: eight in ten are masked, one is replaced at random and one stays.
    draw = torch.rand(truth.shape, device=ids.device)
    random_ids = torch.randint_like(truth, reader.tokenizer.get_vocab_size())
    ids[asked] = torch.where(draw < 0.8, mask_id, torch.where(draw < 0.9, random_ids, truth))

    # Scoring the vocabulary costs as much as the whole encoder, so it is done only where a token is asked for.
    narrowing = model.get_output_embeddings().register_forward_pre_hook(lambda _, states: states[0][asked])
    with narrowing, fast_precision(model.device):
        logits = model(**inputs).logits
    return torch.nn.functional.cross_entropy(logits.float(), truth)
