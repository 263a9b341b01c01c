"""Attribution's speed.

`fit` and `predict` on news_en, each side in a fresh process, after its imports and a small warm-up.
"""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Corpora, Figure, in_fresh_process, speed, timed


def new_model(ours: bool) -> Any:
    """Imported here, so that neither side's memory counts the other's libraries."""
    if ours:
        import stylome

        return stylome.Attributor()
    from benchmarks import peers

    return peers.svm()


def fit_and_predict(corpora: Corpora, ours: bool) -> float:
    train, test = corpora.split("news_en")
    texts, authors, asked = train["text"].to_list(), train["author"].to_list(), test["text"].to_list()
    new_model(ours).fit(texts[:200], authors[:200]).predict(asked[:300])
    return timed(lambda: new_model(ours).fit(texts, authors).predict(asked))[0]


def measure(corpora: Corpora) -> Iterator[Figure]:
    (ours, our_peak), (theirs, their_peak) = (
        in_fresh_process(fit_and_predict, corpora, side) for side in (True, False)
    )
    yield speed("`fit` and `predict`", ours, "SVM", theirs)
    yield Figure("Peak memory", f"{our_peak:,.0f} MB", f"SVM {their_peak:,.0f} MB")
