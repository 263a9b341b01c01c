"""What the suites of accuracy share: the corpora's own problems, test writers, and fits that lack a genre."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora
from scripts.calibration.fitting import held_out_file
from scripts.calibration.writers import (
    GENRES,
    LEFT_OUT,
    WORK,
    Pool,
    joined,
    pools_of,
    sides_of,
    spare_encoder,
)
from stylome.engine.calibration import replaced

Problem = tuple[list[str], str, bool]


def unseen(source: str) -> AbstractContextManager[Any]:
    """Swap the built-in weights and calibrations for ones that were fitted without this source's genre."""
    source = source.replace("fanfic_closed", "fanfic_open")
    genres = [genre for genre, sources in GENRES.items() if source in sources]
    return replaced(json.loads(held_out_file(genres[0]).read_text()) if genres else {})


def encoder_without(corpora: Corpora, source: str) -> Path:
    """One that never saw this source of the population."""
    return spare_encoder(
        corpora.folder.parent, WORK, next(name for name, lacking in LEFT_OUT.items() if source in lacking)
    )


@cache
def test_writers(corpora: Corpora, source: str, language: str = "en") -> Pool:
    table = corpora.population(source).filter(split="test", language=language)
    return pools_of(table, source, fewest=1)[0]


def sides(pool: Pool, known: int, questioned: int, count: int = 100) -> list[tuple[list[str], str]]:
    """For the `count` writers with most of the words that are wanted: known texts, and a questioned one."""
    random = np.random.default_rng(0)
    found = (
        sides_of(pool, writer, known, questioned, random)
        for writer in pool.drawn(count, known + questioned, random)
    )
    return [([one.text for one in documents], joined(asked)) for documents, asked in found]


def crossed(own: list[tuple[list[str], str]], turns: int = 1) -> list[Problem]:
    """Each writer's own problem, and as many with the next writers' texts."""
    return [
        (known, own[at - turn][1], not turn) for at, (known, _) in enumerate(own) for turn in range(turns + 1)
    ]


def log10_lrs(verifier: Any, problems: list[Problem]) -> tuple[np.ndarray, np.ndarray]:
    """The ratios, and the answers."""
    return np.array([verifier.verify(known, asked).log10_lr for known, asked, _ in problems]), np.array(
        [one[2] for one in problems]
    )


def attributor(known: list[list[str]], **options: Any) -> Any:
    """Fitted on each list of texts as an author, who is named by its place."""
    return stylome.Attributor(**options).fit(
        [text for own in known for text in own], [at for at, own in enumerate(known) for _ in own]
    )


def labelled(corpora: Corpora, name: str, **chosen: str) -> list[Problem]:
    """A corpus's own verification problems, shuffled."""
    texts = dict(corpora.table(name).select("id", "text").iter_rows())
    pairs = corpora.table(f"{name}.pairs")
    pairs = (pairs.filter(**chosen) if chosen else pairs).sample(fraction=1, shuffle=True, seed=0)
    rows = pairs.select("known", "questioned", "same").iter_rows()
    return [([texts[one] for one in known], texts[questioned], same) for known, questioned, same in rows]


def reference(corpora: Corpora, name: str) -> pl.DataFrame:
    """The texts of the authors who are in no problem, shuffled."""
    table, pairs = corpora.table(name), corpora.table(f"{name}.pairs")
    used = {*pairs["questioned"], *pairs["known"].explode()}
    tested = table.filter(pl.col("id").is_in(used))["author"].to_list()
    return table.filter(~pl.col("author").is_in(tested)).sample(fraction=1, shuffle=True, seed=0)


def verifier(table: pl.DataFrame) -> Any:
    works = table["work"].to_list() if "work" in table.columns else None
    return stylome.Verifier().fit(table["text"].to_list(), table["author"].to_list(), works)


def draws(size: int, count: int, times: int) -> Iterator[list[int]]:
    random = np.random.default_rng(0)
    return (random.permutation(size)[:count].tolist() for _ in range(times))
