"""Open-set calibration: from a text's class scores to whether its best class is right, and whether any is."""

from dataclasses import dataclass

import numpy as np

from stylome.engine.background import capped
from stylome.engine.calibration import LONGEST_LOG_ODDS, Inputs, built_in
from stylome.engine.coverage import discounted
from stylome.engine.ensemble import BaseScores, StackedEnsemble
from stylome.engine.packing import TrainingSet
from stylome.learn.logistic import log_sum_exp, sigmoid, softmax

_MEASURES = ("score", "ngrams", "common")
# How many samples' worth of trust the corpus's mean gets against an author's own.
_POOLED_SAMPLES = 5
# The log-odds of coverage that earn half the trust, what a lone subject adds to a case's own, and the slope.
_BY_ALL_RIVALS, _BY_NEAREST_RIVALS = (2.5, 5.0, 1.5), (3.5, -1.0, 3.0)
_NEVER_ZERO = 1e-30
_FIELD = 2000  # Scores further down cannot move the best one's probability.
_LOG_INVERSE_TEMPERATURE = -0.2  # The middle of the search, which reaches 3 to either side.


@dataclass(eq=False)
class Probabilities:
    """`classes` `(n_texts, n_classes)` hold if the author is one of them; `known` are the log-odds of that.

    Those take even odds beforehand. `scale` is the inverse temperature that gave `classes`.
    """

    classes: np.ndarray
    known: np.ndarray
    scale: np.ndarray


def calibrated(route: str, fused: np.ndarray, inputs: Inputs) -> Probabilities:
    """By the route's two calibrations, as far as the rivals are like the best class's known texts.

    Rivals of another kind say nothing either way. What is left then is the best class's likelihood ratio
    against the built-in writers, and each rival keeps the chance that it had beforehand.
    """
    log_right, log_known = (
        built_in(f"{route}_{which}").log_odds(inputs).clip(-LONGEST_LOG_ODDS, LONGEST_LOG_ODDS)
        for which in ("best", "known")
    )
    right, known = sigmoid(log_right), sigmoid(discounted(log_known, inputs.get("lone_subject", 0)))
    best = right * known
    if "coverage" in inputs:
        covered, count = trusted(inputs), fused.shape[1]
        ratio = np.exp(capped(inputs["background"], inputs["ceiling"]))
        best = covered * best + (1 - covered) * ratio / (ratio + 2 * count - 1)
        known = covered * known + (1 - covered) * (ratio + count - 1) / (ratio + 2 * count - 1)
    scale = inverse_temperature(fused, np.log(best / (known - best)))
    return Probabilities(softmax(fused * scale[:, None]) + _NEVER_ZERO, np.log(known / (1 - known)), scale)


def trusted(inputs: Inputs) -> np.ndarray:
    """The calibrations' share of an answer. They were fitted with the milder doubts about coverage in.

    A subject of one's own is common: it lowers coverage, but has a discount of its own. Where the rivals are
    the nearest of thousands, though, they flatter coverage, and a lone subject means another kind of text.
    """
    needed, by_subject, slope = _BY_NEAREST_RIVALS if "fingerprint" in inputs else _BY_ALL_RIVALS
    return sigmoid(slope * (inputs["coverage"] + by_subject * inputs["lone_subject"] - needed))


