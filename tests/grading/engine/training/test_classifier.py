from pathlib import Path

import pytest
import torch

from grading.engine.training.base_model import load_encoder
from grading.engine.training.classifier import Classifier
from grading.engine.training.recipe import Pooling, Recipe
from grading.engine.training.windows import Window
from grading.engine.types import ModelsUnavailable

SHORT = Window((2, 50, 3, 51, 3), (0, 0, 0, 1, 1))
LONG = Window((2, 50, 3, *range(51, 70), 3), (0, 0, 0, *[1] * 20))


@pytest.mark.parametrize(
    ("pooling", "summarise"),
    [
        (Pooling.POOLER, lambda output: output.pooler_output[0]),
        (Pooling.CLS, lambda output: output.last_hidden_state[0, 0]),
        (Pooling.MEAN, lambda output: output.last_hidden_state[0].mean(0)),
        (Pooling.MIN, lambda output: output.last_hidden_state[0].amin(0)),
        (Pooling.MAX, lambda output: output.last_hidden_state[0].amax(0)),
    ],
)
def test_each_pooling_is_what_it_says_and_ignores_padding(tiny_bert, pooling, summarise):
    classifier = Classifier(load_encoder(Path(tiny_bert)), Recipe(pooling=pooling)).eval()
    alone = classifier.encoder(torch.tensor([SHORT.ids]), token_type_ids=torch.tensor([SHORT.segments]))
    assert classifier([SHORT, LONG])[0].item() == pytest.approx(classifier.head(summarise(alone)).item(), abs=1e-5)


def test_a_model_with_no_pooler_asks_for_another_pooling(tiny_bert):
    encoder = load_encoder(Path(tiny_bert))
    encoder.pooler = None
    with pytest.raises(ModelsUnavailable, match="Choose another pooling"):
        Classifier(encoder, Recipe())
