"""The classic methods.

Accuracy on the test part, each method with its default options unless stated. The paper's experiment gives
each curve's highest point for k from 100 to 2,500, on news_pt: Portuguese newspaper prose, as in the paper.
Agreement with R stylo is the largest difference from its output on twelve Federalist excerpts.
"""

import csv
from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, StandardScaler

import stylome
from benchmarks.harness import Corpora, Figure, speed, timed
from stylome.tasks.classic.distances import distance_matrix
from stylome.tasks.classic.files import TABLE, read_frequencies
from stylome.tasks.classic.frequencies import frequency_table
from stylome.tasks.classic.methods import classic_method

_CORPORA = ("news_en", "news_pt", "verse_cs", "novels_en")
_METHODS = {
    "Burrows's Delta, 100 words": ("burrows", {}),
    "Cosine Delta, 2,000 words": ("cosine", {"words": 2000}),
    "Cosine Delta by author, 2,000 words": ("cosine", {"words": 2000, "by": "author"}),
    **{name: (name, {}) for name in ("svm", "knn", "bayes", "tuned")},
}


def measure(corpora: Corpora) -> Iterator[Figure]:
    yield from _agreement(corpora)
    splits = [corpora.split(name) for name in _CORPORA]
    for title, (name, options) in _METHODS.items():
        accuracies = [
            classic_method(name, **options)
            .fit(train["text"], train["author"], train.get_column("work", default=None))
            .score(test["text"], test["author"])
            for train, test in splits
        ]
        yield Figure(f"{title}: {'; '.join(_CORPORA)}", "; ".join(f"{value:.3f}" for value in accuracies))
    yield _speed(corpora)
    yield from _paper(corpora)


def _agreement(corpora: Corpora) -> Iterator[Figure]:
    folder = corpora.folder.parent / "stylo"
    texts = [path.read_text(encoding="utf-8") for path in sorted((folder / "corpus").iterdir())]
    ours, theirs = (
        frequency_table(given, 5000).percentages for given in (texts, read_frequencies(folder / TABLE))
    )
    yield Figure("Difference from stylo's frequencies", f"{np.abs(ours - theirs).max():.0e}")
    gaps = []
    for name in ("delta", "eder", "argamon", "wurzburg", "minmax"):
        rows = list(csv.reader((folder / f"distances_{name}.csv").read_text().splitlines()))
        gaps.append(distance_matrix(ours[:, :100], name) - np.array([row[1:] for row in rows[1:]], float))
    yield Figure("Difference from stylo's five distances", f"{np.abs(gaps).max():.0e}")


def _speed(corpora: Corpora) -> Figure:
    train, test = corpora.split("news_en")
    texts, authors, asked = train["text"].to_list(), train["author"].to_list(), test["text"].to_list()
    peer = make_pipeline(
        CountVectorizer(token_pattern=r"[^\W\d_]+", max_features=1000),
        Normalizer("l1"),
        FunctionTransformer(lambda counts: counts.toarray()),
        StandardScaler(),
        KNeighborsClassifier(1, metric="manhattan"),
    )
    ours, theirs = (
        timed(lambda model=model: model.fit(texts, authors).predict(asked), 3)[0]
        for model in (stylome.Delta(words=1000), peer)
    )
    return speed("Burrows's Delta on news_en, 1,000 words", ours, "scikit-learn", theirs)


def _paper(corpora: Corpora) -> Iterator[Figure]:
    table = corpora.table("news_pt").sample(fraction=1, shuffle=True, seed=0)
    ids, columns = list(map(str, range(len(table)))), {"split": table["split"].to_list()}
    corpus = stylome.Corpus(ids, table["text"].to_list(), table["author"].to_list(), columns)
    best: dict[str, list[str]] = {}
    for curve in stylome.compare_methods(corpus, paper=True).curves:
        k = max(curve.by_k, key=curve.by_k.__getitem__)
        best.setdefault(curve.tokens, []).append(f"{curve.method} {curve.by_k[k]:.3f} at {k:,}")
    for tokens, (*memberships, burrows) in best.items():
        yield Figure(f"The paper's experiment, {tokens}", "; ".join(memberships), burrows)
