"""From raw counts and measures to vectors whose dot product is a similarity."""

from typing import Protocol

import numpy as np

from stylome.jit import kernel
from stylome.saving import Stored
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_FURTHEST = 4.0


class Scaling(Protocol):
    def fit(self, rows: Rows) -> Rows:
        """Learn from a population, and scale it."""

    def scaled(self, rows: Rows) -> Rows:
        """Rows of length 1, or of zeros."""


class TfIdf(Stored):
    """Logarithmic counts, weighted by rarity. A key that the population lacks is the rarest."""

    def __init__(self, power: float = 1.0) -> None:
        self.power = power

    def fit(self, rows: Rows) -> Rows:
        self.vocabulary, columns = Vocabulary.of(rows.keys)
        holders = np.append(self.vocabulary.counts, 0)  # Column -1 takes the last.
        self.rarity = ((1 + np.log((1 + len(rows)) / (1 + holders))) ** self.power).astype(np.float32)
        return rows.with_values(_weighted(rows.offsets, columns, rows.values, self.rarity, _SUBLINEAR))

    def scaled(self, rows: Rows) -> Rows:
        columns = self.vocabulary.columns(rows.keys)
        return rows.with_values(_weighted(rows.offsets, columns, rows.values, self.rarity, _SUBLINEAR))


class ZScores(Stored):
    """Each measure in deviations from the population's mean. What is NaN counts as the mean."""

    def fit(self, rows: Rows) -> Rows:
        matrix = np.ma.masked_invalid(_matrix(rows))
        self.mean = matrix.mean(axis=0, dtype=np.float64).filled(0)
        deviation = matrix.std(axis=0, dtype=np.float64).filled(0)
        self.deviation = np.where(deviation > 1e-6 * (np.abs(self.mean) + 1e-6), deviation, np.inf)
        return self.scaled(rows)

    def scaled(self, rows: Rows) -> Rows:
        if not len(rows):
            return rows
        scores = np.nan_to_num((_matrix(rows) - self.mean) / self.deviation).clip(-_FURTHEST, _FURTHEST)
        return Rows.from_dense(scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-9))


def _matrix(rows: Rows) -> np.ndarray:
    return rows.values.reshape(len(rows), len(rows.values) // len(rows))


@kernel
def _weighted(
    offsets: np.ndarray, columns: np.ndarray, counts: np.ndarray, rarity: np.ndarray, sublinear: np.ndarray
) -> np.ndarray:
    values = np.empty(len(counts), np.float32)
    for row in range(len(offsets) - 1):
        squares = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            count = counts[at]
            value = (sublinear[int(count)] if count < len(sublinear) else 1 + np.log(count)) * rarity[
                columns[at]
            ]
            values[at] = value
            squares += value * value
        scale = np.float32(1 / np.sqrt(squares))
        for at in range(offsets[row], offsets[row + 1]):
            values[at] *= scale
    return values
