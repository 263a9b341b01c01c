"""How alike rows of one family's features are, and which features bring two texts together or apart."""

import numpy as np

from stylome.features.family import Measures
from stylome.features.tally import PER_THOUSAND, Tally, blended, ratio
from stylome.tasks.describe.matrix import Feature
from stylome.tasks.describe.ranges import Ranges
from stylome.text.analysis import Analysis

_ENOUGH_USES = 5
_APART, _UNUSUAL = 2.0, 1.0


def as_fractions(family: Measures, features: list[Feature], rows: np.ndarray) -> np.ndarray:
    """Frequencies from 0 to 1, with neighbouring sizes blended. Rows 0 and 1 are the two texts.

    A family with no frequencies gives each measure as a share of the larger of the two texts' values.
    """
    wholes = np.array(
        [1000 * (one.unit == PER_THOUSAND) + 100 * one.unit.startswith("%") for one in features]
    )
    if not wholes.any():
        return ratio(rows, np.abs(rows[:2]).max(axis=0))
    return blended(rows, getattr(family, "neighbours", ()))[:, wholes > 0] / wholes[wholes > 0]


def similarities(one: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """1 less the mean absolute difference, over the features that both sides have."""
    gaps = np.abs(rows - one)
    return 1 - ratio(np.nansum(gaps, axis=1), np.isfinite(gaps).sum(axis=1))


def overlap(pair: np.ndarray) -> float:
    return float(ratio(np.nansum(pair.min(axis=0)), np.nansum(pair.max(axis=0))))


def closer_than(rows: np.ndarray) -> float:
    """The share of the rows after the first two that each of those is less like than its partner."""
    pair = similarities(rows[0], rows[1:2])
    others = np.concatenate([similarities(text, rows[2:]) for text in rows[:2]])
    others = others[np.isfinite(others)]
    return float(ratio((others < pair).sum() + (others == pair).sum() / 2, np.array(len(others))))


def against_reference(pair: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Strengths of agreement, where both stray the same way from the reference, and of difference."""
    roots = np.sqrt(np.abs(np.vstack([pair, reference])))
    # The two texts count towards the deviation, or a feature that the reference lacks would have none.
    a, b = ratio(roots[:2] - Ranges.of(roots[2:]).mean, Ranges.of(roots).deviation.round(6))
    shared = np.minimum(np.abs(a), np.abs(b)) * (a * b > 0)
    apart = np.abs(a - b) / np.sqrt(2)
    return np.where((shared >= _UNUSUAL) & (apart < shared), shared, 0), np.where(apart >= _APART, apart, 0)


def by_counts(family: Measures, texts: Analysis, pair: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same without a reference: rates that are frequent and close, or further apart than chance."""
    agree, differ = np.zeros((2, pair.shape[1]))
    if not isinstance(family, Tally):
        return agree, differ
    counts = family.find(texts).counts(2, pair.shape[1])
    units = np.array([family.unit(key) for key in range(pair.shape[1])])
    for unit in set(units) - {""}:
        own = units == unit
        # How many uses one unit of the rate stands for in each text.
        exposure = (
            texts.words / 1000 if unit == PER_THOUSAND else ratio(counts[:, own].sum(1), pair[:, own].sum(1))
        )
        apart = 2 * np.abs(np.diff(np.sqrt(pair[:, own]), axis=0)[0]) / np.sqrt((1 / exposure).sum())
        enough = counts[:, own].max(axis=0) >= _ENOUGH_USES
        differ[own] = np.where(enough & (apart >= _APART), apart, 0)
        gap = ratio(np.ptp(pair[:, own], axis=0), pair[:, own].mean(axis=0))
        doubt = gap + 1 / np.sqrt(counts[:, own].min(axis=0).clip(1))
        agree[own] = np.where(enough & (apart < _APART / 4), 1 / doubt, 0)
    return agree, differ
