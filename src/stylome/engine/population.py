"""Cosines set against a population: standardised, and whitened by its covariance."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy.linalg import blas

from stylome import parallel
from stylome.features.index import Index, paired_products
from stylome.learn.ridge import Ridge
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

_TINY = 1e-6
_FEW_PAIRS, _FEW_ROWS = 16, 4
_ALL = slice(None)


class Population:
    """One family's vectors for a population. A smaller `penalty` whitens harder.

    Whitening is by `(X.T @ X + penalty * I)^-1`, taken through the Gram matrix (the Woodbury identity).
    """

    def __init__(self, rows: Rows, penalty: float = 1.0, vocabulary: Vocabulary | None = None) -> None:
        self.index, self.penalty = Index(rows, vocabulary), penalty

    def place(self, rows: Rows) -> "Placed":
        """Samples from outside the population, ready to compare."""
        return Placed(rows, self.index.products(rows), self)

    @cached_property
    def root(self) -> np.ndarray:
        """Lower triangular `(n, n)`; `root.T @ root` inverts the Gram matrix plus the penalty."""
        return Ridge(self.index.gram(), self.penalty).root

    @cached_property
    def precisions(self) -> np.ndarray:
        """The diagonal of that inverse."""
        return np.einsum("ij,ij->j", self.root, self.root)

    def times_root(self, rows: np.ndarray, transposed: bool = False) -> np.ndarray:
        if 0 < len(rows) <= _FEW_ROWS:  # A matrix product would spend its time copying the root.
            return np.array([blas.strmv(self.root, row, lower=True, trans=transposed) for row in rows])
        return blas.strmm(1, self.root, rows.T, lower=True, trans_a=transposed).T


@dataclass(eq=False, repr=False)
class Placed:
    """Vectors, and as `peers` `(n_rows, n_population)` their cosines with the population's."""

    rows: Rows
    peers: np.ndarray
    population: Population

    @cached_property
    def explained(self) -> np.ndarray:
        """Rows whose dot products are the part of the cosines that the population accounts for."""
        return self.population.times_root(self.peers)

    @cached_property
    def unexplained(self) -> np.ndarray:
        """Each text's length after whitening."""
        return np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", self.explained, self.explained), _TINY))

    @cached_property
    def whitened_peers(self) -> np.ndarray:
        """The whitened cosine with each text of the population, as if that text were outside it."""
        own = self.population.precisions
        products = self.population.times_root(self.explained, transposed=True) / own
        theirs = np.maximum(1 / own - self.population.penalty, _TINY)
        return products / np.sqrt(theirs * (self.unexplained[:, None] ** 2 + products**2 * own))

    @cached_property
    def usual(self) -> tuple[np.ndarray, np.ndarray]:
        return _mean_and_scale(self.peers)

    @cached_property
    def whitened_nearest(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean whitened cosine with the nearest twentieth, and the scale of all."""
        peers = self.whitened_peers
        count = max(peers.shape[1] // 20, min(5, peers.shape[1] // 4), 1)
        return np.partition(peers, -count, axis=1)[:, -count:].mean(axis=1), _mean_and_scale(peers)[1]


class Between:
    """Matrices with a row for each placed text in `left` and a column for each in `right`, made on demand."""

    def __init__(self, placed: Placed, left: slice = _ALL, right: slice = _ALL) -> None:
        self.placed, self.left, self.right = placed, left, right

    @cached_property
    def plain(self) -> np.ndarray:
        """The cosine."""
        rows = self.placed.rows
        left, right = (rows.part(*side.indices(len(rows))[:2]) for side in (self.left, self.right))
        if len(left) * len(right) > _FEW_PAIRS:
            return Index(right).products(left)
        pairs = np.array(list(product(range(len(right)), range(len(left)))), np.int64).reshape(-1, 2)
        # The first side is put in a table, and the right is most often the shorter.
        return paired_products(right, left, pairs).reshape(len(right), len(left)).T

    @cached_property
    def whitened(self) -> np.ndarray:
        """The cosine once whatever varies much in the population counts for little."""
        explained, unexplained = self.placed.explained, self.placed.unexplained
        products = self.plain - explained[self.left] @ explained[self.right].T
        return products / (unexplained[self.left, None] * unexplained[self.right])

    @cached_property
    def standardised(self) -> np.ndarray:
        """The cosine in deviations from each text's cosines with the population, averaged over both."""
        return self._from_both_sides(self.plain, *self.placed.usual)

    @cached_property
    def whitened_margin(self) -> np.ndarray:
        """The whitened cosine in deviations above each text's nearest in the population."""
        return self._from_both_sides(self.whitened, *self.placed.whitened_nearest)

    def _from_both_sides(self, similarities: np.ndarray, means: np.ndarray, scales: np.ndarray) -> np.ndarray:
        left, right = (self.left, None), self.right
        return (
            (similarities - means[left]) * scales[left] + (similarities - means[right]) * scales[right]
        ) / 2


def whitened_within(cosines: np.ndarray, penalty: float) -> np.ndarray:
    """Whitened cosines among a population's own rows, each pair left out of its own whitening."""
    # What the others leave unexplained of a pair is the inverse of its 2 x 2 block of this inverse.
    root = Ridge(cosines.copy(), penalty).root
    inverse = root.T @ root
    own = inverse.diagonal().copy()
    rest = np.maximum(own - penalty * (np.outer(own, own) - inverse**2), _TINY)
    whitened = -inverse / np.sqrt(rest * rest.T)
    np.fill_diagonal(whitened, 1)
    return whitened


def standardised(similarities: np.ndarray, in_place: bool = False) -> np.ndarray:
    """Any symmetric matrix in deviations from each text's similarity to the others, from both sides."""
    if (size := len(similarities)) < 2:
        return np.zeros_like(similarities)
    # In blocks that fit a cache, since the matrix may fill much of the memory.
    step, result = max(1, 2**19 // size), similarities if in_place else np.empty_like(similarities)
    blocks = [slice(first, first + step) for first in range(0, size, step)]

    def usual(block: slice) -> tuple[np.ndarray, np.ndarray]:
        part = similarities[block]
        return _mean_and_scale(part[~np.eye(len(part), size, block.start, dtype=bool)].reshape(-1, size - 1))

    def fill(block: slice) -> None:
        result[block] = (similarities[block] * (scale[block, None] + scale) - shift[block, None] - shift) / 2

    mean, scale = np.hstack(parallel.each(usual, blocks))
    shift = mean * scale
    parallel.each(fill, blocks)
    return result


def _mean_and_scale(peers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mean = peers.sum(axis=1) / peers.shape[1]
    deviations = peers - mean[:, None]
    spread = np.sqrt(np.vecdot(deviations, deviations) / peers.shape[1])
    return mean, 1 / np.where(spread > _TINY, spread, np.inf)
