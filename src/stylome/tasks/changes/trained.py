"""Changes of writer as labelled documents show them."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from stylome import parallel, progress
from stylome.features.choice import FeatureChoice
from stylome.features.family import View
from stylome.learn.logistic import Logistic, sigmoid
from stylome.learn.metrics import macro_f1
from stylome.learn.network import Network
from stylome.saving import Stored
from stylome.tasks.changes.cues import Cues, Matrices, cue_matrices
from stylome.tasks.changes.habits import Habits, presence
from stylome.tasks.changes.untrained import Judgement, Untrained
from stylome.tasks.similarity import Between, Similarity
from stylome.text import ragged
from stylome.text.rows import Rows

Documents = list[list[str]]

# With fewer boundaries than the first, only the built-in probabilities are adjusted. With more than the
# second, they add nothing to what is learnt.
FEWEST_BOUNDARIES, _AMPLE_BOUNDARIES = 400, 3000
_POPULATION, _POPULATION_SHARE = 800, 0.12
_REACH, _BLOCK, _BATCH_CHARACTERS = 3, 250, 3_000_000


@dataclass(eq=False, repr=False)
class Evidence:
    """A row for each boundary, but in `present` for each paragraph.

    `pairs[k]` compares the paragraph `before` a boundary with the one `k + 1` later.
    """

    offsets: np.ndarray
    pairs: np.ndarray
    lengths: np.ndarray
    cues: Matrices
    present: np.ndarray
    before: np.ndarray


class Adjusted(Stored):
    """The built-in probabilities, recalibrated on a few documents."""

    def __init__(self, choice: FeatureChoice) -> None:
        self.choice = choice

    def fit(self, documents: Documents, changes: list[np.ndarray]) -> Self:
        truth, scores = np.concatenate(changes), untrained_log_odds(documents, self.choice)
        self.logistic = Logistic([1.0]).fit(scores, truth, strength=5.0, balanced=False, non_negative=True)
        self.threshold = _best_threshold(sigmoid(self.logistic.log_odds(scores)), truth)
        return self

    def judgements(self, documents: Documents) -> list[Judgement]:
        probabilities = sigmoid(self.logistic.log_odds(untrained_log_odds(documents, self.choice)))
        return _judgements(probabilities, documents, self.threshold)


class Trained(Stored):
    """Some documents serve as the population; the rest teach a network what a change looks like."""

    def __init__(self, choice: FeatureChoice) -> None:
        self.choice = choice

    def fit(self, documents: Documents, changes: list[np.ndarray]) -> Self:
        paragraphs = np.cumsum([len(document) for document in documents])
        wanted = min(_POPULATION, _POPULATION_SHARE * paragraphs[-1])
        aside = min(1 + int(np.searchsorted(paragraphs, wanted)), len(documents) - 1)
        population = [paragraph for document in documents[:aside] for paragraph in document][:_POPULATION]
        self.similarity = Similarity(self.choice.families()).fit(self.choice.analyse(population))
        documents, truth = documents[aside:], np.concatenate(changes[aside:])
        self.leans_on_built_in = len(truth) < _AMPLE_BOUNDARIES
        evidence = self._evidence(documents)
        with progress.stage("Learning", 2) as advance:
            self.cues, cues = Cues().fit(evidence.cues, truth, ragged.owners(evidence.offsets))
            self.habits = Habits().fit(evidence.present, evidence.before, truth)
            advance(1)
            own = self._own(evidence, cues, documents)
            self.mean, self.deviation = own.mean(axis=0), own.std(axis=0) + 1e-6
            self.first = Logistic(np.zeros(own.shape[1]))
            self.first.fit((own - self.mean) / self.deviation, truth, strength=30.0, balanced=False)
            inputs = self._inputs(evidence, own)
            self.network = Network.fitted(inputs, truth * 1.0, strength=50.0, units=10, steps=80)
        self.threshold = _best_threshold(sigmoid(self.network.log_odds(inputs)), truth)
        return self

    def judgements(self, documents: Documents) -> list[Judgement]:
        judgements = []
        sizes = ragged.offsets_of([sum(map(len, document)) for document in documents])
        for first, stop in parallel.blocks(sizes, _BATCH_CHARACTERS):
            evidence = self._evidence(batch := documents[first:stop])
            inputs = self._inputs(evidence, self._own(evidence, self.cues.scores(evidence.cues), batch))
            judgements += _judgements(sigmoid(self.network.log_odds(inputs)), batch, self.threshold)
        return judgements

    def _evidence(self, documents: Documents) -> Evidence:
        analysis = self.choice.analyse([paragraph for document in documents for paragraph in document])
        vectors, families = self.similarity.space.vectors(analysis), self.similarity.space.families
        with progress.stage("Comparing paragraphs", len(families)) as advance:
            pairs = []
            for family in families:
                pairs.append(self._neighbours(family.name, vectors[family.name], isinstance(family, View)))
                advance(1)
        counts = np.array([len(document) for document in documents])
        before = np.delete(np.arange(len(analysis)), counts.cumsum() - 1)
        sizes = np.log1p([analysis.words, np.diff(analysis.bounds)]).T
        cues = {name: matrix[before] for name, matrix in cue_matrices(analysis, vectors, families).items()}
        lengths = np.hstack([sizes[before], sizes[before + 1]])
        likeness, present = np.concatenate(pairs, axis=2)[:, before], presence(analysis, families)
        return Evidence(ragged.offsets_of(counts - 1), likeness, lengths, cues, present, before)

    def _neighbours(self, name: str, rows: Rows, is_view: bool) -> np.ndarray:
        """One family's likeness of each paragraph to the next few."""
        found = np.zeros((_REACH, len(rows), 3 if is_view else 1), np.float32)

        def fill(first: int) -> None:
            placed = self.similarity.backgrounds[name].place(
                rows.part(first, min(first + _BLOCK + _REACH, len(rows)))
            )
            between = Between(placed, placed)
            kinds = (
                [between.standardised, between.whitened, between.plain] if is_view else [between.standardised]
            )
            for step in range(_REACH):
                values = np.column_stack([matrix.diagonal(step + 1)[:_BLOCK] for matrix in kinds])
                found[step, first : first + len(values)] = values

        parallel.each(fill, range(0, len(rows), _BLOCK))
        return np.arcsinh(found)

    def _own(self, evidence: Evidence, cues: np.ndarray, documents: Documents) -> np.ndarray:
        built_in = [untrained_log_odds(documents, self.choice)] if self.leans_on_built_in else []
        habits = self.habits.evidence(evidence.present, evidence.before, evidence.offsets)
        return np.hstack([evidence.pairs[0], cues, habits, evidence.lengths, *built_in])

    def _inputs(self, evidence: Evidence, own: np.ndarray) -> np.ndarray:
        """Each boundary's own evidence, and a first verdict on it, on those near it and on its document."""
        verdict = self.first.log_odds((own - self.mean) / self.deviation)
        width = evidence.pairs.shape[2]
        unlike = (evidence.pairs - self.mean[:width]) / self.deviation[:width] @ self.first.weights[:width]
        documents, counts = ragged.owners(evidence.offsets), np.diff(evidence.offsets)
        before = np.arange(len(own)) - evidence.offsets[documents]
        after = counts[documents] - 1 - before

        def near(values: np.ndarray, shift: int, reach: int = 0) -> np.ndarray:
            return np.roll(values, -shift) * ((before + shift >= 0) & (after >= shift + reach))

        context = [near(verdict, shift) for shift in (-2, -1, 0, 1, 2)]
        context += [
            near(unlike[step], shift, step) for step in range(_REACH) for shift in range(-step - 1, 2)
        ]
        context += [near(evidence.lengths[:, 0], -1), near(evidence.lengths[:, 2], 1)]
        context += [before == 0, after == 0, np.log1p(before), np.log1p(after), np.log(counts[documents])]
        for values in (verdict, sigmoid(verdict), unlike[0], evidence.lengths[:, 0]):
            context.append((ragged.row_sums(values, evidence.offsets) / counts)[documents])
        context.append(np.maximum.reduceat(verdict, evidence.offsets[:-1])[documents] - verdict)
        rank = np.argsort(np.lexsort((-verdict, documents))) - evidence.offsets[documents]
        return np.column_stack([own, *context, np.log1p(rank), 1 / counts[documents]])


def untrained_log_odds(documents: Documents, choice: FeatureChoice) -> np.ndarray:
    with progress.stage("Reading documents", len(documents)) as advance:
        found = []
        for document in documents:
            found.append(Untrained(choice.analyse(document), choice).judgement().probabilities)
            advance(1)
    shares = np.concatenate(found).clip(0.005, 0.995)[:, None]
    return np.log(shares / (1 - shares))


def _best_threshold(probabilities: np.ndarray, truth: np.ndarray) -> float:
    """For macro F1. Between even odds and the share of changes; few boundaries cannot place it finer."""
    thresholds = np.linspace(0.5, (truth.sum() + 1) / (len(truth) + 2), 7)[:5]
    return float(max(thresholds, key=lambda above: macro_f1(truth * 1, (probabilities > above) * 1)))


def _judgements(probabilities: np.ndarray, documents: Documents, threshold: float) -> list[Judgement]:
    offsets = ragged.offsets_of([len(document) - 1 for document in documents])
    parts = (probabilities[first:stop] for first, stop in pairwise(offsets))
    return [Judgement(own, own > threshold, float(1 - np.prod(1 - own))) for own in parts]
