"""Changes of writer.

On changes_short, a detector is fitted on each level's training documents and scored by macro F1 over all test
boundaries; "unseen" leaves out boundaries next to a paragraph that is also in training. The baseline cuts
the cosine of neighbouring paragraphs' TF-IDF at the threshold that is best in training.

Untrained, each document has 8 passages of 150-300 words, each from another test column of news_pt, by one,
two or three authors of one topic who write in turn. The calibrations were fitted without news.
There the baseline's threshold is set on these very documents, to report a change in 10% of those by one.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

import stylome
from benchmarks.harness import Corpora, Figure
from benchmarks.problems import unseen

LEVELS = ("easy", "medium", "hard")
PASSAGES, EACH = 8, 300


def measure(corpora: Corpora) -> Iterator[Figure]:
    for level in LEVELS:
        yield from _fitted(*(part.filter(level=level) for part in corpora.split("changes_short")), level)
    with unseen("news_pt"):
        yield from _untrained(corpora.split("news_pt")[1])


def _fitted(train: pl.DataFrame, test: pl.DataFrame, level: str) -> Iterator[Figure]:
    known, documents = train["paragraphs"].to_list(), test["paragraphs"].to_list()
    labels, truth = (np.concatenate(part["changes"].to_list()) for part in (train, test))
    ours = np.concatenate(stylome.ChangeDetector().fit(known, train["changes"].to_list()).predict(documents))
    cosines = _cosines(known + documents)
    learnt, rest = np.concatenate(cosines[: len(known)]), np.concatenate(cosines[len(known) :])
    cuts = np.quantile(learnt, np.linspace(0.3, 0.97, 30))
    theirs = rest < max(cuts, key=lambda cut: f1_score(labels, learnt < cut, average="macro"))
    seen = {paragraph for document in known for paragraph in document}
    is_new = np.array([seen.isdisjoint(pair) for document in documents for pair in pairwise(document)])
    for name, kept in ((level, slice(None)), (f"{level}, unseen", is_new)):
        own, peer = (f1_score(truth[kept], found[kept], average="macro") for found in (ours, theirs))
        yield Figure(f"changes_short after fit, {name}", f"{own:.3f}", f"cosine {peer:.3f}")


def _cosines(documents: list[list[str]]) -> list[np.ndarray]:
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 3), sublinear_tf=True, lowercase=False)
    rows = vectorizer.fit_transform([paragraph for document in documents for paragraph in document])
    cosines = np.append(rows[:-1].multiply(rows[1:]).sum(axis=1).A1, 0)
    return [own[:-1] for own in np.split(cosines, np.cumsum([len(one) for one in documents])[:-1])]


def _untrained(columns: pl.DataFrame) -> Iterator[Figure]:
    documents, truth = _assembled(columns)
    ours, cosines = np.array(stylome.ChangeDetector().predict(documents)), np.array(_cosines(documents))
    several = truth.any(axis=1)
    theirs = cosines < np.quantile(cosines[~several].min(axis=1), 0.1)
    own, peer = (found[~several].any(axis=1).mean() for found in (ours, theirs))
    yield Figure("Untrained: one-author documents with a change", f"{own:.1%}", f"cosine {peer:.1%}")
    own, peer = (f1_score(truth[several].ravel(), found[several].ravel()) for found in (ours, theirs))
    yield Figure("Untrained: boundary F1, two and three authors", f"{own:.3f}", f"cosine {peer:.3f}")


def _assembled(columns: pl.DataFrame) -> tuple[list[list[str]], np.ndarray]:
    draw, topics = np.random.default_rng(0), {}
    for (topic, _), own in columns.sort("id").partition_by("topic", "author", as_dict=True).items():
        if len(ample := [words for text in own["text"] if len(words := text.split(" ")) >= 150]) >= PASSAGES:
            topics.setdefault(topic, []).append(ample)
    pools = [authors for authors in topics.values() if len(authors) >= 3]
    documents, truth = [], np.zeros((2 * EACH, PASSAGES - 1), int)
    for changes, count in zip(truth, [1, 2, 1, 3] * (EACH // 2), strict=True):
        pool = pools[draw.integers(len(pools))]
        changes[draw.choice(PASSAGES - 1, count - 1, replace=False)] = 1
        turns = zip(draw.permutation(len(pool)), np.bincount(np.append(0, changes.cumsum())), strict=False)
        chosen = [
            pool[author][column]
            for author, size in turns
            for column in draw.permutation(len(pool[author]))[:size]
        ]
        documents.append([" ".join(words[: draw.integers(150, 301)]) for words in chosen])
    return documents, truth
