"""What the suites share: corpora that give nothing away, timing, and the row of a table."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Figure:
    measure: str
    stylome: str
    baseline: str = ""
    target: str = ""


@dataclass(frozen=True)
class Corpora:
    folder: Path

    def table(self, name: str) -> pl.DataFrame:
        """A corpus in file order, which gives the answers away: shuffle before passing it on."""
        return pl.read_parquet(self.folder / f"{name}.parquet")

    def split(self, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The train and test rows, shuffled."""
        table = self.table(name).sample(fraction=1, shuffle=True, seed=0)
        return table.filter(split="train"), table.filter(split="test")


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least wall time of `repeats` runs in seconds, and the last run's value."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - start)
    return min(times), value


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def speed(measure: str, ours: float, peer: str, theirs: float, target: str = "") -> Figure:
    return Figure(measure, f"{duration(ours)} ({theirs / ours:.1f}x)", f"{peer} {duration(theirs)}", target)


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The value of a module-level function run in a new Python, and that process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    value = work(*arguments)
    # VmHWM, unlike getrusage, does not inherit the parent's peak.
    return value, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
