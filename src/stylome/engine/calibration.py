"""From named scores to log-odds, and the one file that holds every built-in calibration.

    log-odds = exp(sum of trust terms) * (sum of evidence terms)

A term is a weight times one standardised input, or times a product of them, such as "cosine*length".
With no trust terms this is logistic regression. Trust can shrink a ratio towards 1, which no sum can.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from stylome.learn.logistic import Logistic, sigmoid
from stylome.learn.ratios import Tippett, Validation

FILE = Path(__file__).with_name("calibrations.json")
CONSTANT = "1"
LENGTHS = ("known_shortness", "questioned_shortness")
# No calibration here rests on enough problems to bear out longer odds.
LONGEST_LOG_ODDS = float(np.log(1000))
_TRIMMED, _BLOCK = 0.002, 2048

Inputs = Mapping[str, Any]
_replacements: list[Mapping[str, Any]] = []
_last_built: dict[str, "Calibration"] = {}


def shortness(words: np.ndarray | float) -> np.ndarray:
    """A length as an input: like minus its logarithm for a short text, levelling out at 0 for a long one."""
    return np.log1p(500 / (np.asarray(words) + 5))


def log_words(shortness: np.ndarray) -> np.ndarray:
    """The logarithm of the length that has this shortness."""
    return np.log(500 / np.expm1(shortness))


@cache
def shipped() -> dict[str, Any]:
    return json.loads(FILE.read_text(encoding="utf-8"))


def entry(name: str) -> dict[str, Any]:
    """A part of the file, which scripts/calibrate.py writes."""
    found = shipped()[name]
    for entries in _replacements:
        found = found | entries.get(name, {})
    return found


@contextmanager
def replaced(entries: Mapping[str, Any]) -> Iterator[None]:
    """Use other entries for a while, in every thread, so as to measure with a genre held out."""
    _replacements.append(entries)
    try:
        yield
    finally:
        _replacements.pop()


def built_in(name: str) -> "Calibration":
    """The same object while its entry stays the same, so that its terms are indexed once."""
    found, last = entry(name), _last_built.get(name)
    if not last or any(getattr(last, part) is not found[part] for part in ("inputs", "evidence", "trust")):
        last = _last_built[name] = Calibration(found["inputs"], found["evidence"], found["trust"])
    return last


def built_in_record(name: str, inputs: Inputs) -> tuple[Validation, str]:
    """How a calibration did at about a case's lengths on genres left out of its fit, and those in words."""
    found, shorter = entry(name), max(np.max(inputs[side]) for side in LENGTHS)
    band = min(found["records"], key=lambda own: abs(own["shortness"] - shorter))
    return Validation(**band["validation"] | {"tippett": Tippett(**band["validation"]["tippett"])}), found[
        "problems"
    ]


