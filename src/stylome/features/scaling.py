"""From raw counts and measures to vectors whose dot product is a similarity."""

from typing import Any, Protocol

import numpy as np

from stylome.allocation import empty, zeros
from stylome.encoder.model import unit
from stylome.errors import StylomeError
from stylome.jit import kernel
from stylome.saving import State
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)
_FURTHEST = 4.0


class Scaling(Protocol):
    def fit(self, rows: Rows) -> Rows:
        """Learn from a population, and scale it."""

    def scaled(self, rows: Rows) -> Rows:
        """Rows of length 1, or of zeros."""

    def state(self) -> dict[str, Any]:
        """What `fit` learnt, for a model file."""

    def restore(self, state: State, n_features: int | None) -> None:
        """Take that back, for a family with so many features; None if they are n-grams."""


class TfIdf:
    """Logarithmic counts, weighted by idf. A key that the population lacks is the rarest."""

    def __init__(self, power: float = 1.0, binary: bool = False) -> None:
        """`power` is that of the idf; `binary` counts a key once, however often a text has it."""
        self.power, self.binary = power, binary

    @classmethod
    def of(cls, vocabulary: Vocabulary, idf: np.ndarray) -> "TfIdf":
        """With weights from elsewhere: one for each key, and a last for any other."""
        scaling = cls()
        scaling.vocabulary, scaling.idf = vocabulary, idf.astype(np.float32)
        return scaling

    def fit(self, rows: Rows) -> Rows:
        self.vocabulary, columns = Vocabulary.of(rows.keys)
        frequencies = np.append(self.vocabulary.counts, 0)  # Column -1 takes the last.
        self.idf = ((1 + np.log((1 + len(rows)) / (1 + frequencies))) ** self.power).astype(np.float32)
        return self._weighted(rows, columns)

    def scaled(self, rows: Rows) -> Rows:
        columns = self.vocabulary.columns(rows.keys)
        return self._weighted(rows, columns)

    def state(self) -> dict[str, Any]:
        return {"keys": self.vocabulary.keys, "idf": self.idf}

    def restore(self, state: State, n_features: int | None) -> None:
        self.vocabulary = Vocabulary.restored(state, "keys")
        self.idf = state.array("idf", np.float32, len(self.vocabulary) + 1, low=1e-6, high=1e6)

    def _weighted(self, rows: Rows, columns: np.ndarray) -> Rows:
        counts = np.minimum(rows.values, 1) if self.binary else rows.values
        return rows.with_values(_weighted(rows.offsets, columns, counts, self.idf, _SUBLINEAR))


class ZScores:
    """Each measure in deviations from the population's mean. What is NaN counts as the mean."""

    def fit(self, rows: Rows) -> Rows:
        self.mean, deviation = _moments(rows.dense())
        self.deviation = np.where(deviation > 1e-5 * (np.abs(self.mean) + 1e-5), deviation, np.inf)
        return self.scaled(rows)

    def scaled(self, rows: Rows) -> Rows:
        if not len(rows):
            return rows
        if (width := rows.dense().shape[1]) != len(self.mean):  # The kernel would read out of bounds.
            raise StylomeError(
                f"A family gave {width} measures, but was fitted with {len(self.mean)}. Fit again."
            )
        return rows.with_values(_unit_scores(rows.dense(), self.mean, 1 / self.deviation).ravel())

    def state(self) -> dict[str, Any]:
        return {"mean": self.mean, "deviation": self.deviation}

    def restore(self, state: State, n_features: int | None) -> None:
        self.mean = state.array("mean", np.float64, n_features)
        self.deviation = state.array("deviation", np.float64, len(self.mean), low=1e-12, high=np.inf)


