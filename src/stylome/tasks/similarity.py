"""How alike texts are, family by family, judged against a population."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.linalg import blas

from stylome import parallel
from stylome.features.family import Family
from stylome.features.index import Index
from stylome.features.space import Space
from stylome.learn.ridge import Ridge
from stylome.saving import Stored
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

PENALTY = 1.0
_TINY = 1e-6
_BLOCK = 512


class Background(Stored):
    """One family's vectors for a population. A smaller `penalty` whitens harder."""

    def __init__(self, rows: Rows, penalty: float = PENALTY) -> None:
        self.index, self.penalty = Index(rows), penalty

    @cached_property
    def _whitening(self) -> "Whitening":
        ridge = Ridge(self.index.gram(), self.penalty)
        size = len(self.index)
        own = np.einsum("ij,ij->j", ridge.root, ridge.root)
        return Whitening(self, ridge, np.ones(size, bool), np.zeros((size, 0), np.float32), own)

    def without(self, rows: np.ndarray) -> "Whitening":
        """The population less some of its texts, with no new fit."""
        whole = self._whitening
        if not len(rows):
            return whole
        kept = whole.kept.copy()
        kept[rows] = False
        lost = np.linalg.qr(whole.ridge.root[:, rows])[0]
        own = whole.own - (whole.unwhitened(lost.T) ** 2).sum(axis=0)
        return Whitening(self, whole.ridge, kept, lost, own)

    def place(self, rows: Rows) -> "Placed":
        """Texts from outside the population, ready to compare."""
        return self._whitening.place(rows)

    def within(self) -> "Within":
        return Within(self)


@dataclass(eq=False, repr=False)
class Whitening:
    """By the `kept` texts. `lost` spans what the others would add, and `own` is the inverse's diagonal."""

    background: Background
    ridge: Ridge
    kept: np.ndarray
    lost: np.ndarray
    own: np.ndarray

    def place(self, rows: Rows) -> "Placed":
        products = self.background.index.products(rows)
        explained = self._times_root(products, transposed=False)
        return Placed(rows, products[:, self.kept], explained - explained @ self.lost @ self.lost.T, self)

    def unwhitened(self, explained: np.ndarray) -> np.ndarray:
        """The share of each text of the population in what it explains."""
        return self._times_root(explained, transposed=True)

    def _times_root(self, rows: np.ndarray, transposed: bool) -> np.ndarray:
        if len(rows) == 1:  # For one row, a matrix product would spend its time copying the root.
            return blas.strmv(self.ridge.root, rows[0], lower=True, trans=transposed)[None]
        return blas.strmm(1, self.ridge.root, rows.T, lower=True, trans_a=transposed).T


@dataclass(eq=False, repr=False)
class Placed:
    """Vectors, their similarity to each text of the population, and the part that it explains."""

    rows: Rows
    peers: np.ndarray
    explained: np.ndarray
    whitening: Whitening

    @cached_property
    def unexplained(self) -> np.ndarray:
        """Each text's length after whitening."""
        return np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", self.explained, self.explained), _TINY))

    @cached_property
    def whitened_peers(self) -> np.ndarray:
        """The whitened cosine with each text of the population, as if that text were outside it."""
        whitening = self.whitening
        own = whitening.own[whitening.kept]
        products = whitening.unwhitened(self.explained)[:, whitening.kept] / own
        theirs = np.maximum(1 / own - whitening.background.penalty, _TINY)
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
    """Matrices with a row for each text of `left` and a column for each of `right`, made when asked for."""

    def __init__(self, left: Placed, right: Placed) -> None:
        self.left, self.right = left, right

    @cached_property
    def plain(self) -> np.ndarray:
        """The cosine."""
        return Index(self.right.rows).products(self.left.rows)

    @cached_property
    def whitened(self) -> np.ndarray:
        """The cosine once whatever varies much in the population counts for little."""
        products = self.plain - self.left.explained @ self.right.explained.T
        return products / np.outer(self.left.unexplained, self.right.unexplained)

    @cached_property
    def standardised(self) -> np.ndarray:
        """The cosine in deviations from each text's cosines with the population, averaged over both."""
        return _from_both_sides(self.plain, self.left.usual, self.right.usual)

    @cached_property
    def whitened_margin(self) -> np.ndarray:
        """The whitened cosine in deviations above each text's nearest in the population."""
        return _from_both_sides(self.whitened, self.left.whitened_nearest, self.right.whitened_nearest)

    @cached_property
    def company(self) -> np.ndarray:
        """How far two texts resemble the same part of the population, as texts on one subject do."""
        return _unit(self.left.whitened_peers) @ _unit(self.right.whitened_peers).T


