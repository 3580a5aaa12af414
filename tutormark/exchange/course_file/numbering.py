from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping


class Places(Mapping[int, int]):
    """From ascending ids to their places, counted from 1. A dict would take over ten times the memory."""

    def __init__(self, ids: Iterable[int]) -> None:
        self._ids = array("q", ids)

    def __getitem__(self, pk: int) -> int:
        place = bisect_left(self._ids, pk)
        if place == len(self._ids) or self._ids[place] != pk:
            raise KeyError(pk)
        return place + 1

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)
