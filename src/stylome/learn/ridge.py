"""Kernel ridge regression, whose held-out scores come in closed form."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from scipy.linalg import blas, lapack

from stylome.parallel import threaded_blas


class Ridge:
    """The factored inverse of `gram + penalty * I`. It overwrites `gram`."""

    def __init__(self, gram: np.ndarray, penalty: float) -> None:
        gram[np.diag_indices(len(gram))] += penalty
        with threaded_blas(len(gram) ** 3 / 3):
            lower, failed = lapack.spotrf(gram.T, lower=True, overwrite_a=True)
            if failed:
                raise ArithmeticError("the penalty is too small for this Gram matrix")
            # root.T @ root is the inverse, so `root` also whitens: see `whitened`.
            self.root: np.ndarray = lapack.strtri(lower, lower=True, overwrite_c=True)[0]

    def whitened(self, products: np.ndarray) -> np.ndarray:
        """From rows of products with the training texts, rows `w` with `w_a @ w_b = k_a @ inverse @ k_b`."""
        with threaded_blas(self.root.size * len(products) / 2):
            return blas.strmm(1, self.root, products.T, lower=True).T

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """`products @ coefficients` scores new texts."""
        return blas.strmm(1, self.root, self.whitened(targets.T).T, lower=True, trans_a=True)

    def held_out(self, targets: np.ndarray, coefficients: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Each text's scores from a fit that lacks its whole group."""
        scores = targets - coefficients / np.einsum("ij,ij->j", self.root, self.root)[:, None]
        for members in _larger_groups(groups):
            columns = self.root[members[0] :, members]
            scores[members] = targets[members] - np.linalg.solve(columns.T @ columns, coefficients[members])
        return scores


def _larger_groups(groups: np.ndarray) -> list[np.ndarray]:
    """The members of each group that has several."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    rows = np.flatnonzero(sizes[numbers] > 1)
    rows = rows[np.argsort(groups[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1) if len(rows) else []


def fold_weights(
    vectors: np.ndarray, targets: np.ndarray, folds: list[np.ndarray], penalty: float
) -> Iterator[np.ndarray]:
    """For dense float32 vectors: their columns' weights without each fold's rows, and last with all rows."""
    if len(vectors) < vectors.shape[1]:
        gram = vectors @ vectors.T
        for rows in [*folds, np.zeros(0, int)]:
            kept = np.delete(np.arange(len(vectors)), rows)
            yield vectors[kept].T @ _solved(gram[np.ix_(kept, kept)], targets[kept], penalty)
        return
    parts = [(vectors[rows].T @ vectors[rows], vectors[rows].T @ targets[rows]) for rows in folds]
    moments, sums = (reduce(np.add, side) for side in zip(*parts, strict=True))
    for own_moments, own_sums in [*parts, (0, 0)]:
        yield _solved(moments - own_moments, sums - own_sums, penalty)


def _solved(gram: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    gram[np.diag_indices(len(gram))] += penalty
    return lapack.sposv(gram.T, targets, overwrite_a=True)[1]