class Centred:
    """Directions, less the population's mean direction. What is NaN counts as 0."""

    def fit(self, rows: Rows) -> Rows:
        # As if two more rows were zeros, so that a population of a few keeps something of each.
        self.mean = unit(np.nan_to_num(rows.dense())).sum(axis=0) / (len(rows) + 2)
        return self.scaled(rows)

    def scaled(self, rows: Rows) -> Rows:
        if not len(rows):
            return rows
        return rows.with_values(unit(unit(np.nan_to_num(rows.dense())) - self.mean).ravel())

    def state(self) -> dict[str, Any]:
        return {"mean": self.mean}

    def restore(self, state: State, n_features: int | None) -> None:
        self.mean = state.array("mean", np.float32, n_features, low=-1, high=1)


class Commonest:
    """Z-scores of the most widespread keys, as in cosine Delta, on the square roots of their frequencies.

    A key of the result is a place in `vocabulary`.
    """

    def __init__(self, count: int) -> None:
        self.count, self.z_scores = count, ZScores()

    def fit(self, rows: Rows) -> Rows:
        seen = Vocabulary.of(rows.keys)[0]
        ranks = seen.keys - (seen.counts.astype(np.int64) << 32)
        self.vocabulary = Vocabulary.of(np.sort(ranks)[: self.count].astype(np.uint32))[0]
        return self.z_scores.fit(self._frequencies(rows))

    def scaled(self, rows: Rows) -> Rows:
        return self.z_scores.scaled(self._frequencies(rows))

    def state(self) -> dict[str, Any]:
        return {"keys": self.vocabulary.keys, **self.z_scores.state()}

    def restore(self, state: State, n_features: int | None) -> None:
        self.vocabulary = Vocabulary.restored(state, "keys")
        self.z_scores.restore(state, max(1, len(self.vocabulary)))

    def _frequencies(self, rows: Rows) -> Rows:
        matrix = np.zeros((len(rows), max(1, len(self.vocabulary))), np.float32)
        _spread_roots(rows.offsets, self.vocabulary.columns(rows.keys), rows.values, matrix)
        return Rows.from_dense(matrix)


@kernel
def _spread_roots(offsets: np.ndarray, columns: np.ndarray, counts: np.ndarray, matrix: np.ndarray) -> None:
    for row in range(len(matrix)):
        total = counts[offsets[row] : offsets[row + 1]].sum()
        for at in range(offsets[row], offsets[row + 1]):
            if columns[at] >= 0:
                matrix[row, columns[at]] = np.sqrt(counts[at] / total)


@kernel
def _weighted(
    offsets: np.ndarray, columns: np.ndarray, counts: np.ndarray, idf: np.ndarray, sublinear: np.ndarray
) -> np.ndarray:
    values = empty(len(counts), np.float32)
    for row in range(len(offsets) - 1):
        squares = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            count = counts[at]
            value = (sublinear[int(count)] if count < len(sublinear) else 1 + np.log(count)) * idf[
                columns[at]
            ]
            values[at] = value
            squares += value * value
        scale = np.float32(1 / np.sqrt(squares))
        for at in range(offsets[row], offsets[row + 1]):
            values[at] *= scale
    return values


@kernel
def _moments(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    size = matrix.shape[1]
    counts, sums, squares = zeros(size, np.float64), zeros(size, np.float64), zeros(size, np.float64)
    for row in matrix:
        for column in range(len(row)):
            value = np.float64(row[column]) if np.isfinite(row[column]) else 0.0
            counts[column] += np.isfinite(row[column])
            sums[column] += value
            squares[column] += value * value
    for column in range(len(sums)):
        sums[column] /= max(counts[column], 1)
        squares[column] = np.sqrt(max(0, squares[column] / max(counts[column], 1) - sums[column] ** 2))
    return sums, squares


@kernel
def _unit_scores(matrix: np.ndarray, mean: np.ndarray, precision: np.ndarray) -> np.ndarray:
    scores = empty(matrix.shape, np.float32)
    for row in range(len(matrix)):
        squares = 1e-18
        for column in range(len(mean)):
            score = (matrix[row, column] - mean[column]) * precision[column]
            score = min(max(score, -_FURTHEST), _FURTHEST) if np.isfinite(score) else 0.0
            scores[row, column] = score
            squares += score * score
        scale = np.float32(1 / np.sqrt(squares))
        for column in range(len(mean)):
            scores[row, column] *= scale
    return scores
