"""What the suites share: corpora that give nothing away, timing, and the row of a table."""

import multiprocessing
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn.metrics.cluster import contingency_matrix


@dataclass(frozen=True)
class Figure:
    measure: str
    stylome: str
    baseline: str = ""


@dataclass(frozen=True)
class Corpora:
    folder: Path

    def table(self, name: str) -> pl.DataFrame:
        """A corpus in file order, which gives the answers away: shuffle before passing it on."""
        return pl.read_parquet(self.folder / f"{name}.parquet")

    def population(self, name: str) -> pl.DataFrame:
        return pl.read_parquet(self.folder.parent / "population" / f"{name}.parquet")

    def split(self, name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The train and test rows, shuffled."""
        table = self.table(name).sample(fraction=1, shuffle=True, seed=0)
        return table.filter(split="train"), table.filter(split="test")


def b_cubed(authors: list, groups: np.ndarray) -> float:
    counts = contingency_matrix(authors, groups, sparse=True)
    precision, recall = (
        (counts.power(2).sum(axis=axis) / counts.sum(axis=axis)).sum() / len(groups) for axis in (0, 1)
    )
    return 2 * precision * recall / (precision + recall)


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


def speed(measure: str, ours: float, peer: str, theirs: float) -> Figure:
    return Figure(measure, f"{duration(ours)} ({theirs / ours:.1f}x)", f"{peer} {duration(theirs)}")


def in_fresh_process(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """The value of a module-level function run in a new Python, and that process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    value = work(*arguments)
    # VmHWM, unlike getrusage, does not inherit the parent's peak.
    return value, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024
