"""Problems with known answers: drawn from a population's writers, and used to calibrate and to validate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from stylome.engine import fusion
from stylome.engine.background import capped
from stylome.engine.calibration import CONSTANT, LENGTHS, Calibration, Inputs, built_in, log_words
from stylome.engine.coverage import hedged
from stylome.engine.sampling import Span, length, spans
from stylome.engine.scoring.pairs import PairScores, difference_classifier
from stylome.learn import ratios

FEWEST_EACH = 5
_RIVALS, _PARTS = 7, 4
_STEP, _MOST_STEPS, _LONG_ENOUGH, _SHORTEST = 3, 4, 0.7, (80, 30)
# Pairs of different writers share their members, so several count as one test.
_PAIRS_AS_ONE = 5
# The mean over several samples of these lengths is steadier than one score for a whole book.
LONGEST_SAMPLES = (6000, 3000)
_WORDS_A_STEP = 450_000
_WEIGHTS_PULL, _CALIBRATION_PULL = 40.0, 8.0
_ADAPTED_TERMS = [CONSTANT, "score", "background", *LENGTHS, *(f"score*{name}" for name in LENGTHS)]
# A record is taken from problems within this factor of the case's lengths, or else from so many nearest.
_LIKE_LENGTHS, _NEAREST = 1.8, 60


@dataclass(frozen=True)
class Draw:
    """One writer's texts in two parts. `split` is the word at which a single work is parted instead."""

    writer: int
    known: list[int]
    questioned: list[int]
    split: int | None = None

    def sample(self, words: np.ndarray, side: int, size: int, turn: int = 0) -> list[Span]:
        """Up to `size` words of side 0, the known one, or of side 1. Each `turn` starts with another text."""
        if self.split:
            return (
                spans(words, self.known, size, self.split)
                if side
                else spans(words, self.known, min(size, self.split))
            )
        rows = self.questioned if side else self.known
        return spans(words, rows[turn % len(rows) :] + rows[: turn % len(rows)], size)


