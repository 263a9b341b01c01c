"""How long work tells whoever is watching: a terminal, the workbench, or the log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial


class Watcher:
    """Hears of progress. A watcher cancels the work by raising from `advance`."""

    def begin(self, title: str, total: int | None) -> object:
        """Start a stage and return a handle for it."""
        return None

    def advance(self, handle: object, steps: int) -> None:
        pass

    def end(self, handle: object) -> None:
        pass

    def note(self, message: str) -> None:
        logging.getLogger("stylome").warning(message)


_UNWATCHED = Watcher()
_watcher = ContextVar("watcher", default=_UNWATCHED)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(title: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Mark a stretch of work. Call the yielded function with each count of steps done."""
    watcher = _watcher.get()
    handle = watcher.begin(title, total)
    try:
        yield partial(watcher.advance, handle)
    finally:
        watcher.end(handle)


def note(message: str) -> None:
    """Tell the user something that is not part of the result."""
    _watcher.get().note(message)
