"""Floors a little under the measured figures, so that a change cannot lose accuracy unnoticed."""

import numpy as np
import polars as pl
import pytest

import stylome


def split(shared, name):
    table = pl.read_parquet(shared / "corpora" / f"{name}.parquet")
    return table.filter(split="train"), table.filter(split="test")


@pytest.mark.parametrize(("name", "floor"), [("news_pt", 0.89), ("verse_cs", 0.73)])
def test_accuracy_and_calibration(shared, name, floor):
    train, test = split(shared, name)
    model = stylome.Attributor().fit(train["text"], train["author"], train.get_column("work", default=None))
    shares = model.predict_proba(test["text"])
    accuracy = np.mean(model.classes_[shares.argmax(axis=1)] == test["author"].to_numpy())
    assert accuracy >= floor
    assert accuracy - 0.16 < shares.max(axis=1).mean() < accuracy + 0.03


def test_the_disputed_federalist_papers_go_to_madison(shared):
    papers = pl.read_parquet(shared / "corpora" / "federalist.parquet")
    known = papers.filter(pl.col("author").is_in(["Hamilton", "Madison", "Jay"]))
    given = (
        stylome.Attributor()
        .fit(known["text"], known["author"])
        .predict(papers.filter(author="disputed")["text"])
    )
    assert sum(given == "Madison") >= 11
