"""Whether other writers' texts are of the same kind as a sample, so that they can show what is usual for it.

Beside essays, any two mails look like one writer. A sample is covered if the writers are about as like it as
they are like each other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylome.engine.background import NGRAMS, Background, Profiles
from stylome.engine.calibration import LONGEST_LOG_ODDS, built_in, shortness
from stylome.engine.word_rates import WordRates
from stylome.features.index import Index
from stylome.learn.logistic import sigmoid
from stylome.text.language import language_of

# The calibration's own: most references and line-ups are chosen to fit.
PRIOR = 0.85
# A few writers may be alike by chance, so this much over their number is added to their spread.
_NEAREST, _LEAST_SPREAD, _CHANCE_SPREAD = 3, 0.04, 0.4
# A rival shows what is usual only with this many words, or with this share of the candidate's.
_ENOUGH_WORDS, _ENOUGH_SHARE = 300, 0.25
# A sample's wording this far from its nearest writers' is half way to a subject of its own.
_LONE_DISTANCE, _LONE_WIDTH = 0.5, 0.08
LONE = 0.5
_MOST_DOUBT = 6.0
# What is left of a log ratio for someone whose subject nobody else has.
_LONE_WORTH = 0.5


@dataclass(eq=False, repr=False)
class Cover:
    """For each sample, the `log_odds` that the writers have its kind of text.

    `lone_subject` runs from 0, where some of them share its subject, to 1, where none comes near.
    """

    log_odds: np.ndarray
    lone_subject: np.ndarray


class Coverage:
    """Of samples by some `writers`. A mask `allowed` `(n_samples, n_writers)` says which of them count."""

    def __init__(self, background: Background, writers: Profiles) -> None:
        self._background, writers = background, background.with_wording(writers)
        self.rates = WordRates(writers.samples, language_of(" ".join(writers.samples.pieces.texts)) or "")
        self._writers, self._indexes = writers, [Index(rows) for rows in writers.ngrams]
        self._among = self._likeness(writers)
        others = ~np.eye(len(writers), dtype=bool)
        self._near = {name: _near(own, others) for name, own in self._among.items()}
        self._to_others = {name: own * others for name, own in self._among.items()}

    def of(self, samples: Profiles, allowed: np.ndarray) -> Cover:
        inputs = self.inputs(samples, allowed)
        log_odds = np.where(allowed.any(axis=1), built_in("coverage").log_odds(inputs), -np.inf)
        distances = -inputs["wording_near"]
        return Cover(
            log_odds.clip(-LONGEST_LOG_ODDS, 2 * LONGEST_LOG_ODDS),
            sigmoid((distances - _LONE_DISTANCE) / _LONE_WIDTH),
        )

    def by_rivals(self, asked: Profiles, best: np.ndarray) -> Cover:
        """Of each text and its `best` writer together, by those of the others who have enough text."""
        known, own = self._of_each.log_odds[best], self.of(asked, self._ample[best]).log_odds
        # A text that is unlike every writer favours none of them, so it cannot undo sound line-ups.
        return Cover((known + np.maximum(own, known - _MOST_DOUBT)) / 2, self._of_each.lone_subject[best])

    @cached_property
    def _ample(self) -> np.ndarray:
        words = self._writers.words
        is_ample = words >= np.minimum(_ENOUGH_WORDS, _ENOUGH_SHARE * words[:, None])
        return is_ample & ~np.eye(len(words), dtype=bool)

    @cached_property
    def _of_each(self) -> Cover:
        return self.of(self._writers, self._ample)

    def inputs(self, samples: Profiles, allowed: np.ndarray) -> dict[str, np.ndarray]:
        writers, counts = self._writers, allowed.sum(axis=1).clip(1)
        samples = samples if samples is writers else self._background.with_wording(samples)
        shares, several = allowed / counts[:, None], counts > 1
        least = _LEAST_SPREAD + _CHANCE_SPREAD / counts
        inputs = {
            "shortness": shortness(samples.words),
            "their_shortness": shares @ shortness(writers.words),
            "fewness": 1 / counts,
            "alone": ~several,
        }
        gain, usual, spread = self.rates.gains(samples.samples, allowed)
        inputs |= {
            "listed": np.full(len(samples), self.rates.listed),
            "rates": gain,
            "rates_gap": several * (usual - gain),
            "rates_deviations": several * np.arcsinh((usual - gain) / (spread + least)),
        }
        for name in ("familiarity", "known_features"):
            inputs[f"{name}_gap"] = np.abs(samples.measures[name] - shares @ writers.measures[name])
        for name, own in (self._among if samples is writers else self._likeness(samples)).items():
            theirs = allowed.astype(np.float32) @ self._to_others[name] / (counts - 1).clip(1)[:, None]
            mean, usual, near = (own * shares).sum(axis=1), (theirs * shares).sum(axis=1), _near(own, allowed)
            spread = np.sqrt(((theirs - usual[:, None]) ** 2 * shares).sum(axis=1))
            inputs |= {
                name: mean,
                f"{name}_near": near,
                f"{name}_near_gap": several * (shares @ self._near[name] - near),
                f"{name}_deviations": several * np.arcsinh((usual - mean) / (spread + least)),
            }
        return inputs

    def _likeness(self, samples: Profiles) -> dict[str, np.ndarray]:
        """`(n_samples, n_writers)`. In a rare language all cosines are near 1, so that only ratios tell."""
        writers = self._writers
        found = {
            name: -np.log(1.01 - getattr(samples, name) @ getattr(writers, name).T)
            for name in ("register", "kind", "style")
        }
        for (name, slight), index, rows in zip(NGRAMS.items(), self._indexes, samples.ngrams, strict=True):
            halves = index.products(rows).reshape(len(samples), 2, len(writers), 2).mean(axis=(1, 3))
            own = samples.measures[f"own_{name}"][:, None] + writers.measures[f"own_{name}"]
            found[name] = np.log(halves + slight) - own / 2
        return found


def at_even_odds(*sides: np.ndarray) -> np.ndarray:
    """From some samples' log-odds, theirs together without the prior: a false "covered" accuses someone."""
    return np.sum(sides, axis=0) - len(sides) * np.log(PRIOR / (1 - PRIOR))


def hedged(log_odds: np.ndarray, outside: np.ndarray, coverage: np.ndarray) -> np.ndarray:
    """A log ratio against a population, once the other writer may come from outside it.

    That has the chance of no `coverage`, and then the ratio is `outside`, against the built-in writers.
    """
    return -np.logaddexp(-np.logaddexp(0, -coverage) - log_odds, -np.logaddexp(0, coverage) - outside)


def discounted(log_odds: np.ndarray, lone_subject: np.ndarray) -> np.ndarray:
    """Anyone else on a suspect's subject matches in part, and the other writers cannot show how far."""
    return np.where(log_odds > 0, log_odds * (1 - (1 - _LONE_WORTH) * lone_subject), log_odds)


def _near(likeness: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Each row's mean over its nearest few."""
    nearest = np.sort(np.where(allowed, likeness, -np.inf), axis=1)[:, -_NEAREST:]
    return np.where(found := np.isfinite(nearest), nearest, 0).sum(axis=1) / found.sum(axis=1).clip(1)
