"""How right a set of answers was, and how right its probabilities were."""

from dataclasses import dataclass

import numpy as np

_Z = 1.959964  # 95% of a normal distribution lies within this many deviations.


@dataclass(frozen=True)
class Share:
    """A proportion with its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} (95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class Bin:
    """`count` answers that claimed `confidence` on average, of which the share `accuracy` was right."""

    confidence: float
    accuracy: float
    count: int


def accuracy(right: np.ndarray, groups: np.ndarray | None = None, weights: np.ndarray | None = None) -> Share:
    """The share of true values, with Wilson's interval.

    Answers in one of the numbered `groups` tend to be right or wrong together, which widens the interval.
    """
    value = float(np.average(right, weights=weights))
    weights = np.full(len(right), 1 / len(right)) if weights is None else weights / weights.sum()
    size = 1 / float(weights @ weights)
    if groups is not None:
        variance = float((np.bincount(groups, weights * (right - value)) ** 2).sum())
        # Where the groups all fare alike, nothing shows that their members count for more than one.
        independent = 1 / float((np.bincount(groups, weights) ** 2).sum())
        size = min(size, max(independent, value * (1 - value) / variance if variance > 1e-20 else 0))
    centre = value + _Z**2 / (2 * size)
    reach = _Z * (value * (1 - value) / size + _Z**2 / (4 * size**2)) ** 0.5
    low, high = ((centre + side * reach) / (1 + _Z**2 / size) for side in (-1, 1))
    return Share(value, min(value, max(0.0, low)), max(value, min(1.0, high)))


def balanced_accuracy(truth: np.ndarray, predicted: np.ndarray, groups: np.ndarray | None = None) -> Share:
    """The mean, over the true labels, of the share of each that was recognised."""
    _, labels, sizes = np.unique(truth, return_inverse=True, return_counts=True)
    return accuracy(np.asarray(truth) == predicted, groups, 1 / sizes[labels])


def macro_f1(truth: np.ndarray, predicted: np.ndarray, among: np.ndarray | None = None) -> float:
    """The mean F1 of every label that is true or predicted somewhere, or of such labels `among` these."""
    names, numbers = np.unique(np.concatenate([truth, predicted]), return_inverse=True)
    true, said = np.split(numbers, 2)
    scores = 2 * np.bincount(true[true == said], minlength=len(names)) / np.bincount(numbers)
    return float((scores if among is None else scores[np.isin(names, among)]).mean())


def true_ranks(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """How many columns beat the true one in each row; top-k is `ranks < k`. Ties go as in `argmax`."""
    own = scores[np.arange(len(truth)), truth][:, None]
    return ((scores > own) | ((scores == own) & (np.arange(scores.shape[1]) < truth[:, None]))).sum(axis=1)


def accuracy_among(ranks: np.ndarray, columns: int | np.ndarray, candidates: int) -> float:
    """The expected accuracy against `candidates - 1` rivals drawn at random from the `columns` scored."""
    chance = np.ones(len(ranks))
    for drawn in range(1, candidates):
        chance *= np.maximum(columns - ranks - drawn, 0) / np.maximum(columns - drawn, 1)
    return float(chance.mean())


def confusions(truth: np.ndarray, predicted: np.ndarray) -> list[tuple[int, int, int]]:
    """(true, predicted, count) for every pair of numbered labels that occurs, the commonest first."""
    pairs, counts = np.unique(np.column_stack([truth, predicted]), axis=0, return_counts=True)
    return list(map(tuple, np.column_stack([pairs, counts])[np.argsort(-counts, kind="stable")].tolist()))


def calibration_bins(
    confidence: np.ndarray, right: np.ndarray, bins: int = 10, weights: np.ndarray | None = None
) -> list[Bin]:
    """The answers sorted into equally wide bins of confidence, less the empty ones."""
    weights = np.ones(len(right)) if weights is None else weights
    places = _places(confidence, bins)
    total, claimed, met = (np.bincount(places, weights * values) for values in (1, confidence, right))
    return [
        Bin(float(claimed[at] / total[at]), float(met[at] / total[at]), int(np.sum(places == at)))
        for at in np.unique(places)
    ]


def calibration_error(
    confidence: np.ndarray, right: np.ndarray, bins: int = 10, weights: np.ndarray | None = None
) -> float:
    """The mean gap between how sure answers were and how often they were right."""
    weights = np.ones(len(right)) if weights is None else weights
    gaps = np.bincount(_places(confidence, bins), weights * (confidence - right))
    return float(np.abs(gaps).sum() / weights.sum())


def _places(confidence: np.ndarray, bins: int) -> np.ndarray:
    return np.minimum((confidence * bins).astype(int), bins - 1)
