"""How alike texts are, family by family, judged against a population."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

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


class Background(Stored):
    """One family's vectors for a population. A smaller `penalty` whitens harder."""

    def __init__(self, rows: Rows, penalty: float = PENALTY) -> None:
        self.index, self.penalty = Index(rows), penalty

    @cached_property
    def _ridge(self) -> Ridge:
        return Ridge(self.index.gram(), self.penalty)

    def place(self, rows: Rows) -> "Placed":
        """Texts from outside the population, ready to compare."""
        products = self.index.products(rows)
        return Placed(rows, products, self._ridge.whitened(products))

    def within(self) -> "Within":
        return Within(self)


@dataclass(eq=False, repr=False)
class Placed:
    """Vectors, their similarity to each text of the population, and the part that it explains."""

    rows: Rows
    peers: np.ndarray
    explained: np.ndarray

    @cached_property
    def unexplained(self) -> np.ndarray:
        """Each text's length after whitening."""
        return np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", self.explained, self.explained), _TINY))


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
        return (_deviations(self.plain, self.left.peers) + _deviations(self.plain.T, self.right.peers).T) / 2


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
    size = len(similarities)
    if size < 2:
        return np.zeros_like(similarities)
    deviations = _deviations(similarities, similarities[~np.eye(size, dtype=bool)].reshape(size, size - 1))
    return (deviations + deviations.T) / 2


def _deviations(similarities: np.ndarray, peers: np.ndarray) -> np.ndarray:
    spread = peers.std(axis=1, keepdims=True)
    return (similarities - peers.mean(axis=1, keepdims=True)) / np.where(spread > _TINY, spread, np.inf)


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
