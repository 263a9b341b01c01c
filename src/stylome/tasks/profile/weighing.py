"""The second layer: the experts' scores, weighed into calibrated log likelihoods."""

import numpy as np

from stylome.learn.logistic import fit_choice, log_sum_exp
from stylome.saving import Stored

_STRENGTH = 10.0
# Experts start with a small equal say, so that one lucky on few documents does not take over.
_FIRST_WEIGHT = 0.1
_SHORT_QUANTILE = 0.05


class Weighing(Stored):
    """`opinions` are documents x labels x experts. Every label counts alike, whatever its size."""

    def __init__(
        self, opinions: np.ndarray, words: np.ndarray, labels: np.ndarray, worth: np.ndarray
    ) -> None:
        documents, count, experts = opinions.shape
        totals = np.bincount(labels, worth)
        importance = worth * (np.sqrt(totals.min() * totals.mean()) / totals)[labels]
        spreads = opinions.std(axis=(0, 1)) + 1e-6
        constants = np.broadcast_to(np.eye(count, dtype=np.float32), (documents, count, count))
        is_expert = np.arange(experts + count) < experts
        fitted = fit_choice(
            np.concatenate([opinions / spreads, constants], axis=2, dtype=np.float32),
            labels,
            _FIRST_WEIGHT * is_expert,
            np.where(is_expert, _STRENGTH, 0.1),
            importance,
            non_negative=is_expert,
        )
        self.weights, self.constants = fitted[:experts] / spreads, fitted[experts:]
        self.short, self.usual, self.long = np.quantile(
            np.maximum(words, 1), [_SHORT_QUANTILE, 0.5, 0.95]
        ).tolist()
        sums = opinions @ self.weights + self.constants
        by_length = np.stack([sums, sums * self._length(words)], axis=2)
        self.sharpness = fit_choice(by_length, labels, np.array([1.0, 0]), _STRENGTH, importance, True)

    def log_shares(self, opinions: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Log probabilities, if the labels were equally likely beforehand."""
        sums = (opinions @ self.weights + self.constants) * self.trust(words)
        return sums - log_sum_exp(sums)[:, None]

    def trust(self, words: np.ndarray) -> np.ndarray:
        """A column. It is learnt within the lengths of the training texts, and falls to 0 below them."""
        learnt = np.maximum(self.sharpness[0] + self.sharpness[1] * self._length(words), 0.05)
        return learnt * np.minimum(words / self.short, 1)[:, None]

    def _length(self, words: np.ndarray) -> np.ndarray:
        return np.log(words.clip(self.short, self.long) / self.usual)[:, None]
