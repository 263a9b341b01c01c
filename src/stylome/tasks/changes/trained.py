"""Changes of writer as labelled documents show them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np

from stylome import parallel, progress
from stylome.engine.population import Between, Population
from stylome.engine.representation import Vectorizer
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family, View
from stylome.learn.logistic import Logistic, sigmoid
from stylome.learn.metrics import macro_f1
from stylome.learn.network import Network
from stylome.saving import State
from stylome.tasks.changes.cues import Cues, Matrices, cue_matrices
from stylome.tasks.changes.habits import Habits, presence
from stylome.tasks.changes.untrained import Judgement, Untrained
from stylome.text import ragged
from stylome.text.rows import Rows

Documents = list[list[str]]

# With fewer boundaries than the first, only the built-in probabilities are adjusted. With more than the
# second, they add nothing to what is learnt.
FEWEST_BOUNDARIES, _AMPLE_BOUNDARIES = 400, 3000
_POPULATION, _POPULATION_SHARE = 800, 0.12
_REACH, _BLOCK, _BATCH_CHARACTERS = 3, 250, 3_000_000
_FOLDS = 4
# The columns that `_context` adds, and those of `BoundaryFeatures.lengths`.
_CONTEXT_COLUMNS, _LENGTH_COLUMNS = 31, 4


@dataclass(eq=False, repr=False)
class BoundaryFeatures:
    """A row for each boundary, but in `present` for each paragraph.

    `pairs[k]` compares the paragraph `before` a boundary with the one `k + 1` later.
    """

    offsets: np.ndarray
    pairs: np.ndarray
    lengths: np.ndarray
    cues: Matrices
    present: np.ndarray
    before: np.ndarray


class Adjusted:
    """The built-in probabilities, recalibrated on a few documents."""

    method = "adjusted"

    def __init__(self, choice: FeatureChoice) -> None:
        self.choice = choice

    def fit(self, documents: Documents, changes: list[np.ndarray]) -> Self:
        truth, scores = np.concatenate(changes), untrained_log_odds(documents, self.choice)

        def fitted(rows: np.ndarray | slice) -> Logistic:
            return Logistic([1.0]).fit(
                scores[rows], truth[rows], strength=5.0, balanced=False, non_negative=True
            )

        self.logistic = fitted(slice(None))
        held_out = _out_of_fold(_folds(changes), lambda rows: fitted(rows).log_odds(scores))
        self.threshold = _best_threshold(sigmoid(held_out), truth)
        return self

    def state(self) -> dict[str, Any]:
        return {"logistic": _logistic_state(self.logistic), "threshold": self.threshold}

    def restore(self, state: State) -> None:
        self.logistic, self.threshold = (
            _restored_logistic(state.part("logistic"), 1),
            _restored_threshold(state),
        )

    def judgements(self, documents: Documents) -> list[Judgement]:
        probabilities = sigmoid(self.logistic.log_odds(untrained_log_odds(documents, self.choice)))
        return _judgements(probabilities, documents, self.threshold)


class Stacker:
    """Logistic regression scores each boundary alone; a network then weighs it with its neighbours."""

    def fit(
        self, features: BoundaryFeatures, own: np.ndarray, truth: np.ndarray, rows: np.ndarray, members: int
    ) -> Self:
        """Learn from the boundaries in the mask `rows`. `own` is each boundary's own evidence."""
        self.mean, self.deviation = own[rows].mean(axis=0), own[rows].std(axis=0) + 1e-6
        self.logistic = Logistic(np.zeros(own.shape[1]))
        self.logistic.fit(
            (own[rows] - self.mean) / self.deviation, truth[rows], strength=30.0, balanced=False
        )
        inputs = self._context(features, own)[rows]
        self.network = Network.fitted(
            inputs, truth[rows] * 1.0, strength=50.0, units=10, members=members, steps=80
        )
        return self

    def log_odds(self, features: BoundaryFeatures, own: np.ndarray) -> np.ndarray:
        return self.network.log_odds(self._context(features, own))

    def state(self) -> dict[str, Any]:
        network = self.network
        return {
            "logistic": {"mean": self.mean, "deviation": self.deviation, **_logistic_state(self.logistic)},
            "network": {
                "mean": network.mean,
                "deviation": network.deviation,
                "hidden": network.hidden,
                "biases": network.thresholds,
                "weights": network.weights,
                "constant": network.constant,
            },
        }

    @classmethod
    def restored(cls, state: State, width: int) -> Self:
        stacker, first, second = cls(), state.part("logistic"), state.part("network")
        stacker.mean, stacker.deviation = _restored_moments(first, width)
        stacker.logistic = _restored_logistic(first, width)
        hidden = second.array("hidden", float, width + _CONTEXT_COLUMNS, None)
        stacker.network = Network(
            *_restored_moments(second, len(hidden)),
            hidden,
            second.array("biases", float, hidden.shape[1]),
            second.array("weights", float, hidden.shape[1]),
            second.get("constant", float),
        )
        return stacker

    def _context(self, features: BoundaryFeatures, own: np.ndarray) -> np.ndarray:
        """Each boundary's own evidence, and a first verdict on it, on those near it and on its document."""
        verdict = self.logistic.log_odds((own - self.mean) / self.deviation)
        width = features.pairs.shape[2]
        unlike = (features.pairs - self.mean[:width]) / self.deviation[:width] @ self.logistic.weights[:width]
        documents, counts = ragged.owners(features.offsets), np.diff(features.offsets)
        before = np.arange(len(own)) - features.offsets[documents]
        after = counts[documents] - 1 - before

        def near(values: np.ndarray, shift: int, reach: int = 0) -> np.ndarray:
            return np.roll(values, -shift) * ((before + shift >= 0) & (after >= shift + reach))

        context = [near(verdict, shift) for shift in (-2, -1, 0, 1, 2)]
        context += [
            near(unlike[step], shift, step) for step in range(_REACH) for shift in range(-step - 1, 2)
        ]
        context += [near(features.lengths[:, 0], -1), near(features.lengths[:, 2], 1)]
        context += [before == 0, after == 0, np.log1p(before), np.log1p(after), np.log(counts[documents])]
        for values in (verdict, sigmoid(verdict), unlike[0], features.lengths[:, 0]):
            context.append((ragged.row_sums(values, features.offsets) / counts)[documents])
        context.append(np.maximum.reduceat(verdict, features.offsets[:-1])[documents] - verdict)
        rank = np.argsort(np.lexsort((-verdict, documents))) - features.offsets[documents]
        return np.column_stack([own, *context, np.log1p(rank), 1 / counts[documents]])


