"""Attribution among thousands.

`Library.attribute` on blogs, with 1,500 of the test texts asked, at the default prior and threshold. The
weights and calibration of this route were fitted on the `train` posts of blogs and on smaller sets: no other
corpus has so many authors. A text that is declined outright (a copy, another language) counts as a miss.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import stylome
from benchmarks.harness import Corpora, Figure, duration, timed
from benchmarks.suites.attribution import by, calibration


def answered(train: pl.DataFrame, test: pl.DataFrame) -> tuple[float, Any]:
    with tempfile.TemporaryDirectory() as folder:
        library = stylome.Library(Path(folder, "blogs"))
        library.add(train["text"].to_list(), train["author"].to_list())
        return timed(lambda: library.attribute(test["text"].to_list(), top=1, evidence=False))


def measure(corpora: Corpora) -> Iterator[Figure]:
    train, test = corpora.split("blogs")
    test = test.head(1500)
    truth = test["author"].to_numpy()
    seconds, answers = answered(train, test)
    ranked = np.array([bool(answer.ranking) for answer in answers])
    right = np.array([answer.ranking[0][0] for answer in answers if answer.ranking]) == truth[ranked]
    shares = np.array([answer.ranking[0][1] / (1 - answer.other) for answer in answers if answer.ranking])
    yield Figure("4,000 candidates, accuracy", f"{right.sum() / len(test):.3f}")
    yield Figure("Declined outright", f"{1 - ranked.mean():.1%}")
    yield calibration("4,000 candidates", shares, right)
    yield Figure("Time a text, in a batch", duration(seconds / len(test)))

    known = corpora.table("blogs")["author"].unique(maintain_order=True)[:2000].to_list()
    names = np.array([answer.author for answer in answered(by(train, known), test)[1]])
    named, hits = np.not_equal(names, None), names == truth
    yield Figure("2,000 of the 4,000 known: names that are right", f"{hits.sum() / named.sum():.1%}")
    yield Figure("2,000 known: their texts rightly named", f"{hits.sum() / np.isin(truth, known).sum():.1%}")
