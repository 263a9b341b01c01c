"""Attribution.

`Attributor()` with no options and no tagger, fitted on `train` and scored on `test`. Its built-in weights
and calibration are here replaced by a set fitted without the corpus being scored; a figure in brackets is
with the shipped set, which saw that corpus's `train` rows. Draws of candidates are
seeded, and averaged over 20 (60 for 4 candidates). Calibration error is over 10 bins of the top probability.
"""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl

import stylome
from benchmarks import peers
from benchmarks.harness import Corpora, Figure
from stylome.learn.metrics import calibration_error, macro_f1
from stylome.tasks.attribute import doubt

HELD_OUT = Path(__file__).parents[1] / "held_out"
CLOSED = {"news_en": "0.78", "news_pt": "0.92", "verse_cs": "0.78", "novels_en": "0.970", "novels_de": ""}
DRAWS = 20


def unseen(corpus: str) -> AbstractContextManager[Any]:
    """Swap the built-in coefficients for ones that never saw this corpus."""
    kind = corpus.partition("_")[0] if corpus.startswith(("novels", "fanfic")) else corpus
    coefficients = doubt.built_in() | json.loads((HELD_OUT / f"attribution_without_{kind}.json").read_text())
    return patch("stylome.tasks.attribute.doubt.built_in", lambda: coefficients)


def fitted(train: pl.DataFrame, **options: Any) -> Any:
    works = train["work"].to_list() if "work" in train.columns else None
    return stylome.Attributor(**options).fit(train["text"].to_list(), train["author"].to_list(), works)


def accuracy(model: Any, test: pl.DataFrame) -> float:
    return float(np.mean(model.predict(test["text"].to_list()) == test["author"].to_numpy()))


def calibration(name: str, confidence: np.ndarray, right: np.ndarray) -> Figure:
    return Figure(f"{name}, calibration error", f"{calibration_error(confidence, right):.3f}", "", "0.06")


def by(table: pl.DataFrame, authors: list[str], among: bool = True) -> pl.DataFrame:
    return table.filter(pl.col("author").is_in(authors) == among)


def closed(corpora: Corpora, name: str) -> Iterator[Figure]:
    train, test = corpora.split(name)

    def tried() -> tuple[np.ndarray, np.ndarray]:
        model = fitted(train)
        shares = model.predict_proba(test["text"].to_list())
        return shares.max(axis=1), model.classes_[shares.argmax(axis=1)] == test["author"].to_numpy()

    with unseen(name):
        confidence, right = tried()
    shipped = tried()
    svm = accuracy(peers.svm().fit(train["text"].to_list(), train["author"].to_list()), test)
    yield Figure(
        f"{name}, accuracy", f"{right.mean():.3f} ({shipped[1].mean():.3f})", f"SVM {svm:.3f}", CLOSED[name]
    )
    if len(test) >= 400:
        figure = calibration(name, confidence, right)
        yield replace(figure, stylome=f"{figure.stylome} ({calibration_error(*shipped):.3f})")


def fanfic(corpora: Corpora, name: str, target: str) -> Iterator[Figure]:
    train, test = corpora.split(name)
    scores, confidence, right = [], [], []
    for problem in sorted(set(train["problem"])):
        with unseen(name):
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
    yield Figure(f"{name}, macro-F1", f"{np.mean(scores):.3f}", "", target)
    yield calibration(name, np.array(confidence), np.array(right))


def drawn(table: pl.DataFrame, count: int, draws: int) -> Iterator[list[str]]:
    random, authors = np.random.default_rng(0), sorted(set(table["author"]))
    return (random.choice(authors, count, replace=False).tolist() for _ in range(draws))


def bloggers(corpora: Corpora, count: int, draws: int, target: str) -> Iterator[Figure]:
    train, test = corpora.split("blogs")
    alone, helped = [], []
    with unseen("blogs"):
        for authors in drawn(train, count, draws):
            others = by(train, authors, among=False)
            reference = stylome.Corpus(*(others[column].to_list() for column in ("text", "text", "author")))
            alone.append(accuracy(fitted(by(train, authors)), by(test, authors)))
            helped.append(accuracy(fitted(by(train, authors), reference=reference), by(test, authors)))
    value = f"{np.mean(alone):.3f}; with a reference {np.mean(helped):.3f}"
    yield Figure(f"blogs, {count} candidates, accuracy", value, "", target)


def outsiders(
    corpora: Corpora, name: str, count: int, targets: tuple[str, str] = ("", "")
) -> Iterator[Figure]:
    train, test = corpora.split(name)
    false, own = [], []
    for seed, authors in enumerate(drawn(train, count, DRAWS)):
        with unseen(name):
            model = fitted(by(train, authors))
        theirs, others = by(test, authors), by(test, authors, among=False).sample(300, seed=seed)
        false += [answer.author is not None for answer in model.attribute(others["text"].to_list())]
        own += [
            one.author == author
            for one, author in zip(model.attribute(theirs["text"].to_list()), theirs["author"], strict=True)
        ]
    yield Figure(f"{name}, {count} candidates: outsiders named", f"{np.mean(false):.1%}", "", targets[0])
    yield Figure(
        f"{name}, {count} candidates: own texts rightly named", f"{np.mean(own):.1%}", "", targets[1]
    )


def federalist(corpora: Corpora) -> Figure:
    papers = corpora.table("federalist").sample(fraction=1, shuffle=True, seed=0)
    model = fitted(by(papers, ["Hamilton", "Madison", "Jay"]))
    given = model.predict(papers.filter(author="disputed")["text"].to_list())
    return Figure(
        "federalist, disputed papers given to Madison", f"{sum(given == 'Madison')} of 12", "", "11"
    )


def measure(corpora: Corpora) -> Iterator[Figure]:
    for name in CLOSED:
        yield from closed(corpora, name)
    yield from fanfic(corpora, "fanfic_closed", "0.76")
    yield from fanfic(corpora, "fanfic_open", "0.72")
    yield federalist(corpora)
    yield from outsiders(corpora, "news_pt", 5, ("3%", "78%"))
    yield from outsiders(corpora, "news_en", 2)
    yield from bloggers(corpora, 4, 60, "0.96")
    yield from bloggers(corpora, 100, DRAWS, "0.84")
