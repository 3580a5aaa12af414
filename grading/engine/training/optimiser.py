"""AdamW with the paper's weight decay and schedule."""

import torch
from transformers import get_linear_schedule_with_warmup

WEIGHT_DECAY = 0.01
WARM_UP_SHARE = 0.1


class Optimiser:
    def __init__(self, model: torch.nn.Module, learning_rate: float, steps: int) -> None:
        self.weights = [weight for weight in model.parameters() if weight.requires_grad]
        self.adamw = torch.optim.AdamW(self.weights, learning_rate, weight_decay=WEIGHT_DECAY, fused=True)
        self.schedule = get_linear_schedule_with_warmup(self.adamw, int(WARM_UP_SHARE * steps), steps)

    def step(self) -> None:
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.adamw.step()
        self.schedule.step()
        self.adamw.zero_grad()
