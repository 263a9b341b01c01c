"""Each feature's range, consistency and rarity for an author, against everyone else."""

from dataclasses import dataclass

import numpy as np

from stylome.features.tally import ratio


@dataclass
class Ranges:
    """An entry for each feature; NaN without a value. Four in five samples lie between `low` and `high`."""

    count: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    low: np.ndarray
    median: np.ndarray
    high: np.ndarray

    @staticmethod
    def of(matrix: np.ndarray) -> "Ranges":
        count, total, squares = _sums(matrix)
        ordered, columns = np.sort(matrix, axis=0), np.arange(matrix.shape[1])  # NaN sorts last.
        places = np.maximum(count - 1, 0) * np.array([[0.1], [0.5], [0.9]])
        below, above = (ordered[step(places).astype(int), columns] for step in (np.floor, np.ceil))
        low, median, high = below + (above - below) * (places % 1)
        return Ranges(
            count, ratio(total, count), np.sqrt(_variance(count, total, squares)), low, median, high
        )


@dataclass
class Contrast:
    """`others` is their mean. `uncommon` is 0 where the author's samples mix with theirs, 1 where none do.

    `effect` is the difference in deviations, and `surety` the same as a normal z-score.
    """

    others: np.ndarray
    uncommon: np.ndarray
    effect: np.ndarray
    surety: np.ndarray


class Population:
    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix, self.ranges = matrix, Ranges.of(matrix)
        self.ordered = np.sort(matrix.T, axis=1)
        self.sums, self.root_sums = _sums(matrix), _sums(_roots(matrix))
        # How many samples lie below each, a tie counting half.
        self.ranks = np.full(matrix.shape[::-1], np.nan)
        for ranks, ordered, values in zip(self.ranks, self.ordered, matrix.T, strict=True):
            ranks[:] = (ordered.searchsorted(values) + ordered.searchsorted(values, "right") - 1) / 2
            ranks[np.isnan(values)] = np.nan

    def consistency(self, own: Ranges) -> np.ndarray:
        """1 less the deviation as a share of the feature's size, for the author or else for the corpus."""
        size = np.maximum(np.abs(own.mean), np.abs(self.ranges.mean))
        return (1 - own.deviation / np.where(size > 0, size, 1)).clip(0)

    def contrast(self, rows: slice) -> Contrast:
        own, roots = _sums(self.matrix[rows]), _sums(_roots(self.matrix[rows]))
        rest, other_roots = self.sums - own, self.root_sums - roots
        n, m = own[0], rest[0]
        wins = np.nansum(self.ranks[:, rows], axis=1) - n * (n - 1) / 2
        gap = ratio(roots[1], n) - ratio(other_roots[1], m)
        spread, other_spread = _variance(*roots), _variance(*other_roots)
        # A feature that never varies on either side would have an endless effect.
        floor = (gap / 8) ** 2 + 1e-9
        freedom = n + m - 2
        pooled = ratio((n - 1) * spread + (m - 1) * np.nan_to_num(other_spread), freedom) + floor
        t_squared = gap**2 / pooled * ratio(n * m, n + m)
        return Contrast(
            others=ratio(rest[1], m).round(9),
            uncommon=np.abs(2 * ratio(wins, n * m) - 1),
            effect=gap / np.sqrt((spread + other_spread) / 2 + floor),
            surety=np.sqrt((freedom - 0.5).clip(0) * np.log1p(ratio(t_squared, freedom))),
        )


def _roots(matrix: np.ndarray) -> np.ndarray:
    """On this scale a rate varies about as much where it is low as where it is high."""
    return np.sign(matrix) * np.sqrt(np.abs(matrix))


def _sums(matrix: np.ndarray) -> np.ndarray:
    known = np.nan_to_num(matrix)
    return np.array([np.isfinite(matrix).sum(axis=0), known.sum(axis=0), np.einsum("ij,ij->j", known, known)])


def _variance(count: np.ndarray, total: np.ndarray, squares: np.ndarray) -> np.ndarray:
    return ratio(squares - ratio(total**2, count), count - 1).clip(0)
