"""Attribution.

`Attributor()` with no options and no tagger, fitted on `train` and scored on `test`, with built-in weights
and calibrations that were fitted without the corpus's genre. Draws of candidates are seeded, and averaged
over 20 (60 for 4 candidates). Calibration error is over 10 bins of the top probability.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure
from benchmarks.problems import unseen
from stylome.learn.metrics import calibration_error, macro_f1

CLOSED = ("news_en", "news_pt", "verse_cs", "novels_en", "novels_de")
DRAWS = 20


def fitted(train: pl.DataFrame, **options: Any) -> Any:
    works = train["work"].to_list() if "work" in train.columns else None
    return stylome.Attributor(**options).fit(train["text"].to_list(), train["author"].to_list(), works)


def accuracy(model: Any, test: pl.DataFrame) -> float:
    return float(np.mean(model.predict(test["text"].to_list()) == test["author"].to_numpy()))


def calibration(name: str, confidence: np.ndarray, right: np.ndarray) -> Figure:
    return Figure(f"{name}, calibration error", f"{calibration_error(confidence, right):.3f}")


def by(table: pl.DataFrame, authors: list[str], among: bool = True) -> pl.DataFrame:
    return table.filter(pl.col("author").is_in(authors) == among)


def closed(corpora: Corpora, name: str) -> Iterator[Figure]:
    train, test = corpora.split(name)

    with unseen(name):
        model = fitted(train)
        shares = model.predict_proba(test["text"].to_list())
    right = model.classes_[shares.argmax(axis=1)] == test["author"].to_numpy()
    svm = accuracy(peers.svm().fit(train["text"].to_list(), train["author"].to_list()), test)
    yield Figure(f"{name}, accuracy", f"{right.mean():.3f}", f"SVM {svm:.3f}")
    if len(test) >= 400:
        yield calibration(name, shares.max(axis=1), right)


def fanfic(corpora: Corpora, name: str) -> Iterator[Figure]:
    train, test = corpora.split(name)
    scores, confidence, right = [], [], []
    for problem in sorted(set(train["problem"])):
        model = fitted(train.filter(problem=problem), closed=name == "fanfic_closed")
        asked = test.filter(problem=problem)
        answers, truth = model.attribute(asked["text"].to_list()), asked["author"].to_list()
        said = [
            one.ranking[0][0] if one.ranking and one.ranking[0][1] > one.other else "<UNK>" for one in answers
        ]
        scores.append(
            macro_f1(np.array(truth), np.array(said), among=sorted(set(model.classes_) & set(truth)))
        )
        for answer, author in zip(answers, truth, strict=True):
            if answer.ranking and author in model.classes_:
                confidence.append(answer.ranking[0][1] / (1 - answer.other))
                right.append(answer.ranking[0][0] == author)
    yield Figure(f"{name}, macro-F1", f"{np.mean(scores):.3f}")
    yield calibration(name, np.array(confidence), np.array(right))


def drawn(table: pl.DataFrame, count: int, draws: int) -> Iterator[list[str]]:
    random, authors = np.random.default_rng(0), sorted(set(table["author"]))
    return (random.choice(authors, count, replace=False).tolist() for _ in range(draws))


def bloggers(corpora: Corpora, count: int, draws: int) -> Iterator[Figure]:
    train, test = corpora.split("blogs")
    alone, helped = [], []
    with unseen("blogs"):
        for authors in drawn(train, count, draws):
            others = by(train, authors, among=False)
            reference = stylome.Corpus(*(others[column].to_list() for column in ("text", "text", "author")))
            alone.append(accuracy(fitted(by(train, authors)), by(test, authors)))
            helped.append(accuracy(fitted(by(train, authors), reference=reference), by(test, authors)))
    value = f"{np.mean(alone):.3f}; with a reference {np.mean(helped):.3f}"
    yield Figure(f"blogs, {count} candidates, accuracy", value)


def outsiders(corpora: Corpora, name: str, count: int) -> Iterator[Figure]:
    train, test = corpora.split(name)
    false, own = [], []
    for seed, authors in enumerate(drawn(train, count, DRAWS)):
        model = fitted(by(train, authors))
        theirs, others = by(test, authors), by(test, authors, among=False).sample(300, seed=seed)
        false += [answer.author is not None for answer in model.attribute(others["text"].to_list())]
        own += [
            one.author == author
            for one, author in zip(model.attribute(theirs["text"].to_list()), theirs["author"], strict=True)
        ]
    yield Figure(f"{name}, {count} candidates: outsiders named", f"{np.mean(false):.1%}")
    yield Figure(f"{name}, {count} candidates: own texts rightly named", f"{np.mean(own):.1%}")


def federalist(corpora: Corpora) -> Figure:
    papers = corpora.table("federalist").sample(fraction=1, shuffle=True, seed=0)
    model = fitted(by(papers, ["Hamilton", "Madison", "Jay"]))
    given = model.predict(papers.filter(author="disputed")["text"].to_list())
    return Figure("federalist, disputed papers given to Madison", f"{sum(given == 'Madison')} of 12")


def measure(corpora: Corpora) -> Iterator[Figure]:
    for name in CLOSED:
        yield from closed(corpora, name)
    with unseen("fanfic_open"):
        yield from fanfic(corpora, "fanfic_closed")
        yield from fanfic(corpora, "fanfic_open")
    yield federalist(corpora)
    with unseen("news"):
        yield from outsiders(corpora, "news_pt", 5)
        yield from outsiders(corpora, "news_en", 2)
    yield from bloggers(corpora, 4, 60)
    yield from bloggers(corpora, 100, DRAWS)
