"""From raw scores to a likelihood ratio, by problems whose answers are known."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from stylome.errors import StylomeError
from stylome.learn import ratios
from stylome.learn.logistic import Logistic
from stylome.tasks.verify.coefficients import built_in, entry
from stylome.tasks.verify.comparer import GRAMMAR, SUBJECT, Input, Scores

# The kinds of score that each method weighs.
METHODS = {
    "fused": ("whitened", "standardised", "plain", "common", "rank", "double", GRAMMAR),
    "single": ("plain", "common"),
    "double": ("double",),
    "impostors": ("rank",),
    "whitened": ("whitened",),
    "lambdag": (GRAMMAR,),
}
_PARTS = 5
_FIRST_LAYER_PENALTY = 300
_PULL = 10.0
_USUAL_SLOPE = 2.0
# The two sides of a real case lie further apart than the reference's do. Same-author scores are taken to
# keep this share of their lead over different authors.
_LEAD_KEPT = {"labelled": 1.0, "works": 0.95, "halves": 0.7}
_TILT, _MOST_ALIKE = 4.0, 0.35

# Problems come with their answers, or pair two works of a reference writer, or two halves of one work.
Origin = Literal["labelled", "works", "halves"]


def check_methods(methods: Sequence[str]) -> None:
    if unknown := [method for method in methods if method not in METHODS]:
        raise StylomeError(f"There is no method {unknown[0]!r} of verification. Use {', '.join(METHODS)}.")


@dataclass(eq=False, repr=False)
class Trial:
    """Scored problems. `writers` has the two of each, and `parts` says which to hold out together."""

    inputs: list[Input]
    values: np.ndarray
    same: np.ndarray
    parts: np.ndarray
    writers: np.ndarray
    origin: Origin
    first_layer: dict[str, np.ndarray]
    _calibrations: dict[tuple[str, tuple[int, ...]], "Calibration | None"] = field(default_factory=dict)

    @classmethod
    def of(
        cls, scores: Scores, same: np.ndarray, folds: np.ndarray, writers: np.ndarray, origin: Origin
    ) -> Self:
        parts, values, first_layer = folds % _PARTS, dict(scores.values), {}
        for name, differences in scores.differences.items():
            first_layer[name], values["double", name] = _first_layer(differences, same, parts)
        return cls(
            list(values), np.column_stack(list(values.values())), same, parts, writers, origin, first_layer
        )

    def values_of(self, scores: Scores) -> np.ndarray:
        """The scores of new pairs, in the columns of `values`."""
        double = {
            ("double", name): scores.differences[name] @ weights[:-1] + weights[-1]
            for name, weights in self.first_layer.items()
        }
        return np.column_stack([(scores.values | double)[name] for name in self.inputs])

    def calibration(self, method: str, without: tuple[int, ...] = ()) -> "Calibration | None":
        """From the problems of all other writers, if there are some of each kind."""
        without = tuple(np.intersect1d(without, self.writers).tolist())
        if (method, without) not in self._calibrations:
            kept = np.isin(self.writers, without).sum(axis=1) == 0
            enough = min(self.same[kept].sum(), (~self.same[kept]).sum()) >= 2
            self._calibrations[method, without] = Calibration(self, kept, method) if enough else None
        return self._calibrations[method, without]


def _first_layer(
    differences: np.ndarray, same: np.ndarray, parts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A ridge classifier on one family's differences: its weights and constant, and held-out scores."""
    mean, scale = differences.mean(axis=0), 1 / (differences.std(axis=0) + 1e-3)
    rows = np.column_stack([(differences - mean) * scale, np.ones(len(same), np.float32)])
    roots = np.sqrt(max(1, same.sum()) / np.bincount(same)[same.astype(int)]).astype(np.float32)
    weighted, targets = rows * roots[:, None], np.where(same, roots, -roots)
    members = [parts == part for part in np.unique(parts)]
    grams = np.array([(own := weighted[chosen]).T @ own for chosen in members])
    sums = np.array([targets[chosen] @ weighted[chosen] for chosen in members])
    gram = grams.sum(axis=0) + np.diag(np.append(np.full(len(mean), _FIRST_LAYER_PENALTY), 1e-3))
    held_out = np.empty(len(same))
    for chosen, own_gram, own_sum in zip(members, grams, sums, strict=True):
        held_out[chosen] = rows[chosen] @ np.linalg.solve(gram - own_gram, sums.sum(axis=0) - own_sum)
    weights = np.linalg.solve(gram, sums.sum(axis=0))
    return np.append(weights[:-1] * scale, weights[-1] - (weights[:-1] * scale) @ mean), held_out


