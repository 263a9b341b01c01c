"""Cases unlike the calibration, with no suspects.

Novels are the test rows of novels_en and novels_de, with calibrations that were fitted without books. Reviews
are by test writers: 30 to a collection, of three games, and some writers have two. A spliced text is 3,000
words of one test novel and then 3,000 of another, with eight candidates known from their other novels. The
events are the words of news_pt's columns: 80 columnists are known, and each test column is one stream.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure
from benchmarks.problems import draws, encoder_without, test_writers, unseen
from stylome.learn.metrics import calibration_error
from stylome.tasks.paragraphs import paragraphs_of

NOVELS = ("novels_en", "novels_de")


def measure(corpora: Corpora) -> Iterator[Figure]:
    with unseen("novels"):
        yield few_novels(corpora)
        yield one_writer(corpora)
        yield seams(corpora)
    with unseen("game_reviews"):
        yield reviews(corpora)
    with unseen("news_pt"):
        yield events(corpora)


def few_novels(corpora: Corpora) -> Figure:
    merged = []
    for name in NOVELS:
        novels = corpora.split(name)[1]["text"].to_list()
        for at, chosen in enumerate(draws(len(novels), 6, 25)):
            labels = stylome.Clusterer().fit_predict([novels[one] for one in chosen[: 2 + at % 5]])
            merged.append(np.equal.outer(labels, labels)[np.triu_indices(len(labels), 1)].mean())
    return Figure("Two to six novels by different writers: pairs put in one group", f"{np.mean(merged):.1%}")


def _opening(novel: str, words: int) -> list[str]:
    paragraphs = paragraphs_of(novel)
    return paragraphs[: 1 + np.searchsorted(np.cumsum([len(one.split()) for one in paragraphs]), words)]


def one_writer(corpora: Corpora) -> Figure:
    found = [stylome.ChangeDetector().detect(novel) for novel in corpora.split("novels_en")[1]["text"]]
    likely, reported = sum(one.any_change > 0.5 for one in found), sum(any(one.changes) for one in found)
    return Figure(
        "`changes` on 10,000 words of one novel",
        f"{likely} of {len(found)} over 50% for several writers; a change reported in {reported}",
    )


def seams(corpora: Corpora) -> Figure:
    found, misnamed = [], []
    for name in NOVELS:
        train, test = corpora.split(name)
        for chosen in draws(len(test), 8, 15):
            authors = test["author"][chosen].to_list()
            known = train.filter(pl.col("author").is_in(authors))
            model = stylome.Attributor().fit(known["text"].to_list(), known["author"].to_list())
            first, second = (_opening(test["text"][one], 3000) for one in chosen[:2])
            result = stylome.ChangeDetector().detect(first + second, model)
            places = np.cumsum([len(one.split()) for one in first + second])
            found.append(
                any(abs(places[at] - places[len(first) - 1]) <= 200 for at in np.flatnonzero(result.changes))
            )
            truth = [authors[0]] * len(first) + [authors[1]] * len(second)
            misnamed.append(
                np.mean(
                    [
                        window.author not in (None, author)
                        for window, author in zip(result.rolling, truth, strict=True)
                    ]
                )
            )
    return Figure(
        "`changes --known` on two novels spliced",
        f"seam within 200 words in {np.mean(found):.0%}; {np.mean(misnamed):.1%} of paragraphs misnamed",
    )


def reviews(corpora: Corpora) -> Figure:
    pool, random, stated, same = test_writers(corpora, "game_reviews"), np.random.default_rng(0), [], []
    games = [own for own in pool.by_subject.values() if len(own) >= 10]
    for chosen in draws(len(games), 3, 30):
        places = [games[game][at] for game in chosen for at in random.permutation(len(games[game]))[:9]]
        places += [(writer, at - 1) for writer, at in places[::9]]
        texts = [pool.writers[writer][at].text[:900] for writer, at in places]
        for link in stylome.Clusterer(encoder=encoder_without(corpora, "game_reviews")).cluster(texts).links:
            stated.append(link.probability)
            same.append(places[int(link.first) - 1][0] == places[int(link.second) - 1][0])
    return Figure(
        "Short reviews of three games, clustered: calibration error of the links",
        f"{calibration_error(np.array(stated), np.array(same)):.3f}",
    )


def events(corpora: Corpora) -> Figure:
    train, test = (
        part.with_columns(event=pl.col("text").str.to_lowercase().str.extract_all(r"\w+"))
        for part in corpora.split("news_pt")
    )
    names = sorted(set(train["author"]))[:80]
    with tempfile.TemporaryDirectory() as folder:
        library = stylome.Library(Path(folder, "actors"))
        library.add_events(
            train.filter(pl.col("author").is_in(names)).select("event", actor="author").explode("event")
        )
        answers = library.attribute_events(test.select("event", actor="id").explode("event"))
    authors = dict(test.select("id", "author").iter_rows())
    inside, outside = (
        [one for one in answers if (authors[one.id] in names) == side] for side in (True, False)
    )
    cleared, named = (
        np.mean([(one.other or 0) > 0.99 for one in inside]),
        np.mean([one.author == authors[one.id] for one in inside]),
    )
    strangers = np.mean([one.author is not None for one in outside])
    return Figure(
        "Words as events",
        f'known actors: "someone else" over 99% for {cleared:.1%}, {named:.1%} named; '
        f"{strangers:.1%} of strangers named",
    )