def draws_of(writer: int, works: list[list[int]], words: np.ndarray, turns: int, share: float) -> list[Draw]:
    """Ways to part a writer's works, each with about `share` of the words questioned."""
    sizes = np.array([words[work].sum() for work in works])
    if len(works) == 1:
        return [Draw(writer, works[0], works[0], max(1, int(sizes[0] * (1 - share))))]
    draws, turns = [], min(turns, len(works))
    for turn in range(turns):
        order = np.roll(np.arange(len(works)), -turn * len(works) // turns)
        cut = int(np.abs(np.cumsum(sizes[order[:-1]]) - sizes.sum() * (1 - share)).argmin()) + 1
        known, questioned = ([row for at in part for row in works[at]] for part in np.split(order, [cut]))
        draws.append(Draw(writer, known, questioned))
    return draws


def ladder(draws: Sequence[Draw], words: np.ndarray, side: int) -> list[int]:
    """Lengths for one side, from the most that a third of the draws can supply down by threes."""
    longest = np.quantile([length(draw.sample(words, side, 1 << 30)) for draw in draws], 2 / 3)
    sizes = min(longest, LONGEST_SAMPLES[side]) / _STEP ** np.arange(_MOST_STEPS)
    if sizes[-1] > _STEP * _SHORTEST[side]:  # Long works must still be tested at the length of a note.
        sizes = np.geomspace(sizes[0], 2 * _SHORTEST[side], _MOST_STEPS + 1)
    return [int(size) for at, size in enumerate(sizes) if not at or size >= _SHORTEST[side]]


def problems_of(
    draws: Sequence[Draw], words: np.ndarray, ladders: Sequence[Sequence[int]], share: float, seed: int
) -> tuple[list[list[Span]], list[list[Span]], np.ndarray, np.ndarray]:
    """Known samples, questioned ones, and `(n_contests, 1 + n_rivals, 2)` each of pairs and of their writers.

    In a contest a questioned sample meets its writer's known one, and then other writers' of that length.
    `share` is these draws' part of all that are tried.
    """
    samples: list[list[list[Span]]] = [[], []]
    steps: list[list[dict[int, int]]] = [[], []]
    for side, sizes in enumerate(ladders):
        for turn, size in enumerate(sizes):
            found = [(at, draw.sample(words, side, size, turn)) for at, draw in enumerate(draws)]
            found = [one for one in found if length(one[1]) >= _LONG_ENOUGH * size][
                : max(4, int(share * _WORDS_A_STEP / size))
            ]
            steps[side].append({at: len(samples[side]) + place for place, (at, _) in enumerate(found)})
            samples[side] += [sample for _, sample in found]
    random, contests = np.random.default_rng(seed), []
    for known in steps[0]:
        for at in known:
            others = [other for other in known if draws[other].writer != draws[at].writer]
            for questioned in steps[1]:
                if others and at in questioned:
                    rivals = np.resize(random.permutation(others)[:_RIVALS], _RIVALS).tolist()
                    contests.append(
                        [
                            (known[one], questioned[at], draws[one].writer, draws[at].writer)
                            for one in (at, *rivals)
                        ]
                    )
    pairs, writers = np.split(np.array(contests, np.int64).reshape(-1, 1 + _RIVALS, 4), 2, axis=2)
    return samples[0], samples[1], pairs, writers


@dataclass(eq=False, repr=False)
class Trial:
    """Scored problems. `contests` `(n_contests, n_options)` sets a same-writer problem before some others.

    `writers` `(n_problems, 2)` are those of each side. Problems are held out by the second.
    """

    scores: PairScores
    inputs: dict[str, np.ndarray]
    same: np.ndarray
    writers: np.ndarray
    contests: np.ndarray

    @property
    def parts(self) -> np.ndarray:
        return np.unique(self.writers[:, 1], return_inverse=True)[1] % _PARTS


@dataclass(eq=False, repr=False)
class PairModel:
    """From a pair's named scores to its log likelihood ratio: weights that fuse them, and a calibration."""

    weights: np.ndarray
    calibration: Calibration
    classifiers: dict[tuple[str, str], np.ndarray]

    @classmethod
    def built_in(cls, scores: PairScores, crowding: float) -> "PairModel":
        return cls(
            fusion.built_in_weights("verification_weights", list(scores.values), crowding=crowding),
            built_in("reference"),
            {},
        )

    @classmethod
    def fitted(cls, trial: Trial, kept: np.ndarray, start: "PairModel | None") -> "PairModel":
        """To the problems in the mask `kept`: adapting `start`, or else from even weights."""
        same, inputs = trial.same[kept], {name: own[kept] for name, own in trial.inputs.items()}
        classifiers = {
            name: difference_classifier(own[kept], same) for name, own in trial.scores.differences.items()
        }
        count = len(trial.scores.values) + len(classifiers)
        model = replace(
            start or cls(np.full(count, 1 / count), built_in("reference"), {}), classifiers=classifiers
        )
        values = model.values(trial.scores)
        # A writer's problems repeat one another, so they count for less than their number.
        repeats = same.sum() / len(np.unique(trial.writers[kept][same, 0]))
        contests = values[trial.contests[kept[trial.contests[:, 0]]]]
        model.weights = fusion.adapted_weights(contests, model.weights, _WEIGHTS_PULL * repeats)
        inputs["score"] = values[kept] @ model.weights
        if start:
            model.calibration = start.calibration.adapted(
                inputs, same, _ADAPTED_TERMS, _CALIBRATION_PULL * repeats**0.5
            )
        else:
            importance = 1 / np.bincount(same)[same.astype(int)]
            model.calibration = Calibration.fitted(
                inputs, same, ["score", *LENGTHS], LENGTHS, importance, repeats / same.sum() / 10
            )
        return model

    def values(self, scores: PairScores) -> np.ndarray:
        return scores.matrix(self.classifiers)

    def log_odds(self, scores: PairScores, inputs: Inputs) -> np.ndarray:
        within = self.calibration.log_odds({**inputs, "score": self.values(scores) @ self.weights})
        return hedged(within, capped(inputs["outside"], inputs["ceiling"]), inputs["coverage"])


class ValidatedModel:
    """A model fitted to a trial, with each problem's ratio from a fit that lacked its questioned writer."""

    def __init__(self, trial: Trial, start: PairModel | None) -> None:
        self.model, self._trial = PairModel.fitted(trial, np.ones(len(trial.same), bool), start), trial
        self._log10_lrs, parts = np.zeros(len(trial.same)), trial.parts
        for part in np.unique(parts):
            kept = parts != part
            if trial.same[kept].any() and not trial.same[kept].all():
                self._log10_lrs[~kept] = PairModel.fitted(trial, kept, start).log_odds(
                    trial.scores, trial.inputs
                )[~kept] / np.log(10)
        self._lengths = np.column_stack([log_words(trial.inputs[name]) for name in LENGTHS])
        self.longest = np.exp(np.quantile(self._lengths[trial.same], 0.95, axis=0)).astype(int).tolist()
        self._record = lru_cache(64)(self._record_near)

    def record(self, known: int, questioned: int) -> tuple[ratios.Validation, tuple[float, float]] | None:
        """The held-out record at about these lengths, and the log10 ratios that it can support.

        None if too few problems are as short.
        """
        return self._record(*np.round(4 * np.log(np.minimum([known, questioned], self.longest))).tolist())

    def whole_record(self) -> ratios.Validation:
        return ratios.Validation.of(
            ratios.bounded(self._log10_lrs, ratios.bounds(self._log10_lrs, self._trial.same)),
            self._trial.same,
        )

    def _record_near(
        self, known: float, questioned: float
    ) -> tuple[ratios.Validation, tuple[float, float]] | None:
        gaps, same = self._lengths - np.array([known, questioned]) / 4, self._trial.same
        as_short = (gaps < np.log(2 * _LIKE_LENGTHS)).all(axis=1)
        if min((as_short & same).sum(), (as_short & ~same).sum()) < FEWEST_EACH:
            return None
        distances = np.where(as_short, np.abs(gaps).max(axis=1), np.inf)
        reach = max(
            np.log(_LIKE_LENGTHS),
            *(np.sort(distances[kind & as_short])[:_NEAREST][-1] for kind in (same, ~same)),
        )
        near = distances <= reach
        # The bounds rest on every problem that is no easier by its lengths, and on those near.
        borne = near | (gaps < 0).all(axis=1)
        lowest, highest = ratios.bounds(self._log10_lrs[borne], same[borne])
        pairs_of_writers = len(np.unique(np.sort(self._trial.writers[~same]), axis=0))
        bounds = lowest, min(highest, float(np.log10(max(2, pairs_of_writers / _PAIRS_AS_ONE))))
        return ratios.Validation.of(ratios.bounded(self._log10_lrs[near], bounds), same[near]), bounds