class Calibration:
    """One method's weights, drawn towards the built-in ones, and the scale that makes their sum a ratio."""

    def __init__(self, trial: Trial, kept: np.ndarray, method: str) -> None:
        self._columns = np.flatnonzero([kind in METHODS[method] for kind, _ in trial.inputs])
        self.inputs = [trial.inputs[column] for column in self._columns]
        values, same, writers = trial.values[kept], trial.same[kept], trial.writers[kept]
        own = values[:, self._columns]
        # A few different-author problems can agree by chance, so the spread has a floor.
        spread = np.maximum(own[~same].std(axis=0), own.std(axis=0) / 4)
        self._mean, self._scale = own[~same].mean(axis=0), 1 / np.where(spread > 1e-6, spread, np.inf)
        prior = np.array(
            [entry(built_in("fusion"), name) if method == "fused" else 1.0 for name in self.inputs]
        )
        # A writer's problems repeat one another, so they count for less than their number.
        repeats = same.sum() / len(np.unique(writers[same, 0]))
        held_out = self._fit_weights(self.standard(values), same, trial.parts[kept], prior, _PULL * repeats)
        held_out[same] *= _LEAD_KEPT[trial.origin]
        rows = np.arange(len(same))
        if trial.origin != "labelled" and SUBJECT in trial.inputs:
            rows = _matched_in_subject(values[:, trial.inputs.index(SUBJECT)], held_out, same)
        self._fit_line(held_out[rows, None], same[rows], writers[rows], repeats)

    def _fit_weights(
        self, scores: np.ndarray, same: np.ndarray, parts: np.ndarray, prior: np.ndarray, pull: float
    ) -> np.ndarray:
        """Returns each problem's sum by weights that were learnt without its part."""
        prior = prior / max((scores[~same] @ prior).std(), np.linalg.norm(prior))
        self._weights, self._lead = _weights(scores, same, prior, pull), scores[same].mean(axis=0)
        held_out = np.empty(len(same))
        for part in np.unique(parts):
            own = parts == part
            held_out[own] = scores[own] @ _weights(scores[~own], same[~own], prior, pull)
        return held_out

    def _fit_line(self, sums: np.ndarray, same: np.ndarray, writers: np.ndarray, pull: float) -> None:
        self._line = Logistic([1.0]).fit(sums, same, pull, non_negative=True)
        log10_lrs = self._line.log_odds(sums) / np.log(10)
        lowest, highest = ratios.bounds(log10_lrs, same)
        pairs_of_writers = len(np.unique(np.sort(writers[~same]), axis=0))
        self.bounds = (lowest, min(highest, float(np.log10(pairs_of_writers))))
        self.validation = ratios.Validation.of(log10_lrs.clip(*self.bounds), same)

    def standard(self, values: np.ndarray) -> np.ndarray:
        """Scores in deviations from those of different authors, with far ones drawn in."""
        return 4 * np.arcsinh((values[:, self._columns] - self._mean) * self._scale / 4)

    def parts(self, values: np.ndarray) -> np.ndarray:
        """For each pair, each input's part of the log10 LR before it is bounded."""
        weights = self._weights * self._line.weights[0]
        # The constant is shared out by how much each input separates the two kinds.
        leads = np.abs(weights * self._lead) + 1e-9
        return (self.standard(values) * weights + self._line.constant * leads / leads.sum()) / np.log(10)


def _matched_in_subject(likeness: np.ndarray, scores: np.ndarray, same: np.ndarray) -> np.ndarray:
    """The problems again, with different writers on like subjects more often and the others less.

    Suspicion seldom falls at random, so a shared subject must not pass for a shared author.
    """
    different = np.flatnonzero(~same)
    weights = np.exp(_TILT * np.minimum(likeness[different], _MOST_ALIKE))
    # A pair that scores like one writer may be one, under two names: it counts, but never for more.
    is_doubtful = scores[different] > np.quantile(scores[same], 0.25)
    shares = np.cumsum(np.where(is_doubtful, np.minimum(weights, weights.mean()), weights))
    steps = (np.arange(len(different)) + 0.5) / len(different) * shares[-1]
    return np.append(np.flatnonzero(same), different[np.searchsorted(shares, steps)])


def _weights(scores: np.ndarray, same: np.ndarray, prior: np.ndarray, pull: float) -> np.ndarray:
    """Free to grow or shrink along `prior`, but held back in any other direction."""
    model = Logistic(np.append(np.zeros(len(prior)), _USUAL_SLOPE))
    if same.any() and not same.all():
        model.fit(np.column_stack([scores, scores @ prior]), same, np.append(np.full(len(prior), pull), 1.0))
    return model.weights[:-1] + model.weights[-1] * prior
