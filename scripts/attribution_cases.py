"""Attribution problems of many shapes, drawn from the training rows of the corpora."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from benchmarks.harness import Corpora

# Corpora that share texts or a kind are left out of a fit together.
KINDS = {
    "news_en": ["news_en"],
    "news_pt": ["news_pt"],
    "verse_cs": ["verse_cs"],
    "novels": ["novels_en", "novels_de"],
    "fanfic": ["fanfic_open"],
    "blogs": ["blogs"],
}
_ASKED = 50


@dataclass
class Problem:
    known: pl.DataFrame
    questioned: list[str]
    authors: list[str]
    style_only: bool


def held_out(corpora: Corpora, name: str) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """Known and questioned rows that differ as real ones do: in time, in work or in topic."""
    table = corpora.table(name).filter(split="train")
    if name == "blogs":
        words = pl.col("text").str.count_matches(r"\S+")
        late = pl.col("late")
        table = table.with_columns(late=(words.cum_sum() - words / 2 > words.sum() - 500).over("author"))
        questioned = (
            table.filter(late).group_by("author", maintain_order=True).agg(pl.col("text").str.join("\n\n"))
        )
        return [(table.filter(~late), questioned)]
    if unit := {"fanfic_open": "topic"}.get(name, "work" if "work" in table.columns else None):
        parts = table.partition_by("problem") if "problem" in table.columns else [table]
        late = ((pl.col(unit) == pl.col(unit).last()) & (pl.col(unit).n_unique() > 1)).over("author")
    else:
        parts, late = [table], (pl.int_range(pl.len()) >= 0.75 * pl.len()).over("author")
    return [(part.filter(~late), part.filter(late)) for part in parts]


def excerpt(text: str, random: np.random.Generator) -> str:
    """The whole text, or a stretch of any length down to the shortest that gets an answer."""
    words = text.split(" ")
    if len(words) <= 25 or (random.random() < 0.55 and len(words) < 2000):
        return text
    length = round(np.exp(random.uniform(np.log(25), np.log(len(words)))))
    start = random.integers(len(words) - length + 1)
    return " ".join(words[start : start + length])


def problems(corpora: Corpora, kind: str, count: int) -> Iterator[Problem]:
    random = np.random.default_rng(list(KINDS).index(kind))
    pools = [pool for name in KINDS[kind] for pool in held_out(corpora, name)]
    strangers = pl.concat(
        corpora.table(names[0]).filter(split="train").select("text", "language").sample(60, seed=0)
        for other, names in KINDS.items()
        if other != kind
    )
    for number in range(count):
        known, late = pools[number % len(pools)]
        authors = random.permutation(sorted(set(known["author"]) & set(late["author"]))).tolist()
        if len(authors) < 4:
            continue
        most = min(0.8 * len(authors), 200 if number % 3 == 0 else 30)
        candidates = authors[: max(2, round(np.exp(random.uniform(np.log(1.7), np.log(most)))))]
        known = _thinned(known.filter(pl.col("author").is_in(candidates)), random)
        if number % 12 == 5:  # Labels that mean nothing: confidence must then fall to chance.
            known = known.with_columns(pl.col("author").shuffle(seed=number))
        inside = pl.col("author").is_in(candidates)
        asked = [late.filter(side).select("author", "text") for side in (inside, ~inside)]
        # An author with one held-out text is asked about at several lengths.
        rows = [
            part.sample(min(_ASKED, 3 * len(part)), with_replacement=len(part) < _ASKED, seed=number)
            for part in asked
        ]
        foreign = strangers.filter(language=known["language"][0]).select(author=pl.lit(""), text="text")
        rows.append(foreign.sample(min(3, len(foreign)), seed=number))
        table = pl.concat(rows)
        texts = [excerpt(text, random) for text in table["text"]]
        yield Problem(known, texts, table["author"].to_list(), style_only=random.random() < 0.12)


def crowded_problems(corpora: Corpora) -> Iterator[tuple[str, Problem]]:
    """Problems with many candidates. In some, the known texts end long before the questioned one."""
    random = np.random.default_rng(len(KINDS))
    shapes = [("blogs", count, 360) for count in (260, 500, 1000, 2000, 3400, 3400, 2000, 1000, 1500)]
    shapes += [(name, 80, 240) for name in ("news_pt", "verse_cs", "news_pt")]
    for number, (name, count, asked) in enumerate(shapes):
        [(known, late)] = held_out(corpora, name)
        authors = random.permutation(sorted(set(known["author"]) & set(late["author"]))).tolist()
        inside = pl.col("author").is_in(authors[: min(count, len(authors) * 7 // 8)])
        known = known.filter(inside)
        if number % 3:
            known = known.filter((pl.int_range(pl.len()) < 0.7 * pl.len()).over("author"))
        sides = (late.filter(inside), late.filter(~inside))
        table = pl.concat(
            side.sample(asked // 2, with_replacement=len(side) < asked, seed=number) for side in sides
        )
        texts = [excerpt(text, random) for text in table["text"]]
        yield name, Problem(known, texts, table["author"].to_list(), style_only=number in (8, 11))


def _thinned(known: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """All of each author's texts, or a few, or one, or a different number for each."""
    mode, authors = (
        random.choice(["all", "few", "one", "uneven"], p=[0.5, 0.2, 0.1, 0.2]),
        known["author"].unique().sort(),
    )
    few = random.integers(2, 7)
    limits = {
        "all": lambda: 1000,
        "few": lambda: few,
        "one": lambda: 1,
        "uneven": lambda: int(np.exp(random.uniform(0, 3.3))),
    }[mode]
    limit = pl.col("author").replace_strict({author: limits() for author in authors})
    known = known.filter(pl.int_range(pl.len()).reverse().over("author") < limit)
    if known["text"].str.len_chars().mean() > 20_000 and random.random() < 0.5:
        return known.with_columns(pl.col("text").str.slice(0, random.integers(2000, 20_000)))
    return known
