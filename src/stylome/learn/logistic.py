"""Softmax and logistic regression by Newton's method: the one fit behind every calibration and fusion."""

from typing import Self

import numpy as np

_STEPS = 40


def log_sum_exp(scores: np.ndarray) -> np.ndarray:
    """Over the last axis."""
    top = scores.max(axis=-1, keepdims=True)
    return (top + np.log(np.exp(scores - top).sum(axis=-1, keepdims=True)))[..., 0]


def softmax(scores: np.ndarray) -> np.ndarray:
    return np.exp(scores - log_sum_exp(scores)[..., None])


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -log_odds))


def fit_choice(
    scores: np.ndarray,
    chosen: np.ndarray,
    prior: np.ndarray,
    strength: float | np.ndarray,
    importance: np.ndarray | None = None,
    non_negative: bool | np.ndarray = False,
    offsets: np.ndarray | None = None,
) -> np.ndarray:
    """Weights that make `softmax(scores @ weights + offsets)` pick the chosen option of each case.

    `scores` is cases x options x inputs. The weights are drawn towards `prior` with `strength`,
    which counts against the summed log loss, so that more cases outvote it.
    """
    cases, _, inputs = scores.shape
    importance = np.ones(cases) if importance is None else importance
    pull, floor = (
        np.broadcast_to(strength, inputs),
        np.where(np.broadcast_to(non_negative, inputs), 0, -np.inf),
    )
    flat, wanted = scores.reshape(-1, inputs), importance @ scores[np.arange(cases), chosen]

    def judge(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = (flat @ weights.astype(flat.dtype)).reshape(cases, -1).astype(np.float64)
        logits += 0 if offsets is None else offsets
        total = log_sum_exp(logits)
        loss = importance @ (total - logits[np.arange(cases), chosen]) + pull @ (weights - prior) ** 2 / 2
        return loss, np.exp(logits - total[:, None]).astype(flat.dtype)

    weights = np.maximum(prior.astype(np.float64), floor)
    loss, shares = judge(weights)
    for _ in range(_STEPS):
        expected = (shares[:, None, :] @ scores)[:, 0]
        gradient = importance @ expected - wanted + pull * (weights - prior)
        spread = (scores - expected[:, None]) * np.sqrt(shares * importance[:, None].astype(flat.dtype))[
            ..., None
        ]
        curvature = spread.reshape(-1, inputs).T @ spread.reshape(-1, inputs) + np.diag(pull + 1e-9)
        free = (weights > floor) | (gradient < 0)
        step = np.zeros(inputs)
        step[free] = np.linalg.solve(curvature[np.ix_(free, free)], gradient[free])
        for size in 0.5 ** np.arange(16):
            trial = np.maximum(weights - size * step, floor)
            trial_loss, trial_shares = judge(trial)
            if trial_loss < loss:
                break
        else:
            break
        gain, weights, loss, shares = loss - trial_loss, trial, trial_loss, trial_shares
        if gain < 1e-6 * (1 + loss):
            break
    return weights


class Logistic:
    """Log-odds as a weighted sum of scores, plus a constant."""

    def __init__(self, weights: np.ndarray | list[float], constant: float = 0.0) -> None:
        """Built-in coefficients, or those that `fit` starts from and is drawn back to."""
        self.weights, self.constant = np.asarray(weights, np.float64), constant

    def fit(
        self,
        scores: np.ndarray,
        truth: np.ndarray,
        strength: float | np.ndarray = 1.0,
        balanced: bool = True,
        non_negative: bool | np.ndarray = False,
        has_constant: bool = True,
    ) -> Self:
        """`balanced` gives both outcomes equal weight, which makes the log-odds a log likelihood ratio."""
        truth = np.asarray(truth, bool)
        options = np.zeros((len(truth), 2, len(self.weights) + 1))
        options[:, 1, :-1], options[:, 1, -1] = scores, has_constant
        sizes = np.bincount(truth, minlength=2)
        # No more weight in all than the rarer outcome can bear out.
        importance = (max(1, sizes.min()) / sizes[truth.astype(int)]) if balanced else None
        fitted = fit_choice(
            options,
            truth.astype(int),
            np.append(self.weights, self.constant),
            np.append(np.broadcast_to(strength, len(self.weights)), 0.01),
            importance,
            np.append(np.broadcast_to(non_negative, len(self.weights)), False),
        )
        self.weights, self.constant = fitted[:-1], float(fitted[-1])
        return self

    def log_odds(self, scores: np.ndarray) -> np.ndarray:
        """Natural logarithms."""
        return scores @ self.weights + self.constant
