"""Base learners: each scores every class from one family, and its training samples out of fold."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from stylome.encoder.model import unit
from stylome.engine.fusion import score_name
from stylome.engine.packing import TrainingSet
from stylome.features.family import Family
from stylome.features.index import Index
from stylome.features.scaling import Commonest, Scaling
from stylome.learn.ridge import Ridge, fold_weights
from stylome.text.rows import Rows

_PENALTY = 0.1
# A constant feature. Without it, centred vectors sum to zero, and so give away a held-out sample's author.
_INTERCEPT = 1.0
# How many samples' worth of trust the pooled spread gets against an author's own.
_POOLED_SAMPLES = 10
# One freak habit must not outvote every other learner.
_FURTHEST = 12.0
# A spread below this is rounding error: the family is the same in every sample, and gets no voice.
_ROUNDING = 1e-3
# Short of 1, since more text is an advantage of its own: at this value the two effects cancel.
_REBALANCING = 0.7


@dataclass(eq=False)
class ClassScores:
    """Both `(n_texts, n_classes)`. `scores` tell classes apart; `closeness` is the mean cosine with each."""

    scores: np.ndarray
    closeness: np.ndarray | None = None


class Learner(ABC):
    """Its scores are in deviations of the scores that an author gives to other people's samples."""

    kind: str
    scaling: Scaling

    def __init__(self, family: Family) -> None:
        self.family = family

    @property
    def name(self) -> tuple[str, str]:
        return score_name(self.family, self.kind)

    def fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        """Learn, and score each sample as if its fold had been absent."""
        found = self._fit(counts, training)
        spreads = _spreads(found.scores, 1 - training.targets)
        # Zero is the typical author's text, not the typical sample, which may be mostly one author's.
        self.zeros = (
            _REBALANCING * (training.averaging[-1].mean(axis=1) - 1 / len(training.labels)) @ found.scores
        )
        self.scales = spreads / (spreads**2 + _ROUNDING**2)
        return self._scaled(found)

    def scores(self, counts: Rows) -> ClassScores:
        return self._scaled(self._scores_of(counts))

    def contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For one text, its keys and what each adds to `scores @ contrast`."""
        return self._contributions(counts, (contrast * self.scales).astype(np.float32))

    def _scaled(self, found: ClassScores) -> ClassScores:
        scores = (found.scores - self.zeros) * self.scales
        centred = scores - scores.mean(axis=1, keepdims=True)
        return ClassScores(centred.clip(-_FURTHEST, _FURTHEST), found.closeness)

    @abstractmethod
    def _fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        pass

    @abstractmethod
    def _scores_of(self, counts: Rows) -> ClassScores:
        pass

    @abstractmethod
    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pass


class SparseRidge(Learner):
    """Kernel ridge on all of a view's n-grams, rare ones included."""

    kind = "ridge"

    def __init__(self, family: Family, scaling: Scaling) -> None:
        self.family, self.scaling = family, scaling

    def _fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        self.index = Index(self.scaling.fit(counts))
        gram, targets = self.index.gram(), training.centred_targets
        closeness = np.empty(targets.shape, np.float32)
        for fold, rows in enumerate(training.in_folds):
            closeness[rows] = gram[rows] @ training.averaging[fold]
        # Vectors are centred on the corpus and given length 1 again, all by way of their products.
        means = gram.mean(axis=0)
        self.grand_mean = float(means.mean())
        stretches = self._stretches(means)[:, None]
        gram -= means
        gram -= means[:, None] - self.grand_mean
        gram *= stretches
        gram *= stretches.T
        gram += _INTERCEPT**2
        ridge = Ridge(gram, _PENALTY)
        coefficients = ridge.coefficients(targets)
        scores = ridge.held_out(targets, coefficients, training.folds)
        for rows in training.in_folds:
            # How much of each author's squared weight went with the fold.
            lost = (coefficients[rows] * (targets[rows] - scores[rows])).sum(axis=0) / (
                coefficients * targets
            ).sum(axis=0)
            scores[rows] /= np.sqrt((1 - lost).clip(0.05))
        # Weights of length 1 give an author with little text the same voice as one with much.
        lengths = np.sqrt((coefficients * (targets - _PENALTY * coefficients)).sum(axis=0).clip(1e-4))
        coefficients = coefficients * stretches / lengths
        coefficients -= coefficients.mean(axis=0)
        self.projection = np.hstack([coefficients, training.averaging[-1]])
        self.constants, self.shares = -means @ coefficients, training.targets.mean(axis=0)
        return ClassScores(scores / lengths, closeness)

    def _stretches(self, means: np.ndarray) -> np.ndarray:
        """One over the length of each centred vector, from its mean product with the samples."""
        return (1 - 2 * means + self.grand_mean).clip(1e-2) ** -0.5

    def _scores_of(self, counts: Rows) -> ClassScores:
        projected = self.index.projected(self.scaling.scaled(counts), self.projection)
        scores, closeness = np.hsplit(projected, 2)
        stretches = self._stretches(closeness @ self.shares)[:, None]
        return ClassScores((scores + self.constants) * stretches, closeness)

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, values = self.scaling.scaled(counts).row(0)
        usual = self.index.combined(np.full(len(self.index), 1 / len(self.index), np.float32), keys)
        added = self.index.combined(self.projection[:, : len(contrast)] @ contrast, keys)
        return keys, (values - usual) * added * self._stretches(values @ usual)


