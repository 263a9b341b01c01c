"""An author's writing as several samples of useful size, across which a habit can be seen to hold."""

from dataclasses import dataclass

import numpy as np

from stylome.features.histogram import Histogram
from stylome.features.tally import ratio
from stylome.tasks.describe.matrix import FeatureMatrix
from stylome.text import boundaries, ragged
from stylome.text.analysis import Analysis

_ENOUGH_TEXTS = 5
_PASSAGES, _SHORTEST_PASSAGE = 8, 200
_SHORT_TEXT = 150


@dataclass
class Samples:
    """`matrix` has a row for each sample, author by author. `pieces` are the texts, or passages of them."""

    matrix: np.ndarray
    offsets: np.ndarray
    pieces: Analysis
    piece_matrix: np.ndarray
    piece_offsets: np.ndarray
    sources: np.ndarray  # The text of each piece.
    # `(n_authors, n_features)`: a feature over all of an author's writing is its total over its base,
    # which is their words or, for a share of sentences and the like, their number of those.
    totals: np.ndarray
    bases: np.ndarray

    def pooled(self, author: int | None = None) -> np.ndarray:
        """Each feature over all that an author wrote, or over the whole corpus."""
        rows = slice(None) if author is None else slice(author, author + 1)
        return ratio(self.totals[rows].sum(axis=0), self.bases[rows].sum(axis=0))

    def pooled_others(self, author: int) -> np.ndarray:
        totals, bases = (own.sum(axis=0) - own[author] for own in (self.totals, self.bases))
        return ratio(totals, bases).round(9)

    def kind(self, author: int) -> str:
        own = self.sources[slice(*self.piece_offsets[author : author + 2])]
        return "texts" if len(set(own)) == len(own) == np.diff(self.offsets)[author] else "samples"


def samples_of(analysis: Analysis, labels: np.ndarray, sheet: FeatureMatrix) -> Samples:
    """Too few texts are cut into passages, and very short ones pooled. `labels` ascend from 0."""
    totals = np.bincount(labels, analysis.words)
    few = np.bincount(labels) < _ENOUGH_TEXTS
    sizes = np.where(few, np.maximum(_SHORTEST_PASSAGE, totals / _PASSAGES), np.inf)
    bounds = passages(analysis, sizes[labels])
    sources = bounds[0]
    pieces = analysis if len(sources) == len(analysis) else analysis.cut(*bounds)
    matrix, authors = sheet.matrix(pieces), labels[sources]
    firsts = _pools(pieces.words, authors, np.minimum(_SHORT_TEXT, totals / _ENOUGH_TEXTS / 2))
    pooled = matrix
    if len(firsts) < len(matrix):
        weights = np.isfinite(matrix) * pieces.words[:, None].astype(np.float32)
        pooled = ratio(
            np.add.reduceat(np.nan_to_num(matrix) * weights, firsts), np.add.reduceat(weights, firsts)
        )
    offsets, piece_offsets = (ragged.offsets_of(np.bincount(own)) for own in (authors[firsts], authors))
    return Samples(
        pooled,
        offsets,
        pieces,
        matrix,
        piece_offsets,
        sources,
        *_sums(sheet, pieces, matrix, piece_offsets[:-1]),
    )


def _sums(sheet: FeatureMatrix, pieces: Analysis, matrix: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """The `totals` and `bases` of `Samples`, for authors whose pieces begin at `firsts`."""
    sums = np.empty((2, len(firsts), matrix.shape[1]))
    for family, columns in sheet.columns():
        bases = pieces.words[:, None]
        if isinstance(family, Histogram):
            things = [np.bincount(found.texts, minlength=len(pieces)) for found in family.sized(pieces)]
            bases = np.repeat(np.transpose(things), [len(scale.names()) for scale in family.scales], axis=1)
        bases = bases * np.isfinite(matrix[:, columns])
        sums[:, :, columns] = [
            np.add.reduceat(own, firsts) for own in (np.nan_to_num(matrix[:, columns]) * bases, bases)
        ]
    return sums


def passages(analysis: Analysis, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `Analysis.passage_bounds`, but cut between sentences where one ends near enough."""
    rows, firsts, stops = analysis.passage_bounds(sizes)
    inner = np.flatnonzero(np.diff(rows) == 0)
    if len(inner):
        ends = np.flatnonzero(analysis.flags & boundaries.SENTENCE) + 1
        cuts, room = stops[inner], (stops[inner + 1] - stops[inner]) // 2
        later = ends.take(ends.searchsorted(cuts), mode="clip")
        stops[inner] = firsts[inner + 1] = np.where((later >= cuts) & (later - cuts < room), later, cuts)
    return rows, firsts, stops


def _pools(words: np.ndarray, authors: np.ndarray, least: np.ndarray) -> np.ndarray:
    """The first piece of each sample. One closes once it has its author's `least` words."""
    firsts, held, last = [], 0, -1
    for piece, (size, author) in enumerate(zip(words.tolist(), authors.tolist(), strict=True)):
        if author != last or held >= least[author]:
            firsts.append(piece)
            held = 0
        held, last = held + size, author
    return np.array(firsts)
