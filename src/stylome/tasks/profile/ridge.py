"""Ridge regression for every fold at once, in time that grows with the corpus and not with its square."""

from typing import Any

import numpy as np

from stylome.learn.splits import grouped_folds

FOLDS = 7
_PENALTY, _HIGHEST_PENALTY = 0.25, 2.0
_STEPS, _TOLERANCE = 30, 2e-3


class CrossValidatedRidge:
    """Weighted ridge, by conjugate gradients, on labelled documents in grouped folds.

    `weights` are `(n_documents, FOLDS + 1)`: a column for each fold, which lacks it, and a last with all.
    """

    def __init__(self, labels: np.ndarray, groups: np.ndarray) -> None:
        self.labels, self.groups, self.folds = labels, groups, grouped_folds(labels, groups, FOLDS)
        self.count = int(labels.max()) + 1
        self.included = (self.folds[:, None] != np.arange(FOLDS + 1)).astype(np.float32)
        sizes, group_sizes = np.bincount(labels), np.bincount(groups)[groups]
        self.weights = self.included * np.sqrt(sizes.mean() / sizes, dtype=np.float32)[labels, None]
        # A group's documents resemble each other, so together they count for less than their number.
        self.sample_weights = group_sizes**-0.5
        self.penalty = min(_PENALTY * float(group_sizes.mean()) ** 0.5, _HIGHEST_PENALTY)

    @property
    def targets(self) -> list[np.ndarray]:
        """A column of 0 and 1 for each label. Of two labels, the second says all."""
        wanted = range(self.count == 2, self.count)
        return [(self.labels == label).astype(np.float32)[:, None] for label in wanted]

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.weights * values).sum(axis=0) / self.weights.sum(axis=0)

    def solve(
        self, vectors: Any, target: np.ndarray, prior_variance: np.ndarray
    ) -> tuple[np.ndarray, float, np.ndarray]:
        """The features' weights, the constant, and each document's score from the fit without its fold.

        `vectors` is dense or sparse. `prior_variance` is each feature's prior variance in each fold.
        """
        roots = np.sqrt(self.weights)
        fractions = self.weights / self.weights.sum(axis=0)

        def feature_weights(dual: np.ndarray) -> np.ndarray:
            return prior_variance * (vectors.T @ (roots * dual - fractions * (roots * dual).sum(axis=0)))

        # Conjugate gradients on the dual problem, with the vectors centred on the way.
        residual = roots * (target - self.mean(target))
        dual, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
        enough = _TOLERANCE * size
        for _ in range(_STEPS):
            scores = vectors @ feature_weights(direction)
            image = roots * (scores - self.mean(scores)) + self.penalty * direction
            step = size / ((direction * image).sum(axis=0) + 1e-20)
            dual, residual = dual + step * direction, residual - step * image
            before, size = size, (residual**2).sum(axis=0)
            if (size <= enough).all():
                break
            direction = residual + size / (before + 1e-20) * direction
        weights = feature_weights(dual)
        scores = vectors @ weights
        constants = -self.mean(scores)
        return weights[:, -1], float(constants[-1]), (scores + constants)[np.arange(len(scores)), self.folds]
