"""Where the heavy steps run: in this process, or on the workers of a Dask scheduler."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from stylome import parallel, progress
from stylome.errors import StylomeError
from stylome.fingerprint.tally import runs

Item = TypeVar("Item")
Out = TypeVar("Out")

# Seconds: to connect, between looks at the workers, and for a dead worker to be replaced.
_PATIENCE, _POLL, _RESTART = 10, 1, 30


class Workers:
    """This machine's cores."""

    is_local = True
    count = 1

    def map(
        self, work: Callable[[Item], Out], items: Iterable[Item], threaded: bool = False
    ) -> Iterator[Out]:
        """Results in order, with few items in memory. `threaded` work fills a machine's cores by itself."""
        for run in runs(items, lambda item: 1, 1 if threaded else 2 * parallel.cores()):
            yield from parallel.each(work, run)


class Cluster(Workers):
    """Workers only compute: this process does all the writing, so a lost worker's task is just run again."""

    is_local = False

    def __init__(self, client: Any) -> None:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError as error:
            raise StylomeError("The Dask scheduler has no workers. Start some with `dask worker`.") from error
        self.client, self.count = client, len(client.nthreads())

    def map(
        self, work: Callable[[Item], Out], items: Iterable[Item], threaded: bool = False
    ) -> Iterator[Out]:
        running: deque[Any] = deque()
        try:
            for item in items:
                running.append(self.client.submit(_Task(work, item), pure=False))
                if len(running) > (self.count if threaded else 2 * self.count):
                    yield self._result(running.popleft())
            while running:
                yield self._result(running.popleft())
        finally:
            self.client.cancel(list(running))

    def _result(self, future: Any) -> Any:
        try:
            self._wait_for(future)
            return future.result()
        except StylomeError:
            raise
        except Exception as error:
            raise StylomeError(
                f"The Dask cluster could not finish a task ({type(error).__name__}: {str(error)[:200]}). "
                "See that its workers have this version of Stylome and memory to spare, then run this again."
            ) from error

    def _wait_for(self, future: Any) -> None:
        """Dask itself would wait for ever, and in silence, once its last worker has died."""
        deadline = None
        while True:
            with suppress(TimeoutError):
                future.exception(timeout=_POLL)
                return
            if self.client.nthreads():
                deadline = None
            elif deadline is None:
                deadline = time.monotonic() + _RESTART
                progress.note(f"The Dask cluster has lost its last worker. Waiting {_RESTART} s for another.")
            elif time.monotonic() > deadline:
                raise StylomeError(
                    f"The Dask cluster has had no workers for {_RESTART} s, so nothing was changed. "
                    "See their logs for the cause, start some with `dask worker`, and run this again."
                )


class _Task:
    """Hides its item from Dask, which would search every list and tuple in it for further tasks."""

    def __init__(self, work: Callable[[Any], Any], item: Any) -> None:
        self.work, self.item = work, item

    def __call__(self) -> Any:
        return self.work(self.item)


@contextmanager
def connected(scheduler: Any) -> Iterator[Workers]:
    """`scheduler` is None, an address or a `distributed.Client`."""
    if scheduler is None:
        yield Workers()
        return
    try:
        import dask
        from distributed import Client
    except ImportError as error:
        raise StylomeError("A scheduler needs Dask. Run: pip install 'stylome[dask]'") from error
    # The texts are the task, so a large one is no mistake.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}), ExitStack() as stack:
        if not isinstance(scheduler, Client):
            try:
                scheduler = stack.enter_context(
                    Client(str(scheduler), timeout=_PATIENCE, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise StylomeError(
                    f"No Dask scheduler answers at {scheduler}. Start one with `dask scheduler`, "
                    "and give its address, such as tcp://127.0.0.1:8786."
                ) from error
        yield Cluster(scheduler)
