"""A first run, and a busy machine.

First runs: each command with an empty kernel cache and then again, on 10 bloggers with 6 posts each and a
reference of 60 others. The CPU time includes that of the second process, which compiles ahead.

Busy: another process spins on a core throughout. The baseline is the same work held to one core with none
spinning. `verify` fits a reference of 600 posts and gives 20 verdicts. Each is the best of three.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure, duration, in_fresh_process, timed

_COMMANDS = {
    "attribute": "attribute known.csv letter.txt",
    "verify": "verify suspect.csv letter.txt --reference others.csv",
    "library add": "library add library-{run} known.csv",
}


def measure(corpora: Corpora) -> Iterator[Figure]:
    posts = corpora.table("blogs").select("author", "text").sort("author", "text")
    posts = posts.group_by("author", maintain_order=True).head(6).head(1000)
    yield from _first_runs(posts)
    yield from _beside_a_busy_core(posts["text"].to_list(), posts["author"].to_list())


def _first_runs(posts: pl.DataFrame) -> Iterator[Figure]:
    for name, command in _COMMANDS.items():
        with tempfile.TemporaryDirectory() as folder:
            for file, rows in {"suspect": posts[1:6], "known": posts[1:60], "others": posts[60:420]}.items():
                rows.write_csv(f"{folder}/{file}.csv")
            Path(folder, "letter.txt").write_text(posts["text"][0], encoding="utf-8")
            first, later = (_run(command.format(run=run), folder) for run in range(2))
        yield Figure(f"`{name}`, first run", first, f"A later run {later}")


def _run(command: str, folder: str) -> str:
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/kernels"}
    return _told(*_clocked(lambda: run([sys.executable, "-m", "stylome", *command.split()], env=environment)))


def _beside_a_busy_core(texts: list[str], authors: list[str]) -> Iterator[Figure]:
    jobs = {
        "`verify`": partial(_verify, texts, authors),
        "`cluster`, 100 posts": partial(_cluster, texts[:100]),
        "`cluster`, 1,000 posts": partial(_cluster, texts),
    }
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # The fresh process inherits it before BLAS counts the cores.
    try:
        alone, _ = in_fresh_process(_best_times, list(jobs.values()))
    finally:
        os.sched_setaffinity(0, cores)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as spinner:
        try:
            busy, _ = in_fresh_process(_best_times, list(jobs.values()))
        finally:
            spinner.kill()
    for name, ours, theirs in zip(jobs, busy, alone, strict=True):
        yield Figure(f"{name}, beside a busy core", _told(*ours), f"On one core {_told(*theirs)}")


def _verify(texts: list[str], authors: list[str]) -> None:
    verifier = stylome.Verifier().fit(texts[:600], authors[:600])
    for row in range(600, 720, 6):
        verifier.verify(texts[row : row + 3], texts[row + 3])


def _cluster(texts: list[str]) -> None:
    stylome.Clusterer().cluster(texts)


def _best_times(jobs: list[Callable[[], object]]) -> list[tuple[float, float]]:
    return [min(_clocked(job) for _ in range(3)) for job in jobs]


def _clocked(work: Callable[[], object]) -> tuple[float, float]:
    """Wall time, and the CPU time of this process and its children."""

    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    return timed(work)[0], used() - before


def _told(wall: float, cpu: float) -> str:
    return f"{duration(wall)} (CPU {duration(cpu)})"
