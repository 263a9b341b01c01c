"""From samples to vectors: each family counts a sample once, and a population sets the scale."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from stylome import parallel
from stylome.engine.sampling import Samples
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family, View
from stylome.features.scaling import Centred, Scaling
from stylome.saving import State
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols

_STRETCH_WORDS = 150

# Rows by the family's name, one for each sample.
Vectors = dict[str, Rows]


def counts_of(family: Family, samples: Samples | Analysis, by_stretch: bool = False) -> Rows:
    """A row for each sample: n-grams summed over its texts, anything else averaged by their length.

    With `by_stretch`, an n-gram counts once in 150 words: a habit recurs, but a subject comes in bursts.
    """
    samples = samples if isinstance(samples, Samples) else Samples.of(samples)
    pieces = samples.pieces
    if not isinstance(family, View):
        rows = family.count(pieces)
        if len(samples) == len(pieces):
            return rows
        return Rows.from_dense(_means(rows.dense(), pieces.words, samples.offsets))
    symbols = family.symbols(pieces)
    if not by_stretch:
        return count_ngrams(symbols, family.shortest, family.longest, samples.offsets)
    parts = np.maximum(1, np.rint(pieces.words / _STRETCH_WORDS).astype(np.int64))
    cut = replace(symbols, offsets=ragged.subdivided(symbols.offsets, parts))
    each = count_ngrams(cut, family.shortest, family.longest)
    return count_ngrams(
        Symbols(each.keys, each.offsets[ragged.offsets_of(parts)[samples.offsets]], parts), 1, 1
    )


def _means(matrix: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The weighted mean of each run of rows, passing over NaN."""
    present = np.isfinite(matrix)
    counted = present * weights[:, None].astype(np.float32)
    sums = np.add.reduceat(np.where(present, matrix, 0) * counted, offsets[:-1])
    totals = np.add.reduceat(counted, offsets[:-1])
    return np.divide(sums, totals, out=np.full_like(sums, np.nan), where=totals > 0)


def measurable(families: Sequence[Family], analysis: Analysis) -> tuple[list[Family], dict[str, str]]:
    """The families that these texts allow, and by title the reason for each other."""
    left_out = {family.title: why for family in families if (why := family.missing(analysis))}
    return [family for family in families if family.title not in left_out], left_out


def crowding(scalings: Iterable[Scaling]) -> float:
    """The mean cosine between a population's embeddings. The less the encoder knows of a kind of text, the
    more alike it finds all its writers; with no encoder, 1."""
    return next((float(one.mean @ one.mean) for one in scalings if isinstance(one, Centred)), 1.0)


class Vectorizer:
    """Families, with scalings fitted to a population. `left_out` gives the reason for each that was not."""

    def __init__(self, families: Sequence[Family], by_stretch: bool = False) -> None:
        self.families, self.by_stretch = list(families), by_stretch
        self.left_out: dict[str, str] = {}
        self.scalings: dict[str, Scaling] = {}

    def fit(self, population: Samples | Analysis) -> Vectors:
        """Learn from a population, and return its vectors."""
        self.fit_families(population.pieces if isinstance(population, Samples) else population)
        return self.fit_scalings(self.counts(population))

    def fit_families(self, analysis: Analysis) -> Self:
        """Learn what to count, such as the commonest words."""
        self.families, self.left_out = measurable(self.families, analysis)
        parallel.each(lambda family: family.fit(analysis), self.families)
        return self

    def counts(self, samples: Samples | Analysis) -> Vectors:
        """Unscaled, so that they serve for any population."""
        return dict(
            parallel.each(lambda one: (one.name, counts_of(one, samples, self.by_stretch)), self.families)
        )

    def fit_scalings(self, counts: Vectors) -> Vectors:
        self.scalings = {family.name: family.scaling() for family in self.families}
        return dict(parallel.each(lambda name: (name, self.scalings[name].fit(counts[name])), self.scalings))

    def scaled(self, counts: Vectors) -> Vectors:
        return dict(
            parallel.each(lambda name: (name, self.scalings[name].scaled(counts[name])), self.scalings)
        )

    def vectors(self, samples: Samples | Analysis) -> Vectors:
        """For each family, a row of length 1 for each sample."""
        return self.scaled(self.counts(samples))

    def state(self) -> dict[str, Any]:
        families = [one.state() | {"scaling": self.scalings[one.name].state()} for one in self.families]
        return {"families": families, "left_out": self.left_out}

    @classmethod
    def restored(cls, state: State, choice: FeatureChoice) -> Self:
        parts = state.parts("families")
        vectorizer = cls([choice.restored_family(part) for part in parts])
        vectorizer.left_out = state.get("left_out", dict[str, str])
        for family, part in zip(vectorizer.families, parts, strict=True):
            vectorizer.scalings[family.name] = family.scaling()
            vectorizer.scalings[family.name].restore(part.part("scaling"), family.n_features())
        state.require(0 < len(vectorizer.scalings) == len(parts), "families")
        return vectorizer
