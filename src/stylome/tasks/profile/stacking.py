"""Stacking: multinomial logistic regression from the base learners' scores to log probabilities."""

from typing import Any, Self

import numpy as np

from stylome.learn.logistic import fit_choice, log_sum_exp
from stylome.saving import State

_STRENGTH = 10.0
# Learners start with a small equal weight, so that one lucky on few documents does not take over.
_FIRST_WEIGHT = 0.1
_SHORT_QUANTILE = 0.05


class Stacker:
    """`base_scores` are `(n_documents, n_labels, n_learners)`. Labels count alike, whatever their size."""

    def fit(
        self, base_scores: np.ndarray, words: np.ndarray, labels: np.ndarray, sample_weights: np.ndarray
    ) -> Self:
        documents, count, learners = base_scores.shape
        totals = np.bincount(labels, sample_weights)
        importance = sample_weights * (np.sqrt(totals.min() * totals.mean()) / totals)[labels]
        spreads = base_scores.std(axis=(0, 1)) + 1e-6
        constants = np.broadcast_to(np.eye(count, dtype=np.float32), (documents, count, count))
        is_learner = np.arange(learners + count) < learners
        fitted = fit_choice(
            np.concatenate([base_scores / spreads, constants], axis=2, dtype=np.float32),
            labels,
            _FIRST_WEIGHT * is_learner,
            np.where(is_learner, _STRENGTH, 0.1),
            importance,
            non_negative=is_learner,
        )
        self.weights, self.constants = fitted[:learners] / spreads, fitted[learners:]
        self.short, self.usual, self.long = np.quantile(
            np.maximum(words, 1), [_SHORT_QUANTILE, 0.5, 0.95]
        ).tolist()
        sums = base_scores @ self.weights + self.constants
        by_length = np.stack([sums, sums * self._length(words)], axis=2)
        self.inverse_temperature = fit_choice(
            by_length, labels, np.array([1.0, 0]), _STRENGTH, importance, True
        )
        return self

    def state(self) -> dict[str, Any]:
        return {
            "weights": self.weights,
            "constants": self.constants,
            "inverse_temperature": self.inverse_temperature,
            "lengths": np.array([self.short, self.usual, self.long]),
        }

    @classmethod
    def restored(cls, state: State, labels: int, learners: int) -> Self:
        stacker = cls()
        stacker.weights = state.array("weights", float, learners, low=0)
        stacker.constants = state.array("constants", float, labels)
        stacker.inverse_temperature = state.array("inverse_temperature", float, 2, low=0)
        stacker.short, stacker.usual, stacker.long = state.array("lengths", float, 3, low=1).tolist()
        return stacker

    def log_probabilities(
        self, base_scores: np.ndarray, words: np.ndarray, trust: np.ndarray | float = 1
    ) -> np.ndarray:
        """Log probabilities, if the labels were equally likely beforehand."""
        sums = (base_scores @ self.weights + self.constants) * self.scale(words, trust)
        return sums - log_sum_exp(sums)[:, None]

    def scale(self, words: np.ndarray, trust: np.ndarray | float) -> np.ndarray:
        """Inverse temperatures `(n_texts, 1)`: learnt within the training lengths, falling to 0 below."""
        learnt = np.maximum(
            self.inverse_temperature[0] + self.inverse_temperature[1] * self._length(words), 0.05
        )
        return learnt * (trust * np.minimum(words / self.short, 1))[:, None]

    def _length(self, words: np.ndarray) -> np.ndarray:
        return np.log(words.clip(self.short, self.long) / self.usual)[:, None]
