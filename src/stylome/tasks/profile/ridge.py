"""Ridge regression for every fold at once, in time that grows with the corpus and not with its square."""

import numpy as np
from scipy import sparse

from stylome.learn.splits import grouped_folds
from stylome.tasks.profile.descent import FITS, add_rows, descend, row_products

FOLDS = FITS - 1
_PENALTY, _HIGHEST_PENALTY = 0.25, 2.0
_EPOCHS = 5

Solution = tuple[np.ndarray, float, np.ndarray]


class CrossValidatedRidge:
    """Weighted ridge on labelled documents in grouped folds.

    `weights` are `(n_documents, FOLDS + 1)`: a column for each fold, which lacks it, and a last with all.
    A solution is the features' weights, the constant, and each document's score without its fold.
    """

    def __init__(self, labels: np.ndarray, groups: np.ndarray, folds: np.ndarray | None = None) -> None:
        self.labels, self.groups = labels, groups
        self.folds = grouped_folds(labels, groups, FOLDS) if folds is None else folds
        self.count = int(labels.max()) + 1
        self.included = (self.folds[:, None] != np.arange(FITS)).astype(np.float32)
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

    def reweigh(self, factors: np.ndarray) -> None:
        """Scale each document's weight. One with 0 teaches nothing, but is still scored."""
        self.weights *= factors[:, None]
        self.included *= factors[:, None] > 0

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.weights * values).sum(axis=0) / self.weights.sum(axis=0)

    def sums(self, vectors: sparse.csr_array, factors: np.ndarray) -> np.ndarray:
        """`vectors.T @ factors`, for factors shaped as `weights`."""
        sums = np.zeros((vectors.shape[1], FITS), np.float32)
        add_rows(vectors.indptr, vectors.indices, vectors.data, factors.astype(np.float32, "C"), sums)
        return sums

    def solve(
        self, vectors: sparse.csr_array, target: np.ndarray, prior_variance: np.ndarray, hinge: bool = False
    ) -> Solution:
        """By dual coordinate descent (Hsieh et al., 2008), which needs no more passes for more documents.

        `prior_variance` is each feature's in each fold. With `hinge`, a score beyond its target costs
        nothing, which makes this a linear SVM.
        """
        means = self.sums(vectors, self.weights / self.weights.sum(axis=0))
        table = np.empty((len(means), 2 * FITS), np.float32)
        table[:, :FITS], table[:, FITS:] = prior_variance * means, prior_variance
        matrix = vectors.indptr, vectors.indices, vectors.data
        with_mean, with_self = row_products(*matrix, table)
        table[:, :FITS] = 0
        draw, taught = np.random.default_rng(0), np.flatnonzero(self.weights.any(axis=1))
        order = np.concatenate([draw.permutation(taught) for _ in range(_EPOCHS)])
        centred = target - self.mean(target)
        dual = descend(
            *matrix, table, order, centred, self.weights / np.float32(self.penalty),
            with_mean, with_self, self.mean(with_mean), hinge,
        )  # fmt: skip
        table[:, :FITS] -= dual.sum(axis=0) * table[:, FITS:] * means
        return self._solution(table[:, :FITS], row_products(*matrix, table)[0])

    def solve_dense(self, vectors: np.ndarray, prior_variance: float) -> list[Solution]:
        """For all the targets, by the normal equations. A fold's are the whole's less its own."""
        targets, width = np.hstack(self.targets), vectors.shape[1]
        rows = np.hstack([vectors, targets], dtype=np.float64)
        rows -= np.average(rows, axis=0, weights=self.weights[:, -1])
        means, totals = self.weights.T @ rows / self.weights.sum(axis=0)[:, None], self.weights.sum(axis=0)
        rows *= np.sqrt(self.weights[:, -1:])
        whole, weights = rows.T @ rows, []
        for fold in range(FITS):
            own = rows[self.folds == fold]
            scatter = whole - own.T @ own - totals[fold] * np.outer(means[fold], means[fold])
            scatter[np.diag_indices(width)] += self.penalty / prior_variance
            weights.append(np.linalg.solve(scatter[:width, :width], scatter[:width, width:]))
        return [self._solution(own, vectors @ own) for own in np.array(weights, np.float32).T]

    def _solution(self, weights: np.ndarray, scores: np.ndarray) -> Solution:
        constants = -self.mean(scores)
        held_out = (scores + constants)[np.arange(len(scores)), self.folds]
        return weights[:, -1].copy(), float(constants[-1]), held_out