class Within:
    """The same matrices for the population itself. Each pair is left out of its own whitening."""

    def __init__(self, background: Background) -> None:
        self._background = background

    @cached_property
    def plain(self) -> np.ndarray:
        return self._background.index.gram()

    @cached_property
    def whitened(self) -> np.ndarray:
        # What the others leave unexplained of a pair is the inverse of its 2 x 2 block of this inverse.
        penalty = self._background.penalty
        root = Ridge(self.plain.copy(), penalty).root
        inverse = root.T @ root
        own = inverse.diagonal().copy()
        rest = np.maximum(own - penalty * (np.outer(own, own) - inverse**2), _TINY)
        cosines = -inverse / np.sqrt(rest * rest.T)
        np.fill_diagonal(cosines, 1)
        return cosines

    @cached_property
    def standardised(self) -> np.ndarray:
        return standardised(self.plain)


def standardised(similarities: np.ndarray) -> np.ndarray:
    """Any symmetric matrix in deviations from each text's similarity to the others, from both sides."""
    size, result = len(similarities), np.zeros_like(similarities)
    if size < 2:
        return result
    # In blocks, since the matrix may fill much of the memory.
    blocks = [slice(first, first + _BLOCK) for first in range(0, size, _BLOCK)]
    mean, scale = np.empty((2, size), similarities.dtype)
    for block in blocks:
        part = similarities[block]
        others = part[~np.eye(len(part), size, block.start, dtype=bool)].reshape(len(part), size - 1)
        mean[block], scale[block] = _mean_and_scale(others)
    shift = mean * scale
    for block in blocks:
        result[block] = (similarities[block] * (scale[block, None] + scale) - shift[block, None] - shift) / 2
    return result


def _mean_and_scale(peers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spread = peers.std(axis=1)
    return peers.mean(axis=1), 1 / np.where(spread > _TINY, spread, np.inf)


def _unit(peers: np.ndarray) -> np.ndarray:
    mean, scale = _mean_and_scale(peers)
    return (peers - mean[:, None]) * scale[:, None] / np.sqrt(peers.shape[1])


def _from_both_sides(
    similarities: np.ndarray, left: tuple[np.ndarray, np.ndarray], right: tuple[np.ndarray, np.ndarray]
) -> np.ndarray:
    return ((similarities - left[0][:, None]) * left[1][:, None] + (similarities - right[0]) * right[1]) / 2


class Similarity(Stored):
    """Feature families fitted to a population. Every result is keyed by the family's name."""

    def __init__(self, families: Sequence[Family], penalty: float = PENALTY) -> None:
        self.space, self.penalty = Space(families), penalty

    def fit(self, population: Analysis) -> Self:
        vectors = self.space.fit(population)
        backgrounds = parallel.each(lambda rows: Background(rows, self.penalty), vectors.values())
        self.backgrounds = dict(zip(vectors, backgrounds, strict=True))
        return self

    def place(self, texts: Analysis) -> dict[str, Placed]:
        return {name: self.backgrounds[name].place(rows) for name, rows in self.space.vectors(texts).items()}

    def between(self, left: Analysis, right: Analysis) -> dict[str, Between]:
        """For two sets of texts from outside the population."""
        lefts = self.place(left)
        rights = lefts if right is left else self.place(right)
        return {name: Between(lefts[name], rights[name]) for name in lefts}

    def within(self) -> dict[str, Within]:
        """For the population's own texts. Pop each family as you use it, to free its matrices."""
        return {name: background.within() for name, background in self.backgrounds.items()}
