"""Base learners: each scores every label from one view, or from all the named measures."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, cast

import numpy as np
from scipy import sparse

from stylome.engine.representation import Vectorizer, Vectors
from stylome.features.choice import FeatureChoice
from stylome.features.embedding import Embedding
from stylome.features.family import Family, View
from stylome.features.views.characters import Characters
from stylome.features.views.shapes import Shapes
from stylome.features.views.words import Words
from stylome.saving import State
from stylome.tasks.profile.ridge import CrossValidatedRidge
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

_SIZES: dict[Any, list[tuple[int, int]]] = {
    Characters: [(4, 4), (7, 7)],
    Words: [(1, 1), (1, 2)],
    Shapes: [(5, 6)],
}
_MOST_FEATURES = 1 << 18
_SMOOTHING = 3
_MEASURES_VARIANCE = 0.25


class BaseLearner(ABC):
    title: str

    @abstractmethod
    def fit(self, analysis: Analysis, ridge: CrossValidatedRidge) -> np.ndarray:
        """Learn, and give each document's scores as if its fold had been absent."""

    @abstractmethod
    def vectors(self, analysis: Analysis) -> Any:
        pass

    def scores(self, analysis: Analysis) -> np.ndarray:
        return _for_each_label(self.vectors(analysis) @ self.weights + self.constants)

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights, "constants": self.constants}

    def _keep(self, solutions: Iterable[tuple[np.ndarray, float, np.ndarray]]) -> np.ndarray:
        weights, constants, held_out = zip(*solutions, strict=True)
        self.weights: np.ndarray = np.column_stack(weights)
        self.constants: np.ndarray = np.array(constants)
        return _for_each_label(np.column_stack(held_out))


def learners_for(families: list[Family]) -> list[BaseLearner]:
    views: list[View] = []
    for family in families:
        if isinstance(family, View):
            kind: Any = type(family)
            views += [kind(*size) for size in _SIZES.get(kind, [])] or [family]
    embeddings: list[list[Family]] = [[family] for family in families if isinstance(family, Embedding)]
    measures = [family for family in families if not isinstance(family, View | Embedding)]
    return [*map(NGrams, views), *(Measurements(Vectorizer(own)) for own in [measures, *embeddings])]


def restored_learner(state: State, choice: FeatureChoice, labels: int) -> BaseLearner:
    learner: NGrams | Measurements
    if state.has("view"):
        view = choice.restored_family(state.part("view"))
        state.require(isinstance(view, View), "view")
        learner = NGrams(cast(View, view))
        learner.vocabulary = Vocabulary.restored(state, "keys")
        features = len(learner.vocabulary)
    else:
        learner = Measurements(Vectorizer.restored(state.part("space"), choice))
        widths = [family.n_features() for family in learner.vectorizer.families]
        state.require(None not in widths, "space")
        features = sum(filter(None, widths))
    targets = 1 if labels == 2 else labels
    learner.weights = state.array("weights", float, features, targets)
    learner.constants = state.array("constants", float, targets)
    return learner