def inverse_temperature(fused: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
    """For each row, the factor at which a softmax gives the best score these log-odds."""
    ordered = np.sort(fused, axis=1)[:, -_FIELD:]
    behind = ordered[:, :-1] - ordered[:, -1:]
    logarithm = np.full(len(fused), _LOG_INVERSE_TEMPERATURE)
    for step in 1.5 * 0.5 ** np.arange(16):
        logarithm += step * np.sign(log_odds + log_sum_exp(behind * np.exp(logarithm)[:, None]))
    return np.exp(logarithm)


class OutOfFold:
    """How the training samples fared when held out: the yardstick for a questioned text.

    Arrays have a row for each of the fused score and the two kinds of closeness.
    """

    def __init__(self, ensemble: StackedEnsemble, training: TrainingSet) -> None:
        held_out, labels = ensemble.held_out, training.labels
        fused, own = ensemble.fused(held_out), training.targets.astype(bool)
        measures = np.concatenate([fused[None], held_out.closeness])
        mine = measures[:, own]
        self._rivals = (measures * ~own).sum(axis=1) / (~own).sum(axis=0)
        gaps = mine - self._rivals[:, labels]
        self._gaps = (gaps @ own + _POOLED_SAMPLES * gaps.mean(axis=1)[:, None]) / (
            own.sum(axis=0) + _POOLED_SAMPLES
        )
        self._noise = (
            np.sqrt((((measures - self._rivals[:, None]) ** 2) * ~own).sum(axis=(1, 2)) / (~own).sum()) + 1e-6
        )
        self._spread = np.hypot(gaps.std(axis=1), self._noise / 2)
        self._words, self._tested = np.log1p(held_out.words @ own), training.tested
        self._sample_words = ensemble.sample_words + 1
        best_rival = np.where(own, -np.inf, fused).max(axis=1)
        self._corpus = {
            "usual_rival": best_rival.mean(),
            "accuracy": np.mean(mine[0] > best_rival),
            "tested_share": training.tested.mean(),
            "classes": np.log(fused.shape[1]),
            "fewness": 1 / fused.shape[1],
            "samples": np.log(len(labels)),
            "crowding": ensemble.conditions["crowding"],
            **_named("spread", np.log(self._spread / self._noise)),
        }

    def strangeness(self, base: BaseScores) -> np.ndarray:
        """`(2, n_texts)`: in deviations, how much further from all classes a text is than the samples are."""
        return (self._rivals[1:, None] - base.closeness).mean(axis=2) / self._noise[1:, None]

    def inputs(self, base: BaseScores, fused: np.ndarray, best: np.ndarray) -> dict[str, np.ndarray]:
        """What the calibrations judge each text's `best` class by."""
        rows = np.arange(len(fused))
        measures = np.concatenate([fused[None], base.closeness]) - self._rivals[:, None]
        mine = measures[:, rows, best]
        rest = (measures.sum(axis=2) - mine) / (fused.shape[1] - 1)
        noise, spread, usual = self._noise[:, None], self._spread[:, None], self._gaps[:, best]
        strangeness, ranking = np.arcsinh(self.strangeness(base)), base.scores[..., -1]
        return {
            **_named("lead", np.arcsinh((mine - rest) / noise)),
            **_named("surplus", np.arcsinh((mine - usual) / spread)),
            **_named("surplus_lead", np.arcsinh((mine - rest - usual) / spread)),
            **_named("usual", np.arcsinh(usual / noise)),
            "strangeness_ngrams": strangeness[0],
            "strangeness_common": strangeness[1],
            **leads(fused),
            "rank": ranking[rows, best] - ranking.min(axis=1) - np.log(fused.shape[1]),
            "median_learner": np.median(base.scores[rows, best, :-1], axis=1),
            "length": np.log1p(base.words),
            "shortness": np.log((base.words + 1) / self._sample_words).clip(max=0.3),
            "known_length": self._words[best],
            "known_excess": self._words[best] - self._words.mean(),
            "tested": self._tested[best],
            **{name: np.full(len(fused), value) for name, value in self._corpus.items()},
        }


def leads(fused: np.ndarray) -> dict[str, np.ndarray]:
    """The best score, and its lead over the second and over the whole field."""
    ordered = np.sort(fused, axis=1)
    best = ordered[:, -1]
    return {
        "best": best,
        "margin": np.arcsinh(2 * (best - ordered[:, -2])),
        "field_margin": np.arcsinh(best - log_sum_exp(2 * ordered[:, :-1]) / 2),
    }


def _named(name: str, rows: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{name}_{measure}": row for measure, row in zip(_MEASURES, rows, strict=True)}