class DenseRidge(Learner):
    """Ridge on z-scores: of named measures, or of a view's commonest n-grams as in cosine Delta."""

    kind = "delta"

    def __init__(self, family: Family, scaling: Scaling) -> None:
        self.family, self.scaling = family, scaling

    def _fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        vectors = self.scaling.fit(counts).dense()
        scores, closeness = np.empty((2, *training.targets.shape), np.float32)
        padded = np.pad(vectors, ((0, 0), (0, 1)), constant_values=_INTERCEPT)
        fits = fold_weights(padded, training.centred_targets, training.in_folds, _PENALTY)
        for averaging, weights, rows in zip(
            training.averaging, fits, [*training.in_folds, np.zeros(0, int)], strict=True
        ):
            weights = weights[:-1] / np.linalg.norm(weights[:-1], axis=0).clip(1e-2)
            self.weights = np.hstack([weights, vectors.T @ averaging])
            scores[rows], closeness[rows] = np.hsplit(vectors[rows] @ self.weights, 2)
        return ClassScores(scores, closeness)

    def _scores_of(self, counts: Rows) -> ClassScores:
        return ClassScores(*np.hsplit(self.scaling.scaled(counts).dense() @ self.weights, 2))

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, values = self.scaling.scaled(counts).row(0)
        if isinstance(self.scaling, Commonest):
            keys = self.scaling.vocabulary.keys
        return keys, (values * (self.weights[:, : len(contrast)] @ contrast))[: len(keys)]


class Centroid(DenseRidge):
    """The cosine with each class's mean: for vectors that were already trained to tell writers apart."""

    kind = "centroid"

    def _fit(self, counts: Rows, training: TrainingSet) -> ClassScores:
        vectors, scores = self.scaling.fit(counts).dense(), np.empty(training.targets.shape, np.float32)
        for averaging, rows in zip(training.averaging, [*training.in_folds, np.zeros(0, int)], strict=True):
            self.weights = unit(averaging.T @ vectors).T
            scores[rows] = vectors[rows] @ self.weights
        return ClassScores(scores)

    def _scores_of(self, counts: Rows) -> ClassScores:
        return ClassScores(self.scaling.scaled(counts).dense() @ self.weights)


def _spreads(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The deviation of each author's scores for other people's samples."""
    counts = others.sum(axis=0)
    means = (scores * others).sum(axis=0) / counts
    squares = ((scores - means) ** 2 * others).sum(axis=0)
    pooled = squares.sum() / max(1, counts.sum() - len(counts))
    return np.sqrt((squares + _POOLED_SAMPLES * pooled) / (counts - 1 + _POOLED_SAMPLES))
