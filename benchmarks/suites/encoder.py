"""The encoder.

On the population's test writers. Each figure is given as shipped, and in brackets with its genre left out of
the encoder, the built-in writers and the calibrations. With no reference, a writer's known and questioned
texts are from different works, but for the novelists, most of whom have only one. Five suspects have 1,500
words each where the genre has that many, and 200 are asked.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure
from benchmarks.problems import (
    attributor,
    crossed,
    draws,
    encoder_without,
    log10_lrs,
    sides,
    test_writers,
    unseen,
)
from stylome.learn.ratios import auc, cllr

SUSPECTS = (
    "blogs_prolific",
    "game_reviews",
    "film_reviews",
    "mail_statistics",
    "mail_politics",
    "forum",
    "chat",
)


def both_ways(corpora: Corpora, source: str, work: Callable[[Path | None], np.ndarray]) -> np.ndarray:
    shipped = work(None)
    with unseen(source):
        return np.array([shipped, work(encoder_without(corpora, source))])


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from without_reference(corpora)
    yield from five_suspects(corpora)
    yield busiest(corpora)


def _novelists(corpora: Corpora) -> list[tuple[list[str], str]]:
    table = corpora.population("novels").filter(split="test").sort("language", "author", maintain_order=True)
    words = [" ".join(own["text"]).split(" ") for own in table.partition_by("author", maintain_order=True)]
    return [([" ".join(own[:-1000][:2000])], " ".join(own[-1000:])) for own in words]


def without_reference(corpora: Corpora) -> Iterator[Figure]:
    sources = {"forum": "en", "chat": "en", "game_reviews_abroad": "es", "novels": ""}
    for source, language in sources.items():
        problems = crossed(
            sides(test_writers(corpora, source, language), 800, 200) if language else _novelists(corpora), 3
        )

        def scores(encoder: Path | None, problems: list = problems) -> np.ndarray:
            ratios, same = log10_lrs(stylome.Verifier(encoder=encoder), problems)
            weighed = ratios != 0  # A pair in two languages is no problem at all.
            return np.array([cllr(ratios[weighed], same[weighed]), auc(ratios[weighed], same[weighed])])

        shipped, left_out = both_ways(corpora, source, scores)
        lengths = f"{language}, 800 and 200 words" if language else "2,000 and 1,000 words"
        yield Figure(
            f"No reference, {source} ({lengths}): Cllr; AUC",
            f"{shipped[0]:.2f} ({left_out[0]:.2f}); {shipped[1]:.3f} ({left_out[1]:.3f})",
        )


def five_suspects(corpora: Corpora) -> Iterator[Figure]:
    found = {}
    for source in SUSPECTS:
        writers = sides(test_writers(corpora, source), 1500, 200, 50)

        def named(encoder: Path | None, writers: list = writers) -> np.ndarray:
            own, false = [], []
            for chosen in draws(len(writers), 25, 20):
                model = attributor([writers[one][0] for one in chosen[:5]], encoder=encoder)
                names = [
                    answer.author
                    for answer in model.attribute([writers[one][1] for one in chosen], evidence=False)
                ]
                own, false = (
                    own + [name == at for at, name in enumerate(names[:5])],
                    false + [name is not None for name in names[5:]],
                )
            return np.array([np.mean(own), np.mean(false)])

        found[source] = both_ways(corpora, source, named)
    table = np.array(list(found.values()))
    for column, (what, worst) in enumerate((("own texts named", np.min), ("outsiders named", np.max))):
        means, worsts = table[..., column].mean(axis=0), worst(table[..., column], axis=0)
        yield Figure(
            f"Five suspects, {len(found)} genres, {what}: mean; worst",
            f"{means[0]:.1%} ({means[1]:.1%}); {worsts[0]:.1%} ({worsts[1]:.1%})",
        )


def busiest(corpora: Corpora) -> Figure:
    """They are mostly training writers, so only the encoder that lacks the forum is scored."""
    posts = corpora.population("forum")
    writers = posts.group_by("author").len().sort("len", "author", descending=True)["author"][:60]
    posts = posts.filter(pl.col("author").is_in(writers.implode())).with_columns(
        asked=pl.int_range(pl.len()).over("author") % 4 == 3
    )
    known, asked = (
        [part["text"].to_list(), part["author"].to_list()]
        for part in (posts.filter(asked=False), posts.filter(asked=True))
    )
    with unseen("forum"):
        ours = stylome.Attributor(encoder=encoder_without(corpora, "forum")).fit(*known).score(*asked)
    return Figure(
        "One post among the forum's 60 busiest writers, genre left out",
        f"{ours:.3f}",
        f"SVM {peers.svm().fit(*known).score(*asked):.3f}",
    )
