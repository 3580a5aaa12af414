"""Randomly initialized models with the architecture of the published ones."""

import numpy as np
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

SMALL = {
    "vocab_size": 50,
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 4,
    "intermediate_size": 64,
    "initializer_range": 0.3,
}
AS_PUBLISHED = {
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "pooler_hidden_size": 32,
}
VOCABULARY = "[UNK] [CLS] [SEP] . | why yeast salt flour water oven gas makes rises not".split()  # noqa: SIM905


def save_tiny_deberta(directory):
    torch.manual_seed(0)
    config = DebertaV2Config(**SMALL | {"initializer_range": 0.1}, **AS_PUBLISHED)
    DebertaV2ForSequenceClassification(config).save_pretrained(directory)
    tokenizer = Tokenizer(models.WordLevel({word: index for index, word in enumerate(VOCABULARY)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(directory / "tokenizer.json"))
    return directory


def embed_constant(texts):
    """Return the same unit vector for each text, so that sentences are ranked by spelling alone."""
    return np.ones((len(texts), 1), np.float32)