@dataclass(frozen=True)
class Calibration:
    """`inputs` has each one's mean, deviation, lowest and highest value. It is held between the last two."""

    inputs: Mapping[str, Sequence[float]]
    evidence: Mapping[str, float]
    trust: Mapping[str, float] = field(default_factory=dict)

    def log_odds(self, inputs: Inputs) -> np.ndarray:
        """Natural logarithms, in the shape that the inputs broadcast to."""
        evidence, trust = self._sums(self._standardised(inputs))
        return evidence * np.exp(trust)

    def adapted(self, inputs: Inputs, truth: np.ndarray, terms: Sequence[str], pull: float) -> "Calibration":
        """To problems with known answers: a new slope, and changes to `terms` that `pull` holds back."""
        # The problems may have inputs that this calibration dropped, and values beyond those that it saw.
        known = dict(self.inputs)
        for name in {name for term in terms for name in term.split("*")} - {CONSTANT}:
            _, _, low, high = own = _summary(np.asarray(inputs[name], float))
            mean, deviation, lowest, highest = known.get(name, own)
            known[name] = [mean, deviation, min(low, lowest), max(high, highest)]
        self = replace(self, inputs=dict(sorted(known.items())))
        standard = self._standardised(inputs)
        columns = np.exp(self._sums(standard)[1])[:, None] * self._design(terms, standard)
        model = Logistic(np.append(1.0, np.zeros(len(terms))))
        scores = np.column_stack([self.log_odds(inputs), columns])
        model.fit(scores, truth, pull, non_negative=np.arange(scores.shape[1]) == 0, has_constant=False)
        slope, *changes = model.weights.tolist()
        evidence = {term: slope * weight for term, weight in self.evidence.items()}
        for term, change in zip(terms, changes, strict=True):
            evidence[term] = evidence.get(term, 0) + change
        return replace(self, evidence=evidence)

    @classmethod
    def fitted(
        cls,
        inputs: Inputs,
        truth: np.ndarray,
        evidence: Sequence[str],
        trust: Sequence[str] = (),
        importance: np.ndarray | None = None,
        penalty: float = 1e-4,
    ) -> "Calibration":
        """By least mean log loss plus `penalty` times half the squared weights. `truth` may be a share."""
        from scipy.optimize import minimize

        evidence = [CONSTANT, *evidence]
        names = dict.fromkeys(name for term in (*evidence[1:], *trust) for name in term.split("*"))
        blank = cls({name: _summary(np.asarray(inputs[name], float)) for name in names}, {})
        standard = blank._standardised(inputs)
        sums, factors = blank._design(evidence, standard), blank._design(trust, standard)
        importance = np.ones(len(truth)) if importance is None else importance
        importance, size = importance / importance.sum(), len(evidence)

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            scale = np.exp(factors @ weights[size:])
            log_odds = scale * (sums @ weights[:size])
            errors = importance * (sigmoid(log_odds) - truth)
            gradient = np.append((errors * scale) @ sums, (errors * log_odds) @ factors) + penalty * weights
            return importance @ (
                np.logaddexp(0, log_odds) - truth * log_odds
            ) + penalty * weights @ weights / 2, gradient

        found = minimize(
            loss, np.zeros(size + len(trust)), jac=True, method="L-BFGS-B", options={"ftol": 1e-7}
        )
        weights = found.x.round(4).tolist()
        return cls(
            blank.inputs,
            dict(zip(evidence, weights, strict=False)),
            dict(zip(trust, weights[size:], strict=True)),
        )

    def _standardised(self, inputs: Inputs) -> np.ndarray:
        """`(1 + n_inputs, ...)`: the constant, then each input."""
        standard = np.array(np.broadcast_arrays(1.0, *(inputs[name] for name in self.inputs)), float)
        mean, deviation, low, high = self._summaries.reshape(4, -1, *[1] * (standard.ndim - 1))
        values = standard[1:].clip(low, high, out=standard[1:])
        values -= mean
        values /= deviation
        return standard

    def _sums(self, standard: np.ndarray) -> np.ndarray:
        """`(2, ...)`: of the evidence terms, and of the trust terms."""
        (factors, weights), columns = self._terms, standard.reshape(len(standard), -1)
        sums = np.empty((2, columns.shape[1]))
        for first in range(0, columns.shape[1], _BLOCK):
            block = slice(first, first + _BLOCK)
            sums[:, block] = weights @ columns[factors, block].prod(axis=0)
        return sums.reshape(2, *standard.shape[1:])

    def _design(self, terms: Sequence[str], standard: np.ndarray) -> np.ndarray:
        return standard[self._factors(terms)].prod(axis=0).T

    def _factors(self, terms: Sequence[str]) -> np.ndarray:
        """`(most_factors, n_terms)`: rows of the standardised inputs, padded with the constant's."""
        rows = {name: row for row, name in enumerate([CONSTANT, *self.inputs])}
        factors = zip_longest(*([rows[name] for name in term.split("*")] for term in terms), fillvalue=0)
        return np.array(list(factors) or [()], np.intp)

    @cached_property
    def _summaries(self) -> np.ndarray:
        return np.array(list(self.inputs.values()), float).T.copy()

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray]:
        """The factors of every term, and `(2, n_terms)` its weight in the evidence and in the trust."""
        terms = list({**self.evidence, **self.trust})
        weights = [[part.get(term, 0) for term in terms] for part in (self.evidence, self.trust)]
        return self._factors(terms), np.array(weights, float)


def _summary(values: np.ndarray) -> list[float]:
    low, high = np.quantile(values, [_TRIMMED, 1 - _TRIMMED])
    kept = values.clip(low, high)
    return [float(f"{value:.5g}") for value in (kept.mean(), kept.std() or 1, low, high)]
