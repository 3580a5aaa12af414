from itertools import accumulate, pairwise

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertModel, DebertaV2Config, DebertaV2ForSequenceClassification

from grading.engine.attention import AttentionPlan, Segment
from grading.engine.encoder import Encoder
from grading.engine.linear_layers import ComputeBackend, Int8Linear, LayerFactory, select_backend
from tests.grading.engine.tiny_models import AS_PUBLISHED, SMALL

BEST = select_backend()
MODELS = {
    "bert": lambda: BertModel(BertConfig(**SMALL)),
    "deberta": lambda: DebertaV2ForSequenceClassification(DebertaV2Config(**SMALL, **AS_PUBLISHED)),
}


@torch.inference_mode()
def encode_texts(encoder, texts):
    bounds = list(pairwise(accumulate(map(len, texts), initial=0)))
    plan = AttentionPlan([Segment(range(*pair)) for pair in bounds], encoder.backend.device)
    rows = encoder.embed_tokens(texts)
    for layer in encoder.layers:
        rows = layer(rows, plan)
    return [rows[start:stop].cpu().numpy() for start, stop in bounds]


@pytest.mark.parametrize(("device", "onednn"), sorted({("cpu", False), (BEST.device, BEST.onednn)}))
@pytest.mark.parametrize("name", MODELS)
def test_encoder_states_equal_those_of_transformers(name, device, onednn, tmp_path):
    torch.manual_seed(0)
    reference = MODELS[name]().eval()
    reference.save_pretrained(tmp_path)
    texts = [torch.randint(1, 50, [length]).tolist() for length in (2, 9, 9, 300, 40, 512, 11)]
    encoder = Encoder(tmp_path, LayerFactory(ComputeBackend(device, torch.float32, onednn)), 3)

    for text, states in zip(texts, encode_texts(encoder, texts), strict=True):
        with torch.no_grad():
            expected = reference(torch.tensor([text]), output_hidden_states=True).hidden_states
        np.testing.assert_allclose(states, expected[3][0], atol=2e-3)


@pytest.mark.skipif(not BEST.onednn, reason="8-bit layers need oneDNN")
@pytest.mark.parametrize("name", MODELS)
def test_encoder_int8_is_close_to_float32_in_any_batch(name, tmp_path):
    torch.manual_seed(0)
    MODELS[name]().save_pretrained(tmp_path)
    sample, *texts = [torch.randint(1, 50, [length]).tolist() for length in (150, 9, 9, 40)]
    exact, quantized = (
        Encoder(tmp_path, LayerFactory(ComputeBackend("cpu", torch.float32, True, uses_int8)), 1)
        for uses_int8 in (False, True)
    )
    encode_texts(quantized, [sample])

    for text, expected, actual in zip(texts, encode_texts(exact, texts), encode_texts(quantized, texts), strict=True):
        assert 0 < np.abs(actual - expected).mean() < 0.05 * np.abs(expected).mean()
        np.testing.assert_allclose(encode_texts(quantized, [text])[0], actual, atol=1e-4)


@pytest.mark.skipif(not BEST.onednn, reason="8-bit layers need oneDNN")
def test_int8_linear_one_huge_input_keeps_the_precision_of_the_others():
    torch.manual_seed(0)
    weight, bias, rows = torch.randn(32, 64), torch.randn(32), torch.randn(300, 64)
    rows[:, 0] += 500
    layer = Int8Linear(weight, bias)
    layer(rows[:200])

    assert (layer(rows[200:]) - (rows[200:] @ weight.T + bias)).abs().mean() < 0.2
