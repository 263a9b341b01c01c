"""Named scores to one: non-negative weights, built in and then adapted to the user's own texts.

Weights are learnt from contests `(n_contests, n_options, n_scores)`, in which the first option is right.
"""

from collections.abc import Mapping, Sequence
from functools import reduce

import numpy as np

from stylome.engine.calibration import entry
from stylome.features.family import Family, View
from stylome.learn.logistic import fit_choice

_USUAL_INVERSE_TEMPERATURE = 3.0


def score_name(family: Family, kind: str) -> tuple[str, str]:
    """A score's name, and the name whose weight it takes if the built-in ones do not know its family."""
    return f"{family.name} {kind}", f"{'any view' if isinstance(family, View) else 'any measures'} {kind}"


def anchor_shares(anchors: Mapping[str, Sequence[float]], conditions: Mapping[str, float]) -> np.ndarray:
    """How much each point of a grid stands for these conditions, by linear interpolation. They sum to 1."""
    axes = ([np.interp(conditions[name], at, row) for row in np.eye(len(at))] for name, at in anchors.items())
    return reduce(np.multiply.outer, axes, np.ones(())).ravel()


def built_in_weights(table: str, names: Sequence[tuple[str, str]], **conditions: float) -> np.ndarray:
    """For scores named by `score_name`, summing to 1. They follow the texts' length and the encoder's fit."""
    found = entry(table)
    shares, weights = anchor_shares(found["anchors"], conditions), found["weights"]
    nothing = np.zeros(len(shares))
    return _normalised(
        np.array([weights.get(name, weights.get(kind, nothing)) for name, kind in names]) @ shares
    )


def adapted_weights(contests: np.ndarray, prior: np.ndarray, pull: float) -> np.ndarray:
    """Weights that win these contests, held near `prior` by `pull`, which counts against summed log loss."""
    first, usual = np.zeros(len(contests), np.int64), np.full(1, _USUAL_INVERSE_TEMPERATURE)
    [scale] = fit_choice((contests @ prior)[..., None], first, usual, 1.0).clip(0.5)
    learnt = fit_choice(contests, first, prior * scale, pull, non_negative=True)
    return _normalised(learnt) if learnt.any() else prior


def contests_of(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray, rivals: int = 16) -> np.ndarray:
    """From `(n_texts, n_classes, n_scores)`: the true class and its nearest rivals, which alone matter."""
    fused = scores @ weights.astype(np.float32)
    fused[np.arange(len(labels)), labels] = np.inf
    return np.take_along_axis(scores, np.argsort(-fused, axis=1)[:, :rivals, None], axis=1)


def _normalised(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))
