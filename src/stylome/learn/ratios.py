"""How good a set of likelihood ratios is, and how far from 1 it lets a new one go.

Every ratio here is a base-10 logarithm, and `same` is True where one author wrote both sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

_TIPPETT_POINTS = 81
_BOUND_STEP = 0.01
_FEWEST_NEAR = 20
_EASED = 0.2


def auc(ratios: np.ndarray, same: np.ndarray) -> float:
    """The chance that a same-author problem outscores a different-author one. A tie counts half."""
    different = np.sort(ratios[~same])
    below = np.searchsorted(different, ratios[same]) + np.searchsorted(different, ratios[same], side="right")
    return float(below.mean() / (2 * len(different)))


def cllr(ratios: np.ndarray, same: np.ndarray) -> float:
    """The cost of the ratios in bits: 0 is perfect, and 1 is no information."""
    bits = ratios * np.log2(10)
    return float(np.logaddexp2(0, -bits[same]).mean() + np.logaddexp2(0, bits[~same]).mean()) / 2


def accuracy(ratios: np.ndarray, same: np.ndarray) -> float:
    """At a ratio of 1, with both kinds of problem weighing alike. A ratio of exactly 1 counts half."""
    return float(np.sign(ratios[same]).mean() - np.sign(ratios[~same]).mean()) / 4 + 0.5


def c_at_1(ratios: np.ndarray, same: np.ndarray) -> float:
    """PAN's accuracy, which credits an unanswered problem (a ratio of 1) at the rate of right answers."""
    return float(np.where(same, ratios > 0, ratios < 0).mean() * (1 + (ratios == 0).mean()))


def bounds(ratios: np.ndarray, same: np.ndarray) -> tuple[float, float]:
    """The lowest and highest ratio that these problems support.

    At each threshold within them, deciding by the ratios costs less than ignoring them, even once a
    misleading problem of each kind is added (the empirical lower and upper bound of Vergeer et al., 2016).
    """
    return -_upper_bound(-ratios[~same], -ratios[same]), _upper_bound(ratios[same], ratios[~same])


def bounded(ratios: np.ndarray | float, bounds: Sequence[np.ndarray | float]) -> np.ndarray:
    """Held within the bounds, which the last fifth only approaches, so that ratios keep their order."""
    size, most = np.abs(ratios), np.where(np.asarray(ratios) < 0, -bounds[0], bounds[1])
    room, beyond = _EASED * most, np.maximum(size - (1 - _EASED) * most, 0)
    return np.sign(ratios) * (size - beyond + room * beyond / (room + beyond + 1e-12))


def _upper_bound(right: np.ndarray, wrong: np.ndarray) -> float:
    thresholds = np.arange(0, np.log10(len(wrong) + 1) + _BOUND_STEP, _BOUND_STEP)
    missed = 1 - _at_least(right, thresholds) * len(right) / (len(right) + 1)
    misled = (_at_least(wrong, thresholds) * len(wrong) + 1) / (len(wrong) + 1)
    return float(thresholds[max(0, int(np.argmax(missed + 10**thresholds * misled > 1)) - 1)])


def _at_least(ratios: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(ratios), thresholds) / len(ratios)


@dataclass(frozen=True)
class Tippett:
    """For each `log10_lr`, the share of problems of each kind with that ratio or a higher one."""

    log10_lr: list[float]
    same: list[float]
    different: list[float]


@dataclass(frozen=True)
class Validation:
    """`misleading_same` is the share of same-author problems whose ratio points the other way."""

    same_problems: int
    different_problems: int
    auc: float
    accuracy: float
    c_at_1: float
    cllr: float
    misleading_same: float
    misleading_different: float
    tippett: Tippett

    def misleading_near(self, log10_lr: float) -> tuple[float, int]:
        """Of the ratios on this side of 1 and within a factor of 3 of this one: the share that pointed the
        wrong way, with both kinds of problem equally common, and their number.

        The band widens if they are few.
        """
        side, grid = np.sign(log10_lr), np.array(self.tippett.log10_lr)
        for reach in (0.5, 1, np.inf):
            edges = np.sort(side * np.array([max(abs(log10_lr) - reach, 1e-9), abs(log10_lr) + reach]))
            same, different = (
                np.diff(np.interp(edges[::-1], grid, own))[0]
                for own in (self.tippett.same, self.tippett.different)
            )
            count = round(same * self.same_problems + different * self.different_problems)
            if count >= _FEWEST_NEAR:
                break
        return float((different if side > 0 else same) / (same + different or 1)), count

    @classmethod
    def of(cls, ratios: np.ndarray, same: np.ndarray) -> Self:
        reach = np.floor(np.abs(ratios).max()) + 1
        grid = np.linspace(-reach, reach, _TIPPETT_POINTS).round(4)
        shares = (_at_least(ratios[kind], grid).round(5).tolist() for kind in (same, ~same))
        return cls(
            int(same.sum()),
            int((~same).sum()),
            auc(ratios, same),
            accuracy(ratios, same),
            c_at_1(ratios, same),
            cllr(ratios, same),
            float((ratios[same] < 0).mean()),
            float((ratios[~same] > 0).mean()),
            Tippett(grid.tolist(), *shares),
        )
