"""scikit-learn's classifiers on word frequencies, and the settings of each that tuning tries."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from stylome import parallel

# A vote among a few neighbours ties all the other authors at 0; their nearest text ranks them.
_TIE_BREAK = 0.1


@dataclass(frozen=True)
class Setting:
    """`value` is C for svm, the number of neighbours for knn, and the smoothing for bayes."""

    technique: str
    kernel: str
    value: float

    def __str__(self) -> str:
        parameter = {"svm": "C", "knn": "neighbours", "bayes": "smoothing"}[self.technique]
        return f"{self.technique}, {self.kernel}, {parameter} {self.value:g}"


# The first of each technique wins a tie, and serves where there are too few texts to tune on.
GRID = [
    *(Setting("svm", *pair) for pair in product(("linear", "polynomial", "rbf"), (1, 10))),
    *(Setting("knn", "cosine", neighbours) for neighbours in (1, 3, 5, 9, 15)),
    *(Setting("bayes", "multinomial", smoothing) for smoothing in (0.1, 0.01, 1)),
    *(Setting("bayes", "gaussian", smoothing) for smoothing in (1, 0.1)),
]


class Sample:
    """Texts in each form that a technique takes, placed against the known ones (by default, themselves)."""

    def __init__(self, percentages: np.ndarray, known: "Sample | None" = None) -> None:
        self.roots = np.sqrt(percentages)  # Evens out the variance of common and rare words.
        self._known = known
        self.mean: np.ndarray = known.mean if known else self.roots.mean(axis=0)
        self.deviation: np.ndarray = known.deviation if known else _steadied(self.roots.var(axis=0))

    @cached_property
    def z_scores(self) -> np.ndarray:
        return (self.roots - self.mean) / self.deviation

    @cached_property
    def units(self) -> np.ndarray:
        return self.z_scores / np.maximum(np.linalg.norm(self.z_scores, axis=1, keepdims=True), 1e-12)

    @cached_property
    def cosines(self) -> np.ndarray:
        return self.units @ (self._known or self).units.T

    def inputs(self, kernel: str) -> np.ndarray:
        match kernel:
            case "linear":
                return self.cosines
            case "polynomial":
                return (1 + self.cosines) ** 2 / 2
            case "rbf":
                return np.exp(2 * self.cosines - 2)
            case "cosine":
                return np.maximum(1 - self.cosines, 0)
        return self.roots if kernel == "multinomial" else self.z_scores


class FittedSetting:
    """A setting fitted to known texts, whose `labels` are sorted and count from 0."""

    def __init__(self, setting: Setting, known: Sample, labels: np.ndarray) -> None:
        self.setting, self.known = setting, known
        self.firsts = np.flatnonzero(np.diff(labels, prepend=-1))
        inputs = known.inputs(setting.kernel)
        if setting.technique == "svm":
            self.weights, self.constants = _one_against_rest(inputs, labels, setting.value)
        else:
            # scikit-learn warns of a mistake where authors have only a text or two each.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                self.model = _estimator(setting, len(labels), len(self.firsts)).fit(inputs, labels)

    def scores(self, questioned: Sample) -> np.ndarray:
        inputs = questioned.inputs(self.setting.kernel)
        if self.setting.technique == "svm":
            return inputs @ self.weights + self.constants
        if self.setting.technique == "knn":
            nearest = np.minimum.reduceat(inputs, self.firsts, axis=1)
            return self.model.predict_proba(inputs) - _TIE_BREAK * nearest
        likelihoods = self.model.predict_joint_log_proba(inputs)
        return likelihoods - likelihoods.mean(axis=1, keepdims=True)


def _steadied(variances: np.ndarray) -> np.ndarray:
    """Deviations drawn towards the usual one: a few texts can agree on a word by chance."""
    return np.sqrt(variances + variances.mean() + 1e-12)


def _estimator(setting: Setting, texts: int, authors: int) -> Any:
    if setting.technique == "knn":
        return KNeighborsClassifier(min(int(setting.value), texts), weights=_closeness, metric="precomputed")
    if setting.kernel == "multinomial":
        return MultinomialNB(alpha=setting.value, fit_prior=False)
    return GaussianNB(priors=np.full(authors, 1 / authors), var_smoothing=setting.value)


def _closeness(distances: np.ndarray) -> np.ndarray:
    return np.maximum(1 - distances, 1e-6)


def _one_against_rest(gram: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    weights, constants = np.zeros((len(labels), labels[-1] + 1)), np.zeros(labels[-1] + 1)

    def fit(author: int) -> None:
        machine = SVC(C=cost, kernel="precomputed", tol=0.01).fit(gram, labels == author)
        weights[machine.support_, author], constants[author] = machine.dual_coef_[0], machine.intercept_[0]

    parallel.each(fit, range(len(constants)))
    return weights, constants
