"""Work spread over this machine's cores. Kernels release the GIL, so threads suffice."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Out = TypeVar("Out")

_thread = threading.local()
_limiting = threading.Lock()
_limits: list[Any] = []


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
        with _single_threaded_blas():
            futures = [pool.submit(copy_context().run, work, item) for item in items]
            return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """BLAS's own threads spin while they wait, and would take the cores from ours. The setting is global."""
    with _limiting:
        _limits.append(_controller("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _limiting:  # Last in, first out, whichever caller ends: the final one restores the original.
            _limits.pop().restore_original_limits()


@cache
def _controller(has_scipy: bool) -> ThreadpoolController:
    """scipy brings a BLAS of its own, which a controller made earlier does not know."""
    return ThreadpoolController()


def blocks(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Cut the rows that `offsets` bounds into runs (first, stop) of about `size` elements."""
    rows = len(offsets) - 1
    if offsets[-1] - offsets[0] <= size:
        return [(0, rows)]
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    return list(pairwise(sorted({0, rows, *cuts.tolist()})))
