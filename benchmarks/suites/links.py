"""Links between accounts.

A library of the 4,000 bloggers' training posts. Of the first 2,000, 200 are split by date into two accounts,
and every other account is cut to half its words, so that length gives nothing away. Any other pair counts as
wrong, though some bloggers may really have two blogs. The calibration was fitted on other pairs planted
among these bloggers, and in other genres. The baseline ranks pairs by the library's scores alone.
Screening is tried on these accounts by lowering its limit to a tenth of them, the share that is searched
among 100,000.

The large populations are simulated, and show cost, not accuracy: an account is 1,000 words, in runs of five
from two random bloggers. Time and memory are those of `stylome library links --format json` in a fresh
process, with evidence and mapped files.
"""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure, duration, in_fresh_process, timed
from stylome.cli.main import app
from stylome.tasks.links import find_links

SPLIT, TOP = 200, 100
SIZES, WORDS, RUN = (10_000, 100_000), 1000, 5


def measure(corpora: Corpora) -> Iterator[Figure]:
    posts = corpora.table("blogs").filter(split="train")
    yield from _planted(posts)
    yield from _growth(posts)


def _planted(posts: pl.DataFrame) -> Iterator[Figure]:
    texts, writers = _accounts(posts)
    names = [f"{number:04}" for number in np.random.default_rng(0).permutation(len(texts))]
    writer = dict(zip(names, writers, strict=True))
    with tempfile.TemporaryDirectory() as folder:
        library = stylome.Library(Path(folder, "accounts.stylome"))
        library.add(texts, names)
        seconds, found = timed(lambda: find_links(library.snapshot(), TOP))
        with mock.patch("stylome.tasks.links.MOST_SEARCHED", len(texts) // 10):
            screened = find_links(library.snapshot(), TOP)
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
    few, every = (
        [writer[link.first] == writer[link.second] for link in own.links if link.probability > 0.5]
        for own in (screened, found)
    )
    yield Figure(
        f"With a tenth searched: right, of the top {TOP} stated as over 50%",
        f"{sum(few)} of {len(few)}",
        f"all searched {sum(every)} of {len(every)}",
    )


def _growth(posts: pl.DataFrame) -> Iterator[Figure]:
    costs = []
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            stylome.Library(place := Path(folder, "accounts.stylome")).add_stream(_simulated(posts, size))
            costs.append(in_fresh_process(_command, place))
    (few, least), (many, most) = costs
    large, small = (f"{size:,} accounts" for size in SIZES[::-1])
    yield Figure(f"{large}: time", f"{duration(many)} ({many / few:.1f}x)", f"{small} {duration(few)}")
    yield Figure(f"{large}: memory", f"{most / 1024:.1f} GB", f"{small} {least / 1024:.1f} GB")


def _simulated(posts: pl.DataFrame, size: int) -> Iterator[stylome.Corpus]:
    """The runs are too short to be left out as passages that accounts share."""
    bloggers = posts.group_by("author").agg(pl.col("text").str.join(" ")).sort("author")["text"]
    runs = [np.array(own, object) for own in bloggers.str.extract_all(rf"(?:\S+\s+){{{RUN}}}").to_list()]
    draw = np.random.default_rng(0)
    for first in range(0, size, 1000):
        names = [f"simulated {number}" for number in range(first, first + 1000)]
        sources = (np.append(runs[one], runs[other]) for one, other in draw.choice(len(runs), (1000, 2)))
        yield stylome.Corpus(
            names, ["".join(draw.permutation(own)[: WORDS // RUN]) for own in sources], names
        )


def _command(place: Path) -> float:
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        return timed(
            lambda: app(["library", "links", str(place), "--format", "json"], standalone_mode=False)
        )[0]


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
