"""One progress bar over work that has many phases."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate, pairwise

TOTAL = 10_000


@dataclass
class Meter:
    """A stretch of the bar. Every report is also the caller's chance to cancel, by raising."""

    progress: Callable[[int, int], object]
    start: float = 0
    end: float = TOTAL
    share_done: float = 0

    def parts(self, *weights: float) -> list["Meter"]:
        edges = [self._place(reached / sum(weights)) for reached in accumulate(weights, initial=0)]
        return [Meter(self.progress, start, end) for start, end in pairwise(edges)]

    def advance(self, share: float) -> None:
        self.share_done = min(1, self.share_done + share)
        self.beat()

    def finish(self) -> None:
        self.advance(1)

    def beat(self) -> None:
        self.progress(round(self._place(self.share_done)), TOTAL)

    def _place(self, share: float) -> float:
        return self.start + share * (self.end - self.start)