class Trained:
    """Some documents serve as the population; the rest teach a stacker what a change looks like."""

    method = "trained"

    def __init__(self, choice: FeatureChoice) -> None:
        self.choice = choice

    def fit(self, documents: Documents, changes: list[np.ndarray]) -> Self:
        paragraphs = np.cumsum([len(document) for document in documents])
        wanted = min(_POPULATION, _POPULATION_SHARE * paragraphs[-1])
        aside = min(1 + int(np.searchsorted(paragraphs, wanted)), len(documents) - 1)
        population = [paragraph for document in documents[:aside] for paragraph in document][:_POPULATION]
        self.vectorizer = Vectorizer(self.choice.families())
        self.population = self.vectorizer.fit(self.choice.analyse(population))
        documents, truth, folds = documents[aside:], np.concatenate(changes[aside:]), _folds(changes[aside:])
        self.uses_built_in = len(truth) < _AMPLE_BOUNDARIES
        features = self._features(documents)
        with progress.stage("Learning", 3) as advance:
            self.cues, cues = Cues().fit(features.cues, truth, folds)
            own = self._own(features, cues, self._fit_habits(features, truth, folds), documents)
            advance(1)
            self.stacker = Stacker().fit(features, own, truth, np.ones(len(truth), bool), members=4)
            advance(1)
            # One network a fold is enough to choose among a few thresholds.
            held_out = _out_of_fold(
                folds,
                lambda rows: Stacker().fit(features, own, truth, rows, members=1).log_odds(features, own),
            )
        self.threshold = _best_threshold(sigmoid(held_out), truth)
        return self

    def judgements(self, documents: Documents) -> list[Judgement]:
        judgements = []
        sizes = ragged.offsets_of([sum(map(len, document)) for document in documents])
        for first, stop in parallel.blocks(sizes, _BATCH_CHARACTERS):
            features = self._features(batch := documents[first:stop])
            habits = self.habits.evidence(features.present, features.before, features.offsets)
            own = self._own(features, self.cues.scores(features.cues), habits, batch)
            judgements += _judgements(sigmoid(self.stacker.log_odds(features, own)), batch, self.threshold)
        return judgements

    def state(self) -> dict[str, Any]:
        return {
            "space": self.vectorizer.state(),
            "population": {name: rows.state() for name, rows in self.population.items()},
            "uses_built_in": self.uses_built_in,
            "cues": self.cues.state(),
            "habits": self.habits.state(),
            **self.stacker.state(),
            "threshold": self.threshold,
        }

    def restore(self, state: State) -> None:
        self.vectorizer = Vectorizer.restored(state.part("space"), self.choice)
        families, population = self.vectorizer.families, state.part("population")
        self.population = {
            one.name: Rows.restored(population.part(one.name), None, -1.01, 1.01) for one in families
        }
        state.require(all(0 < len(rows) <= _POPULATION for rows in self.population.values()), "population")
        self.uses_built_in, self.threshold = state.get("uses_built_in", bool), _restored_threshold(state)
        self.cues = Cues.restored(state.part("cues"), families)
        self.habits = Habits.restored(state.part("habits"), families)
        pairs = sum(len(_similarities(family)) for family in families)
        others = len(self.cues.weights) + self.habits.n_columns() + _LENGTH_COLUMNS + bool(self.uses_built_in)
        self.stacker = Stacker.restored(state, pairs + others)

    @cached_property
    def _populations(self) -> dict[str, Population]:
        return dict(zip(self.population, parallel.each(Population, self.population.values()), strict=True))

    def _fit_habits(self, features: BoundaryFeatures, truth: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """Returns each boundary's evidence from habits that were learnt without its fold."""
        present, before = features.present, features.before
        self.habits = Habits().fit(present, before, truth)

        def evidence(rows: np.ndarray) -> np.ndarray:
            habits = Habits().fit(present, before[rows], truth[rows]).align(self.habits, present)
            return habits.evidence(present, before, features.offsets)

        return _out_of_fold(folds, evidence)

    def _features(self, documents: Documents) -> BoundaryFeatures:
        analysis = self.choice.analyse([paragraph for document in documents for paragraph in document])
        vectors, families = self.vectorizer.vectors(analysis), self.vectorizer.families
        with progress.stage("Comparing paragraphs", len(families)) as advance:
            pairs = []
            for family in families:
                pairs.append(self._neighbours(family, vectors[family.name]))
                advance(1)
        counts = np.array([len(document) for document in documents])
        before = np.delete(np.arange(len(analysis)), counts.cumsum() - 1)
        sizes = np.log1p([analysis.words, np.diff(analysis.bounds)]).T
        cues = {name: matrix[before] for name, matrix in cue_matrices(analysis, vectors, families).items()}
        lengths = np.hstack([sizes[before], sizes[before + 1]])
        likeness, present = np.concatenate(pairs, axis=2)[:, before], presence(analysis, families)
        return BoundaryFeatures(ragged.offsets_of(counts - 1), likeness, lengths, cues, present, before)

    def _neighbours(self, family: Family, rows: Rows) -> np.ndarray:
        """One family's likeness of each paragraph to the next few."""
        population, names = self._populations[family.name], _similarities(family)
        found = np.zeros((_REACH, len(rows), len(names)), np.float32)

        def fill(first: int) -> None:
            placed = population.place(rows.part(first, min(first + _BLOCK + _REACH, len(rows))))
            between = Between(placed)
            kinds = [getattr(between, name) for name in names]
            for step in range(_REACH):
                values = np.column_stack([matrix.diagonal(step + 1)[:_BLOCK] for matrix in kinds])
                found[step, first : first + len(values)] = values

        parallel.each(fill, range(0, len(rows), _BLOCK))
        return np.arcsinh(found)

    def _own(
        self, features: BoundaryFeatures, cues: np.ndarray, habits: np.ndarray, documents: Documents
    ) -> np.ndarray:
        built_in = [untrained_log_odds(documents, self.choice)] if self.uses_built_in else []
        return np.hstack([features.pairs[0], cues, habits, features.lengths, *built_in])


def untrained_log_odds(documents: Documents, choice: FeatureChoice) -> np.ndarray:
    with progress.stage("Reading documents", len(documents)) as advance:
        found = []
        for document in documents:
            found.append(Untrained(choice.analyse(document), choice).judgement().probabilities)
            advance(1)
    probabilities = np.concatenate(found).clip(0.005, 0.995)[:, None]
    return np.log(probabilities / (1 - probabilities))


def _similarities(family: Family) -> tuple[str, ...]:
    """The matrices of `Between` that compare a family's paragraphs."""
    return ("standardised", "whitened", "plain") if isinstance(family, View) else ("standardised",)


def _folds(changes: list[np.ndarray]) -> np.ndarray:
    """A fold for each boundary. Documents stay whole, unless there is only one."""
    documents = np.repeat(np.arange(len(changes)), list(map(len, changes)))
    return (documents if len(changes) > 1 else np.arange(len(documents))) % _FOLDS


def _out_of_fold(folds: np.ndarray, predict: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Each boundary's row from a fit without its fold. `predict` fits on a mask, and gives every row."""
    return np.stack([predict(folds != fold) for fold in range(folds.max() + 1)])[folds, np.arange(len(folds))]


def _best_threshold(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """For macro F1. Between even odds and the share of changes; few boundaries cannot place it finer."""
    thresholds = np.linspace(0.5, (truth.sum() + 1) / (len(truth) + 2), 7)[:5]
    return float(max(thresholds, key=lambda above: macro_f1(truth * 1, (probabilities > above) * 1)))


def _judgements(probabilities: np.ndarray, documents: Documents, threshold: float) -> list[Judgement]:
    offsets = ragged.offsets_of([len(document) - 1 for document in documents])
    parts = (probabilities[first:stop] for first, stop in pairwise(offsets))
    return [Judgement(own, own > threshold, float(1 - np.prod(1 - own))) for own in parts]


def _logistic_state(logistic: Logistic) -> dict[str, Any]:
    return {"weights": logistic.weights, "constant": logistic.constant}


def _restored_logistic(state: State, width: int) -> Logistic:
    return Logistic(state.array("weights", float, width), state.get("constant", float))


def _restored_moments(state: State, width: int) -> tuple[np.ndarray, np.ndarray]:
    return state.array("mean", float, width), state.array("deviation", float, width, low=1e-7)


def _restored_threshold(state: State) -> float:
    threshold = state.get("threshold", float)
    state.require(0 < threshold < 1, "threshold")
    return threshold
