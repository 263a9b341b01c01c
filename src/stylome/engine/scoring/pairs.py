"""Named scores for pairs of samples, against a population that the user gave."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from stylome import parallel
from stylome.engine.fusion import score_name
from stylome.engine.population import Between, Population
from stylome.engine.representation import Vectorizer, counts_of, crowding
from stylome.engine.sampling import Samples
from stylome.engine.scoring.lambdag import LambdaG
from stylome.features.family import Family, Measures, View
from stylome.features.scaling import Commonest, TfIdf

LAMBDAG = "lambdag"
_PENALTY = 0.5
_COMMONEST = 150

Name = tuple[str, str]


@dataclass(eq=False, repr=False)
class PairScores:
    """`values` has `(n_pairs,)` by name. `differences` has, by name, each pair's distance in each feature."""

    values: dict[Name, np.ndarray]
    differences: dict[Name, np.ndarray] = field(default_factory=dict)

    def matrix(self, classifiers: Mapping[Name, np.ndarray]) -> np.ndarray:
        """`(n_pairs, n_scores)`: the values, then each `difference_classifier`'s. Far ones are drawn in."""
        learnt = [self.differences[name] @ own[:-1] + own[-1] for name, own in classifiers.items()]
        return 4 * np.arcsinh(np.column_stack([*self.values.values(), *learnt]) / 4)

    def mean(self) -> "PairScores":
        return PairScores(
            *(
                {name: own.mean(axis=0, keepdims=True) for name, own in part.items()}
                for part in vars(self).values()
            )
        )

    @staticmethod
    def stacked(parts: Sequence["PairScores"]) -> "PairScores":
        return PairScores(
            {name: np.concatenate([part.values[name] for part in parts]) for name in parts[0].values},
            {
                name: np.concatenate([part.differences[name] for part in parts])
                for name in parts[0].differences
            },
        )


class Representation:
    """A population's samples, counted once, from which a scorer can be made of any part of them."""

    def __init__(self, families: Sequence[Family], samples: Samples, seed: int) -> None:
        self.vectorizer = Vectorizer(families, by_stretch=True).fit_families(samples.pieces)
        self.counts, self._samples, self._seed = self.vectorizer.counts(samples), samples, seed

    @cached_property
    def grammar(self) -> LambdaG:
        return LambdaG(self._samples, self._seed)

    @cached_property
    def commonest(self) -> dict[str, Commonest]:
        """Each view's commonest n-grams. They are the same for every part, so that differences line up."""
        scalings = {
            one.name: Commonest(_COMMONEST) for one in self.vectorizer.families if isinstance(one, View)
        }
        parallel.each(lambda name: scalings[name].fit(self.counts[name]), scalings)
        return scalings


class PairScorer:
    """Against the population's samples `rows`. Nothing that is fitted here has seen any other."""

    def __init__(self, population: Representation, rows: np.ndarray) -> None:
        self._population, self._rows, self._vectorizer = population, rows, copy(population.vectorizer)
        vectors = self._vectorizer.fit_scalings(
            {name: own.select(rows) for name, own in population.counts.items()}
        )

        def indexed(name: str) -> tuple[str, Population]:
            scaling = self._vectorizer.scalings[name]
            vocabulary = scaling.vocabulary if isinstance(scaling, TfIdf) else None
            return name, Population(vectors[name], _PENALTY, vocabulary)

        self._populations = dict(parallel.each(indexed, vectors))
        self.crowding = crowding(self._vectorizer.scalings.values())

    def scores(self, samples: Samples, known: int, pairs: np.ndarray, kinds: Collection[str]) -> PairScores:
        """`pairs` has one of the first `known` samples, and one of the rest, each from 0 up."""
        found = PairScores({})
        for part in parallel.each(
            lambda one: self._of_family(one, samples, known, pairs, kinds), self._vectorizer.families
        ):
            found.values |= part.values
            found.differences |= part.differences
        if LAMBDAG in kinds:
            grammar = self._population.grammar
            ours, theirs = map(grammar.sentences(samples).select, np.split(np.arange(len(samples)), [known]))
            found.values[LAMBDAG, LAMBDAG] = grammar.scores(ours, theirs, pairs, self._rows)
        return found

    def _of_family(
        self, family: Family, samples: Samples, known: int, pairs: np.ndarray, kinds: Collection[str]
    ) -> PairScores:
        name, (left, right) = family.name, pairs.T
        counts = counts_of(family, samples, self._vectorizer.by_stretch)
        placed = self._populations[name].place(self._vectorizer.scalings[name].scaled(counts))
        between, found = Between(placed, slice(known), slice(known, None)), PairScores({})
        if "cosine" in kinds:
            found.values[score_name(family, "cosine")] = between.standardised[left, right]
        if "whitened" in kinds and not isinstance(family, Measures):
            found.values[score_name(family, "whitened")] = between.whitened_margin[left, right]
        if "rank" in kinds and not isinstance(family, Measures):
            cosines, peers = between.whitened[left, right], np.sort(placed.whitened_peers, axis=1)
            ranks = _ranks(peers, left, cosines) + _ranks(peers, known + right, cosines)
            found.values[score_name(family, "rank")] = ranks
        if "difference" in kinds:
            commonest = self._population.commonest.get(name)
            vectors = (commonest.scaled(counts) if commonest else placed.rows).dense()
            found.differences[score_name(family, "difference")] = np.abs(
                vectors[left] - vectors[known + right]
            )
        return found


def _ranks(peers: np.ndarray, rows: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """Minus the log of the share of a row's sorted `peers` who are nearer to it than its partner is."""
    nearer = np.empty(len(rows))
    for row in np.unique(rows):
        nearer[rows == row] = peers.shape[1] - np.searchsorted(peers[row], cosines[rows == row])
    return -np.log((nearer + 1) / (peers.shape[1] + 1))


def difference_classifier(differences: np.ndarray, same: np.ndarray, penalty: float = 300) -> np.ndarray:
    """Ridge on one family's differences, both outcomes weighing alike: its weights, then its constant."""
    mean, scale = differences.mean(axis=0), 1 / (differences.std(axis=0) + 1e-3)
    roots = np.sqrt(max(1, same.sum()) / np.bincount(same)[same.astype(int)]).astype(np.float32)
    rows = np.column_stack([(differences - mean) * scale, np.ones(len(same), np.float32)]) * roots[:, None]
    gram = rows.T @ rows + np.diag(np.append(np.full(len(mean), penalty), 1e-3))
    weights = np.linalg.solve(gram, np.where(same, roots, -roots) @ rows)
    return np.append(weights[:-1] * scale, weights[-1] - (weights[:-1] * scale) @ mean)
