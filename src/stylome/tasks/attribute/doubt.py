"""How sure to be: from a text's scores, set against the known texts' held-out ones, to probabilities."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from stylome.learn.logistic import log_sum_exp, softmax
from stylome.learn.network import Network
from stylome.saving import Stored
from stylome.tasks.attribute.panel import Opinions

# How many samples' worth of trust the corpus's mean gets against an author's own.
_POOLED_SAMPLES = 5
_NEVER_ZERO = 1e-30
_FIELD = 2000  # Scores further down cannot move the best one's probability.
_LOG_SHARPNESS = -0.2  # The middle of the search, which reaches 3 to either side.
# No calibration here rests on enough cases to bear out longer odds.
LONGEST_LOG_ODDS = np.log(1000)


@cache
def built_in() -> dict[str, Any]:
    """The coefficients that scripts/fit_attribution.py writes."""
    return json.loads(files(__package__).joinpath("coefficients.json").read_text(encoding="utf-8"))


class Doubt(Stored):
    """Two networks: whether a text is by someone else and, if not, whether its best match is right."""

    def __init__(self, coefficients: dict[str, Any]) -> None:
        self.other, self.right = Network.of(coefficients["other"]), Network.of(coefficients["right"])

    def calibrated(self, signals: np.ndarray, fused: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each author's probability, the log likelihood ratio for someone else, and the sharpness used."""
        sharpness = sharpness_for(fused, self.right.log_odds(signals).clip(max=LONGEST_LOG_ODDS))
        return softmax(fused * sharpness[:, None]) + _NEVER_ZERO, self.other.log_odds(signals), sharpness


def sharpness_for(fused: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """For each row, the factor at which a softmax gives the best score these log-odds."""
    ordered = np.sort(fused, axis=1)[:, -_FIELD:]
    behind = ordered[:, :-1] - ordered[:, -1:]
    logarithm = np.full(len(fused), _LOG_SHARPNESS)
    for step in 1.5 * 0.5 ** np.arange(16):
        logarithm += step * np.sign(log_odds + log_sum_exp(behind * np.exp(logarithm)[:, None]))
    return np.exp(logarithm)


class Record(Stored):
    """How the known samples fared when held out: the yardstick for a questioned text."""

    def __init__(
        self, held_out: Opinions, fused: np.ndarray, labels: np.ndarray, tested: np.ndarray, style_only: bool
    ) -> None:
        own = np.eye(fused.shape[1], dtype=bool)[labels]
        sizes = own.sum(axis=0)
        measures = np.concatenate([fused[None], held_out.closeness])
        mine = measures[:, own]
        self.rivals = (measures * ~own).sum(axis=1) / (~own).sum(axis=0)
        gaps = mine - self.rivals[:, labels]
        self.gap = gaps.mean(axis=1)
        self.gaps = (gaps @ own + _POOLED_SAMPLES * self.gap[:, None]) / (sizes + _POOLED_SAMPLES)
        self.noise = (
            np.sqrt((((measures - self.rivals[:, None]) ** 2) * ~own).sum(axis=(1, 2)) / (~own).sum()) + 1e-6
        )
        self.spread = np.hypot(gaps.std(axis=1), self.noise / 2)
        best_rival = np.where(own, -np.inf, fused).max(axis=1)
        self.corpus = np.array(
            [
                best_rival.mean(),
                np.mean(mine[0] > best_rival),
                tested.mean(),
                style_only,
                np.log(len(sizes)),
                1 / len(sizes),
                np.log(len(labels)),
            ]
        )
        self.sample_words = float(np.median(held_out.words)) + 1
        self.author_words = np.log1p(held_out.words @ own)
        self.tested = tested

    def strangeness(self, opinions: Opinions) -> np.ndarray:
        """2 x texts: in deviations, how much further from all authors a text is than the samples are."""
        return (self.rivals[1:, None] - opinions.closeness).mean(axis=2) / self.noise[1:, None]

    def signals(self, opinions: Opinions, fused: np.ndarray, best: np.ndarray | None = None) -> np.ndarray:
        """A row for each text: what the built-in network judges its best match by."""
        rows, best = np.arange(len(fused)), fused.argmax(axis=1) if best is None else best
        measures = np.concatenate([fused[None], opinions.closeness]) - self.rivals[:, None]
        mine = measures[:, rows, best]
        rest = (measures.sum(axis=2) - mine) / (fused.shape[1] - 1)
        noise, spread, usual = self.noise[:, None], self.spread[:, None], self.gaps[:, best]
        experts = opinions.scores[rows, best, :-1]
        columns = [
            *np.arcsinh((mine - rest) / noise),
            *np.arcsinh((mine - usual) / spread),
            *np.arcsinh((mine - rest - usual) / spread),
            *np.arcsinh(usual / noise),
            *np.arcsinh(self.strangeness(opinions)),
            *leading(fused),
            opinions.scores[rows, best, -1] - opinions.scores[..., -1].min(axis=1) - np.log(fused.shape[1]),
            np.median(experts, axis=1),
            np.log1p(opinions.words),
            np.log((opinions.words + 1) / self.sample_words).clip(max=0.3),
            self.author_words[best],
            self.author_words[best] - self.author_words.mean(),
            self.tested[best],
            *np.tile(np.concatenate([self.corpus, np.log(self.spread / self.noise)])[:, None], len(fused)),
        ]
        return np.stack(columns, axis=1)


def leading(fused: np.ndarray) -> list[np.ndarray]:
    """The best score, and its lead over the second and over the whole field."""
    ordered = np.sort(fused, axis=1)
    best = ordered[:, -1]
    return [
        best,
        np.arcsinh(2 * (best - ordered[:, -2])),
        np.arcsinh(best - log_sum_exp(2 * ordered[:, :-1]) / 2),
    ]
