"""Kernel ridge regression, whose held-out scores come in closed form."""

import numpy as np
from scipy.linalg import blas, lapack


class Ridge:
    """The factored inverse of `gram + penalty * I`. It overwrites `gram`."""

    def __init__(self, gram: np.ndarray, penalty: float) -> None:
        gram[np.diag_indices(len(gram))] += penalty
        lower, failed = lapack.spotrf(gram.T, lower=True, overwrite_a=True)
        if failed:
            raise ArithmeticError("the penalty is too small for this Gram matrix")
        # root.T @ root is the inverse, so `root` also whitens: see `whitened`.
        self.root: np.ndarray = lapack.strtri(lower, lower=True, overwrite_c=True)[0]

    def whitened(self, products: np.ndarray) -> np.ndarray:
        """From rows of products with the training texts, rows `w` with `w_a @ w_b = k_a @ inverse @ k_b`."""
        return blas.strmm(1, self.root, products.T, lower=True).T

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """`products @ coefficients` scores new texts."""
        return blas.strmm(1, self.root, self.whitened(targets.T).T, lower=True, trans_a=True)

    def held_out(self, targets: np.ndarray, coefficients: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Each text's scores from a fit that lacks its whole group."""
        scores = targets - coefficients / np.einsum("ij,ij->j", self.root, self.root)[:, None]
        order = np.argsort(groups, kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            if len(members) > 1:
                columns = self.root[members[0] :, members]
                scores[members] = targets[members] - np.linalg.solve(
                    columns.T @ columns, coefficients[members]
                )
        return scores
