"""What each adapter is trained on, and how."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grading.engine.training.adapter_trainer import AdapterConfig
from training.datasets import LabeledAnswer
from training.run import Schedule


@dataclass(frozen=True)
class Recipe:
    # Both are keyed by `get_subset_name`. A subset that is not listed is not used.
    training_fractions: Mapping[str, float]
    validation_pair_counts: Mapping[str, int]
    config: AdapterConfig
    schedule: Schedule

    def sample_training_answers(self, answers: Sequence[LabeledAnswer]) -> list[LabeledAnswer]:
        rng = random.Random(self.schedule.seed)
        return [
            answer
            for answer in answers
            if not answer.is_validation and rng.random() < self.training_fractions.get(get_subset_name(answer), 0)
        ]

    def sample_validation_answers(self, answers: Sequence[LabeledAnswer]) -> Iterator[LabeledAnswer]:
        candidates = [answer for answer in answers if answer.is_validation]
        pair_counts: Counter[str] = Counter()
        for answer in random.Random(self.schedule.seed).sample(candidates, len(candidates)):
            name = get_subset_name(answer)
            if pair_counts[name] < self.validation_pair_counts.get(name, 0):
                pair_counts[name] += len(answer.labels)
                yield answer

    def use_all_data(self) -> "Recipe":
        """Return a recipe for a GPU, which trains every layer on the whole of each subset for three epochs."""
        return replace(
            self,
            training_fractions=dict.fromkeys(self.training_fractions, 1.0),
            config=replace(self.config, frozen_layer_count=0),
            schedule=replace(self.schedule, epoch_count=3, batch_size=96),
        )


def get_subset_name(answer: LabeledAnswer) -> str:
    return "cases-multilingual" if answer.source == "cases" and answer.language != "en" else answer.source


# Each is about 90 minutes of one processor core.
RECIPES = {
    "english": Recipe(
        {"cases": 0.17, "scientsbank-train": 0.55, "keypoints-train": 0.06, "realsumm-train": 0.13, "saf-en-ua": 0.05},
        {"cases": 500, "scientsbank-train": 750, "keypoints-train": 600, "realsumm-train": 300, "saf-en-ua": 60},
        AdapterConfig(frozen_layer_count=4),
        Schedule(epoch_count=1, batch_size=16),
    ),
    "multilingual": Recipe(
        {
            "cases-multilingual": 0.25,
            "saf-de-ua": 0.4,
            "scientsbank-train": 0.15,
            "keypoints-train": 0.015,
            "realsumm-train": 0.025,
        },
        {"cases-multilingual": 500, "saf-de-ua": 150, "scientsbank-train": 300},
        AdapterConfig(frozen_layer_count=4, learning_rate=7e-4),
        Schedule(epoch_count=1, batch_size=16),
    ),
}
