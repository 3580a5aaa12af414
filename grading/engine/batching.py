"""Running batches through a model, one on each core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import chain
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

# Beyond this, threads queue for the interpreter lock.
MAX_THREAD_COUNT = 8
# By device type. On a CPU: enough rows to keep a core busy, and few enough to stay in its cache.
BATCH_TOKEN_COUNTS = {"cpu": 1024, "cuda": 8192}


def map_batches(function: Callable[[list[Item]], Iterable[Result]], batches: Iterable[list[Item]]) -> list[Result]:
    """Return `function`'s results for all of `batches`, concatenated in order."""
    return list(chain.from_iterable(_get_thread_pool().map(torch.inference_mode()(function), batches)))


def split_into_batches(items: Iterable[Item], count_tokens: Callable[[Item], int], device: str) -> Iterator[list[Item]]:
    """Yield consecutive runs of `items`, each of at most the batch token count of `device` or of one item."""
    batch: list[Item] = []
    batch_token_count = 0
    for item in items:
        token_count = count_tokens(item)
        if batch and batch_token_count + token_count > BATCH_TOKEN_COUNTS[device]:
            yield batch
            batch, batch_token_count = [], 0
        batch.append(item)
        batch_token_count += token_count
    if batch:
        yield batch


@cache
def _get_thread_pool() -> ThreadPoolExecutor:
    """Sharing one batch among the cores would leave them waiting for each other at every operator."""
    core_count = torch.get_num_threads()
    thread_count = 1 if torch.cuda.is_available() else min(core_count, MAX_THREAD_COUNT)
    return ThreadPoolExecutor(thread_count, initializer=_set_core_count, initargs=(core_count // thread_count,))


def _set_core_count(core_count: int) -> None:
    # A thread's first use of torch sets its count from the process's, which would undo this.
    torch.get_num_threads()
    torch.set_num_threads(core_count)
