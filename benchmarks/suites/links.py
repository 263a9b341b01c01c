"""Links between accounts.

A library of the 4,000 bloggers' training posts. Of the first 2,000, 200 are split by date into two accounts,
and every other account is cut to half its words, so that length gives nothing away. Any other pair counts as
wrong, though some bloggers may really have two blogs. The calibration was fitted on other pairs planted
among these bloggers, and in other genres. The baseline ranks pairs by the library's scores alone.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure, duration, timed
from stylome.tasks.links import find_links

SPLIT, TOP = 200, 100


def measure(corpora: Corpora) -> Iterator[Figure]:
    texts, writers = _accounts(corpora.table("blogs").filter(split="train"))
    names = [f"{number:04}" for number in np.random.default_rng(0).permutation(len(texts))]
    writer = dict(zip(names, writers, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        library = stylome.Library(Path(folder, "accounts.stylome"))
        library.add(texts, names)
        seconds, found = timed(lambda: find_links(library.snapshot(), TOP))
        rankings = zip(names, library.rank(texts, top=4), strict=True)
    scored = sorted(
        (-score, *sorted([name, other])) for name, own in rankings for other, score in own if other != name
    )
    plain = list(dict.fromkeys((one, other) for _, one, other in scored))[:TOP]
    ours, theirs = (
        np.mean([writer[one] == writer[other] for one, other in pairs])
        for pairs in ([(link.first, link.second) for link in found.links], plain)
    )
    stated = np.mean([link.probability for link in found.links])
    yield Figure(f"Planted links among the top {TOP}", f"{ours:.0%}", f"scores alone {theirs:.0%}")
    yield Figure("Their mean stated probability", f"{stated:.0%}")
    yield Figure(f"Time for {found.accounts:,} accounts", duration(seconds))


def _accounts(posts: pl.DataFrame) -> tuple[list[str], list[str]]:
    bloggers = posts["author"].unique(maintain_order=True).to_list()
    halves = {
        own["author"][0]: _halves(own.sort("date", maintain_order=True)["text"].to_list())
        for own in posts.partition_by("author")
    }
    divisible = [name for name in bloggers[:2000] if halves[name][1]]
    split = set(np.random.default_rng(0).choice(divisible, SPLIT, replace=False))
    accounts = [(text, name) for name in bloggers for text in halves[name][: 1 + (name in split)]]
    return [text for text, _ in accounts], [name for _, name in accounts]


def _halves(posts: list[str]) -> tuple[str, str]:
    """The earlier and the later posts, parted as near the middle as whole posts allow."""
    if len(posts) == 1:
        return posts[0][: len(posts[0]) // 2], ""
    ends = np.cumsum([len(post) for post in posts])
    middle = 1 + int(np.abs(ends[:-1] - ends[-1] / 2).argmin())
    return "\n\n".join(posts[:middle]), "\n\n".join(posts[middle:])
