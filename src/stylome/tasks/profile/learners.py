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
from stylome.tasks.profile.counts import commonest, for_each_label, unit_entries
from stylome.tasks.profile.ridge import CrossValidatedRidge, Solution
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
        return for_each_label(self.vectors(analysis) @ self.weights + self.constants)

    def state(self) -> dict[str, Any]:
        return {"weights": self.weights, "constants": self.constants}

    def _keep(self, solutions: Iterable[Solution]) -> np.ndarray:
        weights, constants, held_out = zip(*solutions, strict=True)
        self.weights: np.ndarray = np.column_stack(weights)
        self.constants: np.ndarray = np.array(constants)
        return for_each_label(np.column_stack(held_out))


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
    """Ridge on a view's n-grams."""

    def __init__(self, view: View) -> None:
        self.view, self.title = view, view.title

    def fit(self, analysis: Analysis, ridge: CrossValidatedRidge) -> np.ndarray:
        rows = self.view.fit(analysis).count(analysis)
        self.vocabulary, columns = commonest(rows, _MOST_FEATURES, 2)
        vectors = unit_vectors(rows, columns, len(self.vocabulary))
        del rows, columns
        return self._keep(weighted_solutions(vectors, ridge))

    def vectors(self, analysis: Analysis) -> sparse.csr_array:
        rows = self.view.count(analysis)
        return unit_vectors(rows, self.vocabulary.columns(rows.keys), len(self.vocabulary))

    def state(self) -> dict[str, Any]:
        return super().state() | {"view": self.view.state(), "keys": self.vocabulary.keys}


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


def unit_vectors(rows: Rows, columns: np.ndarray, width: int) -> sparse.csr_array:
    values, kept, offsets = unit_entries(rows.offsets, rows.values, columns)
    return sparse.csr_array((values, kept, offsets.astype(np.int32)), shape=(len(rows), width))


def weighted_solutions(
    vectors: sparse.csr_array, ridge: CrossValidatedRidge, hinge: bool = False
) -> list[Solution]:
    """For each target, with a feature's prior variance its idf times its naive Bayes log ratio."""
    idf, totals = _idf(vectors, ridge), ridge.sums(vectors, ridge.weights)
    energy = np.bincount(vectors.indices, vectors.data**2, len(idf)).astype(np.float32) / vectors.shape[0]
    # What a feature's mean would be if a few documents of the rarest label had it once.
    floor = _SMOOTHING * vectors.data.sum() / max(1, vectors.nnz) / int(np.bincount(ridge.labels).min())

    def solve(target: np.ndarray) -> Solution:
        inside, outside = ridge.weights * target, ridge.weights * (1 - target)
        own = ridge.sums(vectors, inside)
        others = np.maximum(totals - own, 0) / outside.sum(axis=0)
        prior_variance = idf * np.abs(np.log((own / inside.sum(axis=0) + floor) / (others + floor)))
        return ridge.solve(vectors, target, prior_variance / (energy @ prior_variance + 1e-12), hinge)

    return list(map(solve, ridge.targets))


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
    holders = sparse.csr_array((np.ones_like(held.data), held.indices, held.indptr), held.shape)
    frequencies = ridge.sums(holders, included)
    return (1 + np.log((1 + included.sum(axis=0)) / (1 + frequencies))) * (frequencies > 1)
