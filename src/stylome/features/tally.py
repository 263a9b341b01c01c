"""Families that count things in a text, and so can point to each of them."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from stylome.features.family import Measures, Span
from stylome.features.scaling import Scaling, ZScores
from stylome.saving import State
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

PER_THOUSAND = "per 1,000 words"
Neighbours = Sequence[tuple[int, int]]


class Found(NamedTuple):
    """For each thing found: its text, its value (most often a feature's key) and its characters."""

    texts: np.ndarray
    values: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @staticmethod
    def at(
        analysis: Analysis, firsts: np.ndarray, values: np.ndarray, lasts: np.ndarray | None = None
    ) -> "Found":
        """Things that reach from the tokens `firsts` to `lasts`."""
        ends = analysis.ends[firsts if lasts is None else lasts]
        return Found(analysis.owners[firsts], values, analysis.starts[firsts], ends)

    @staticmethod
    def joined(parts: Iterable["Found"]) -> "Found":
        return Found(*map(np.concatenate, zip(*parts, strict=True)))

    def counts(self, texts: int, columns: int) -> np.ndarray:
        cells = self.texts.astype(np.int64) * columns + self.values
        return np.bincount(cells, minlength=texts * columns).reshape(texts, columns)


def keyed(groups: Sequence[np.ndarray], first: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The groups end to end, and for each element its group's number, counting from `first`."""
    return np.concatenate(groups), np.repeat(np.arange(first, first + len(groups)), list(map(len, groups)))


def ratio(parts: np.ndarray, wholes: np.ndarray) -> np.ndarray:
    """NaN where there is no whole to be part of."""
    return parts / np.where(wholes > 0, wholes, np.nan)


def blended(matrix: np.ndarray, neighbours: Neighbours) -> np.ndarray:
    """Each pair of neighbouring columns trades a quarter, so that a near miss counts as close."""
    if not neighbours:
        return matrix
    left, right = np.array(neighbours).T
    flow = (matrix[:, left] - matrix[:, right]) / 4
    result = matrix.copy()
    result[:, left] -= flow
    result[:, right] += flow
    return result


class RootScores:
    """Z-scores of square roots, which keep one use of a rare mark from outweighing all else."""

    def __init__(self, neighbours: Neighbours = ()) -> None:
        self.neighbours, self.scores = list(neighbours), ZScores()

    def fit(self, rows: Rows) -> Rows:
        return self.scores.fit(self._roots(rows))

    def scaled(self, rows: Rows) -> Rows:
        return self.scores.scaled(self._roots(rows))

    def state(self) -> dict[str, Any]:
        return self.scores.state()

    def restore(self, state: State, n_features: int | None) -> None:
        self.scores.restore(state, n_features)

    def _roots(self, rows: Rows) -> Rows:
        if not len(rows.values):
            return rows
        return rows.with_values(np.sqrt(blended(rows.dense(), self.neighbours)).ravel())


class Tally(Measures):
    """Say what `find` finds; each feature is then its rate per 1,000 words."""

    # Pairs of keys that count as close, such as two lengths in a row.
    neighbours: ClassVar[Neighbours] = ()

    @abstractmethod
    def find(self, analysis: Analysis) -> Found:
        """Every occurrence, with its feature's key as its value."""

    def unit(self, key: int) -> str:
        return PER_THOUSAND

    def measure(self, analysis: Analysis) -> np.ndarray:
        counts = self.find(analysis).counts(len(analysis), len(self.names))
        return ratio(1000 * counts, analysis.words[:, None])

    def scaling(self) -> Scaling:
        return RootScores(self.neighbours)

    def places(self, analysis: Analysis, text: int, key: int) -> list[Span]:
        found = self.find(analysis if len(analysis) == 1 else analysis.alone(text))
        own = found.values == key
        return list(zip(found.starts[own].tolist(), found.ends[own].tolist(), strict=True))
