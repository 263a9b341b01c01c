"""Work spread over this machine's cores. Kernels release the GIL, so threads suffice."""

import inspect
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from threadpoolctl import LibController, ThreadpoolController

Item = TypeVar("Item")
Out = TypeVar("Out")
Class = TypeVar("Class", bound=type)

_WORTH_THREADS = 3e9  # Multiplications: about a twentieth of a second on one core.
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
        with _blas.during(holds=1):
            futures = [pool.submit(copy_context().run, work, item) for item in items]
            return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def threads_if(is_worthwhile: bool) -> Iterator[None]:
    """Keep a job that is too small to repay threads in the caller's own."""
    was_worker = getattr(_thread, "is_worker", False)
    _thread.is_worker = was_worker or not is_worthwhile
    try:
        yield
    finally:
        _thread.is_worker = was_worker


class _BlasThreads:
    """BLAS's threads spin as they wait for each other, so on a busy machine small products crawl.

    Its setting is global: 1 while any call holds it there and none lifts it, and otherwise the program's.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holds = self._lifts = 0
        self._programs: dict[str, tuple[LibController, int]] = {}  # The settings to restore.

    @contextmanager
    def during(self, holds: int = 0, lifts: int = 0) -> Iterator[None]:
        self._change(holds, lifts)
        try:
            yield
        finally:
            self._change(-holds, -lifts)

    def _change(self, holds: int, lifts: int) -> None:
        with self._lock:
            self._holds, self._lifts = self._holds + holds, self._lifts + lifts
            if self._lifts or not self._holds:
                while self._programs:
                    _set_threads(*self._programs.popitem()[1])
                return
            for library in _libraries("scipy.linalg" in sys.modules):
                if library.filepath not in self._programs:
                    self._programs[library.filepath] = library, library.num_threads
                    _set_threads(library, 1)


_blas = _BlasThreads()


@cache
def _libraries(has_scipy: bool) -> list[LibController]:
    """scipy brings a BLAS of its own, which an earlier search did not find."""
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _set_threads(library: LibController, count: int) -> None:
    # From 3.8 the public method obeys only the thread that called it first, but any may be the last to end.
    getattr(library, "_real_set_num_threads", library.set_num_threads)(count)


def single_threaded_blas(owner: Class) -> Class:
    """Hold BLAS to one thread during each of a class's own public methods."""
    for name, method in list(vars(owner).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            setattr(owner, name, _blas.during(holds=1)(method))
    return owner


def threaded_blas(multiplications: float) -> AbstractContextManager[None]:
    """Give BLAS its threads back for a step large enough to repay them, unless ours fill the cores."""
    is_worthwhile = multiplications >= _WORTH_THREADS and not getattr(_thread, "is_worker", False)
    return _blas.during(lifts=1) if is_worthwhile else nullcontext()


def blocks(offsets: np.ndarray, size: int) -> list[tuple[int, int]]:
    """Cut the rows that `offsets` bounds into runs (first, stop) of about `size` elements."""
    rows = len(offsets) - 1
    if offsets[-1] - offsets[0] <= size:
        return [(0, rows)]
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    return list(pairwise(sorted({0, rows, *cuts.tolist()})))