class NGrams(BaseLearner):
    """Ridge on a view's n-grams, with a prior variance of idf times the label's naive Bayes log ratio."""

    def __init__(self, view: View) -> None:
        self.view, self.title = view, view.title

    def fit(self, analysis: Analysis, ridge: CrossValidatedRidge) -> np.ndarray:
        rows = self.view.fit(analysis).count(analysis)
        seen, columns = Vocabulary.of(rows.keys)
        kept = np.flatnonzero(seen.counts > 1)
        kept = np.sort(kept[np.argsort(-seen.counts[kept], kind="stable")[:_MOST_FEATURES]])
        self.vocabulary = Vocabulary.of(seen.keys[kept])[0]
        places = np.full(len(seen), -1, np.int32)
        places[kept] = np.arange(len(kept))
        vectors = self._matrix(rows, places[columns])
        del rows, seen, columns

        idf = _idf(vectors, ridge)
        energy = np.bincount(vectors.indices, vectors.data**2, len(kept)).astype(np.float32) / len(analysis)
        totals = ridge.sums(vectors, ridge.weights)
        # What a feature's mean would be if a few documents of the rarest label had it once.
        floor = _SMOOTHING * vectors.data.sum() / max(1, vectors.nnz) / int(np.bincount(ridge.labels).min())

        def solve(target: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
            inside, outside = ridge.weights * target, ridge.weights * (1 - target)
            own = ridge.sums(vectors, inside)
            others = np.maximum(totals - own, 0) / outside.sum(axis=0)
            prior_variance = idf * np.abs(np.log((own / inside.sum(axis=0) + floor) / (others + floor)))
            return ridge.solve(vectors, target, prior_variance / (energy @ prior_variance + 1e-12))

        return self._keep(map(solve, ridge.targets))

    def vectors(self, analysis: Analysis) -> sparse.csr_array:
        rows = self.view.count(analysis)
        return self._matrix(rows, self.vocabulary.columns(rows.keys))

    def state(self) -> dict[str, Any]:
        return super().state() | {"view": self.view.state(), "keys": self.vocabulary.keys}

    def _matrix(self, rows: Rows, columns: np.ndarray) -> sparse.csr_array:
        """Logarithmic counts, of length 1 before the unknown n-grams are dropped."""
        values, known = 1 + np.log(rows.values), columns >= 0
        lengths = np.sqrt(ragged.row_sums(values**2, rows.offsets)).astype(np.float32)
        sizes = ragged.row_sums(known, rows.offsets)
        offsets = ragged.offsets_of(sizes).astype(np.int32 if len(values) < 1 << 31 else np.int64)
        entries = values[known] / np.repeat(lengths, sizes), columns[known], offsets
        return sparse.csr_array(entries, shape=(len(rows), len(self.vocabulary)))


class Measurements(BaseLearner):
    """Ridge on the z-scores of every named measure, or on an embedding."""

    def __init__(self, vectorizer: Vectorizer) -> None:
        self.vectorizer, [first, *others] = vectorizer, vectorizer.families
        self.title = "Lengths, marks and other measures" if others else first.title

    def fit(self, analysis: Analysis, ridge: CrossValidatedRidge) -> np.ndarray:
        vectors = _side_by_side(self.vectorizer.fit(analysis))
        return self._keep(ridge.solve_dense(vectors, _MEASURES_VARIANCE / vectors.shape[1]))

    def vectors(self, analysis: Analysis) -> np.ndarray:
        return _side_by_side(self.vectorizer.vectors(analysis))

    def state(self) -> dict[str, Any]:
        return super().state() | {"view": None, "space": self.vectorizer.state()}


def _side_by_side(vectors: Vectors) -> np.ndarray:
    parts = [rows.dense() for rows in vectors.values()]
    return np.hstack([part * part.shape[1] ** 0.5 for part in parts])


def _idf(vectors: sparse.csr_array, ridge: CrossValidatedRidge) -> np.ndarray:
    """`(n_features, FOLDS + 1)`, counting groups. What one group alone has is its subject, and gets 0."""
    documents = len(ridge.groups)
    entries = (
        np.ones(documents, np.float32),
        (ridge.groups.astype(np.int32), np.arange(documents, dtype=np.int32)),
    )
    members = sparse.csr_array(entries)
    held = vectors if members.shape[0] == documents else members @ vectors
    included = ridge.included if held is vectors else np.sign(members @ ridge.included)
    frequencies = (
        sparse.csr_array((np.ones_like(held.data), held.indices, held.indptr), held.shape).T @ included
    )
    return (1 + np.log((1 + included.sum(axis=0)) / (1 + frequencies))) * (frequencies > 1)


def _for_each_label(scores: np.ndarray) -> np.ndarray:
    return (
        np.hstack([-scores, scores]) if scores.shape[1] == 1 else scores - scores.mean(axis=1, keepdims=True)
    )
