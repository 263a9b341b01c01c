"""The five Deltas, between rows of word percentages."""

from typing import Any

import numpy as np

from stylome import parallel
from stylome.errors import StylomeError
from stylome.jit import kernel
from stylome.saving import State

DISTANCES = ("burrows", "eder", "argamon", "cosine", "minmax")
STYLO_NAMES = {"delta": "burrows", "wurzburg": "cosine", "würzburg": "cosine"}
_TILE = 256


def distance_name(name: str) -> str:
    """Our name for a distance, given that or stylo's."""
    found = STYLO_NAMES.get(lowered := str(name).lower(), lowered)
    if found not in DISTANCES:
        raise StylomeError(f"There is no distance {name!r}. Use one of: {', '.join(DISTANCES)}.")
    return found


class Metric:
    """A distance, with each word's mean and deviation in a population. A constant word adds nothing."""

    def __init__(self, distance: str, mean: np.ndarray, deviation: np.ndarray) -> None:
        self.distance, self.mean = distance_name(distance), mean
        self.scale = 1 / np.where(deviation > 1e-6 * mean, deviation, np.inf)

    @classmethod
    def of(cls, distance: str, population: np.ndarray) -> "Metric":
        return cls(distance, population.mean(axis=0), population.std(axis=0, ddof=int(len(population) > 1)))

    def state(self) -> dict[str, Any]:
        return {"distance": self.distance, "mean": self.mean, "scale": self.scale}

    @classmethod
    def restored(cls, state: State, words: int) -> "Metric":
        metric = cls(state.get("distance", str), state.array("mean", float, words), np.ones(words))
        metric.scale = state.array("scale", float, words, low=0)
        return metric

    def z_scores(self, percentages: np.ndarray) -> np.ndarray:
        return (percentages - self.mean) * self.scale

    def between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Each of `rows` against each of `others`."""
        words = len(self.mean)
        if self.distance in ("cosine", "argamon"):
            rows, others = self.z_scores(rows), self.z_scores(others)
            products, own, their = rows @ others.T, (rows**2).sum(axis=1)[:, None], (others**2).sum(axis=1)
            if self.distance == "cosine":
                return np.maximum(1 - products / np.sqrt(np.maximum(own * their, 1e-300)), 0)
            return np.sqrt(np.maximum(own + their - 2 * products, 0)) / words
        if self.distance != "minmax":
            weights = self.scale / words * (np.arange(words + 1, 1, -1) if self.distance == "eder" else 1)
            rows, others = rows * weights, others * weights
        # |a - b| = a + b - 2 min(a, b), and a word that a text lacks adds nothing to the minima.
        minima, totals = _minima(rows, others), rows.sum(axis=1)[:, None] + others.sum(axis=1)
        if self.distance == "minmax":
            return np.maximum(1 - minima / np.maximum(totals - minima, 1e-300), 0)
        return np.maximum(totals - 2 * minima, 0)


def distance_matrix(percentages: np.ndarray, distance: str = "burrows") -> np.ndarray:
    """Every text of a frequency table against every other, as stylo gives it.

    Args:
        percentages: `(n_texts, n_words)`, the most frequent word first.
        distance: "burrows", "eder", "argamon", "cosine" or "minmax".

    Returns:
        A symmetric matrix `(n_texts, n_texts)`.

    Example:
        >>> distance_matrix(frequency_table(texts).percentages, "cosine")
    """
    upper = np.triu(Metric.of(distance, percentages).between(percentages, percentages), 1)
    return upper + upper.T


def _minima(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    sums, rows = np.empty((len(rows), len(others))), np.ascontiguousarray(rows)

    def fill(first: int) -> None:
        tile = slice(first, first + _TILE)
        sums[:, tile] = _summed_minima(rows, np.ascontiguousarray(others[tile].T))

    parallel.each(fill, range(0, len(others), _TILE))
    return sums


@kernel
def _summed_minima(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(rows), columns.shape[1]))
    for row in range(len(rows)):
        own = sums[row]
        for word in range(len(columns)):
            value, theirs = rows[row, word], columns[word]
            if value > 0:
                for other in range(len(own)):
                    own[other] += value if value < theirs[other] else theirs[other]
    return sums
