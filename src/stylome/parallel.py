"""Work spread over this machine's cores. Kernels release the GIL, so threads suffice."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import pairwise
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Out = TypeVar("Out")

_thread = threading.local()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def each(work: Callable[[Item], Out], items: Iterable[Item]) -> list[Out]:
    """`work` on every item, in order. Only the outermost call starts threads."""
    items = list(items)
    workers = min(cores(), len(items))
    if workers < 2 or getattr(_thread, "is_worker", False):
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(workers, initializer=setattr, initargs=(_thread, "is_worker", True))
    try:
        futures = [pool.submit(copy_context().run, work, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


def blocks(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Cut the rows that `offsets` bounds into runs (first, stop) of about `size` elements."""
    rows = len(offsets) - 1
    if offsets[-1] - offsets[0] <= size:
        return [(0, rows)]
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    return list(pairwise(sorted({0, rows, *cuts.tolist()})))
