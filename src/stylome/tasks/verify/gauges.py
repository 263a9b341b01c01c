"""Each feature family's vectors for samples that may join several texts."""

from dataclasses import dataclass, replace

import numpy as np

from stylome.features.family import Family, Measures, View
from stylome.features.scaling import Commonest
from stylome.tasks.verify.samples import Samples
from stylome.text import ragged
from stylome.text.ngrams import count_ngrams
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols

_STRETCH_WORDS = 150
_COMMONEST = 150
_STRETCHES_TO_RANK_BY = 800


@dataclass(eq=False, repr=False)
class Vectors:
    """Rows of length 1: `dense` for measures or the commonest n-grams, `sparse` for all n-grams."""

    dense: np.ndarray
    sparse: Rows | None = None


class Gauge:
    """A family of named measures, averaged over a sample's texts by their length."""

    def __init__(self, family: Family) -> None:
        self.family, self.scaling = family, family.scaling()

    def vectors(self, samples: Samples, fit: bool = False) -> Vectors:
        """`fit` first takes the samples as the population."""
        measures = self.family.count(samples.pieces).dense()
        rows = Rows.from_dense(_means(measures, samples.pieces.words, samples.offsets))
        return Vectors((self.scaling.fit(rows) if fit else self.scaling.scaled(rows)).dense())


class NgramGauge(Gauge):
    """An n-gram counts once in each stretch of a sample: a habit recurs, where a subject comes in bursts."""

    def vectors(self, samples: Samples, fit: bool = False) -> Vectors:
        stretches, words, offsets = self._stretches(samples)
        if fit:
            some = np.arange(0, len(stretches), 1 + len(stretches) // _STRETCHES_TO_RANK_BY)
            self.commonest = Commonest(_COMMONEST)
            self.commonest.fit(stretches.select(some))
        dense = _means(self.commonest.scaled(stretches).dense(), words, offsets)
        dense /= np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
        spread = count_ngrams(Symbols(stretches.keys, stretches.offsets[offsets], words), 1, 1)
        return Vectors(dense, self.scaling.fit(spread) if fit else self.scaling.scaled(spread))

    def _stretches(self, samples: Samples) -> tuple[Rows, np.ndarray, np.ndarray]:
        """Counts and words for each stretch, and the offsets that bound each sample's stretches."""
        pieces, family = samples.pieces, self.family
        if not isinstance(family, View):
            return family.count(pieces), pieces.words, samples.offsets
        symbols = family.symbols(pieces)
        parts = np.maximum(1, np.rint(pieces.words / _STRETCH_WORDS).astype(np.int64))
        offsets = ragged.offsets_of(parts)
        rows = ragged.owners(offsets)
        steps = np.diff(symbols.offsets)[rows] * (np.arange(len(rows)) - offsets[rows]) // parts[rows]
        cut = replace(symbols, offsets=np.append(symbols.offsets[rows] + steps, symbols.offsets[-1]))
        counts = count_ngrams(cut, family.shortest, family.longest)
        return counts, (pieces.words / parts)[rows], offsets[samples.offsets]


def gauge_for(family: Family) -> Gauge:
    return Gauge(family) if isinstance(family, Measures) else NgramGauge(family)


def _means(matrix: np.ndarray, weights: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The weighted mean of each run of rows, passing over NaN."""
    present = np.isfinite(matrix)
    counted = present * weights[:, None].astype(np.float32)
    sums = np.add.reduceat(np.where(present, matrix, 0) * counted, offsets[:-1])
    totals = np.add.reduceat(counted, offsets[:-1])
    return np.divide(sums, totals, out=np.full_like(sums, np.nan), where=totals > 0)
