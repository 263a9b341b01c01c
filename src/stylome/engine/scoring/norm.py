"""Score normalisation by length. Long samples are more alike than short ones, whoever wrote them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial.legendre import legvander2d

from stylome.engine.calibration import LENGTHS, Inputs, log_words
from stylome.engine.scoring.pairs import PairScores

_DEGREES, _PENALTY = [2, 2], 0.002


@dataclass(eq=False, repr=False)
class Scored:
    """Pairs' scores, and their other inputs to a calibration."""

    scores: PairScores
    inputs: dict[str, np.ndarray]


class LengthNorm:
    """The mean of each score for different writers, as a polynomial in the two sides' log lengths."""

    def __init__(self, scored: Scored, different: np.ndarray) -> None:
        lengths = _lengths(scored.inputs)[:, different]
        self._ranges = np.column_stack([lengths.min(axis=1), lengths.max(axis=1) + 1e-6])
        terms = self._terms(scored.inputs)[different]
        penalties = np.diag(_PENALTY * len(terms) * (np.arange(terms.shape[1]) > 0))
        values = np.column_stack([scored.inputs["outside"], *scored.scores.values.values()])[different]
        self._weights = np.linalg.solve(terms.T @ terms + penalties, terms.T @ values)

    def centred(self, scored: Scored) -> Scored:
        """The scores less those means. The input `background` is `outside`, centred likewise."""
        outside, *means = (self._terms(scored.inputs) @ self._weights).T
        values = {
            name: own - mean for (name, own), mean in zip(scored.scores.values.items(), means, strict=True)
        }
        inputs = scored.inputs | {"background": scored.inputs["outside"] - outside}
        return Scored(replace(scored.scores, values=values), inputs)

    def _terms(self, inputs: Inputs) -> np.ndarray:
        known, questioned = (
            np.interp(own, span, [-1, 1]) for own, span in zip(_lengths(inputs), self._ranges, strict=True)
        )
        return legvander2d(known, questioned, _DEGREES)


def _lengths(inputs: Inputs) -> np.ndarray:
    return log_words(np.array([inputs[side] for side in LENGTHS]))
