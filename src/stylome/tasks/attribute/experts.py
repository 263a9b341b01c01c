"""The first layer: each expert scores every author from one feature family."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from stylome.features.family import Family
from stylome.features.index import Index
from stylome.features.scaling import Commonest, Scaling
from stylome.learn.ridge import Ridge, linear_ridge
from stylome.saving import Stored
from stylome.tasks.attribute.samples import Samples
from stylome.text.rows import Rows

_PENALTY = 0.1
# How many samples' worth of trust the pooled spread gets against an author's own.
_POOLED_SAMPLES = 10
# One freak habit must not outvote every other expert.
_FURTHEST = 12.0


@dataclass(eq=False)
class Opinion:
    """Texts by authors. `scores` tell authors apart; `closeness` is plain mean similarity, where there is one."""

    scores: np.ndarray
    closeness: np.ndarray | None = None


class Expert(Stored, ABC):
    """Its scores are in deviations of the scores that an author gives to other people's samples."""

    kind: str
    scaling: Scaling

    def __init__(self, family: Family) -> None:
        self.family = family

    @property
    def name(self) -> str:
        return f"{self.family.name} {self.kind}"

    def fit(self, samples: Samples) -> Opinion:
        """Learn, and judge each sample as if its group had been absent."""
        opinion = self._fit(self.family.fit(samples.analysis).count(samples.analysis), samples)
        self.scales = 1 / self._spreads(opinion.scores, 1 - samples.targets)
        return self._scaled(opinion)

    def judge(self, counts: Rows) -> Opinion:
        return self._scaled(self._judge(counts))

    def contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For one text, its keys and what each adds to `scores @ contrast`."""
        return self._contributions(counts, (contrast * self.scales).astype(np.float32))

    def _scaled(self, opinion: Opinion) -> Opinion:
        scores = opinion.scores * self.scales
        return Opinion(
            (scores - scores.mean(axis=1, keepdims=True)).clip(-_FURTHEST, _FURTHEST), opinion.closeness
        )

    def _spreads(self, scores: np.ndarray, others: np.ndarray) -> np.ndarray:
        counts = others.sum(axis=0)
        squares = ((scores - (scores * others).sum(axis=0) / counts) ** 2 * others).sum(axis=0)
        pooled = squares.sum() / max(1, counts.sum() - len(counts)) + 1e-8
        return np.sqrt((squares + _POOLED_SAMPLES * pooled) / (counts - 1 + _POOLED_SAMPLES))

    @abstractmethod
    def _fit(self, counts: Rows, samples: Samples) -> Opinion:
        pass

    @abstractmethod
    def _judge(self, counts: Rows) -> Opinion:
        pass

    @abstractmethod
    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pass


class SparseRidge(Expert):
    """Kernel ridge on all of a view's n-grams, rare ones included."""

    kind = "ridge"

    def __init__(self, family: Family, scaling: Scaling) -> None:
        self.family, self.scaling = family, scaling

    def _fit(self, counts: Rows, samples: Samples) -> Opinion:
        self.index = Index(self.scaling.fit(counts))
        gram, targets = self.index.gram(), samples.targets
        apart = samples.groups[:, None] != samples.groups
        closeness = (gram * apart) @ targets / samples.held_out_sizes
        # Vectors are centred on the corpus and given length 1 again, all by way of their products.
        means = gram.mean(axis=0)
        self.grand_mean = float(means.mean())
        stretches = self._stretches(means)[:, None]
        gram -= means
        gram -= means[:, None] - self.grand_mean
        gram *= stretches
        gram *= stretches.T
        ridge = Ridge(gram, _PENALTY)
        coefficients = ridge.coefficients(targets)
        scores = ridge.held_out(targets, coefficients, samples.groups)
        # Weights of length 1 give an author with little text the same voice as one with much.
        lengths = np.sqrt((coefficients * (targets - _PENALTY * coefficients)).sum(axis=0).clip(1e-4))
        coefficients = coefficients * stretches / lengths
        self.coefficients = coefficients - coefficients.mean(axis=0)
        self.constants, self.averaging = -means @ self.coefficients, targets / samples.sizes
        return Opinion(scores / lengths, closeness)

    def _stretches(self, means: np.ndarray) -> np.ndarray:
        """One over the length of each centred vector, from its mean product with the samples."""
        return (1 - 2 * means + self.grand_mean).clip(1e-2) ** -0.5

    def _judge(self, counts: Rows) -> Opinion:
        products = self.index.products(self.scaling.scaled(counts))
        scores = (products @ self.coefficients + self.constants) * self._stretches(products.mean(axis=1))[
            :, None
        ]
        return Opinion(scores, products @ self.averaging)

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, values = self.scaling.scaled(counts).row(0)
        usual = self.index.combined(np.full(len(self.index), 1 / len(self.index), np.float32), keys)
        leaning = self.index.combined(self.coefficients @ contrast, keys)
        return keys, (values - usual) * leaning * self._stretches(values @ usual)


class DenseRidge(Expert):
    """Ridge on z-scores: of named measures, or of a view's commonest n-grams as in cosine Delta."""

    kind = "delta"

    def __init__(self, family: Family, scaling: Scaling) -> None:
        self.family, self.scaling = family, scaling

    def _fit(self, counts: Rows, samples: Samples) -> Opinion:
        vectors = _matrix(self.scaling.fit(counts))
        weights, scores = linear_ridge(vectors, samples.targets, samples.groups, _PENALTY)
        lengths = np.linalg.norm(weights, axis=0).clip(1e-2)
        totals = vectors.T @ samples.targets
        self.weights = np.hstack([weights / lengths, totals / samples.sizes])
        own_group = samples.own_group_products(vectors)
        return Opinion(scores / lengths, (vectors @ totals - own_group) / samples.held_out_sizes)

    def _judge(self, counts: Rows) -> Opinion:
        return Opinion(*np.hsplit(_matrix(self.scaling.scaled(counts)) @ self.weights, 2))

    def _contributions(self, counts: Rows, contrast: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        keys, values = self.scaling.scaled(counts).row(0)
        if isinstance(self.scaling, Commonest):
            keys = self.scaling.vocabulary.keys
        return keys, (values * (self.weights[:, : len(contrast)] @ contrast))[: len(keys)]


def _matrix(rows: Rows) -> np.ndarray:
    return rows.values.reshape(len(rows), -1)
