"""Scores for a few samples with nobody to compare them with: each is cut up, and is its own yardstick."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from stylome.engine.calibration import shortness
from stylome.engine.sampling import Cutter, Span, divided, length, spans
from stylome.engine.scoring.collection import Collection
from stylome.features.family import Family
from stylome.text import ragged

_SHORTEST, _LONGEST = 12, 400


class ChunkContrasts:
    """`contrasts` `(n_sides, n_sides, n_scores)`: how alike chunks of two sides are, less how alike far
    chunks of one side are.

    A side is some rows of the cutter's texts, and gets at most `most[side]` chunks.
    """

    def __init__(
        self, cutter: Cutter, sides: Sequence[list[int]], most: Sequence[int], families: Sequence[Family]
    ) -> None:
        words = cutter.analysis.words
        size = float(np.clip(min(words[rows].sum() for rows in sides) / 4, _SHORTEST, _LONGEST))
        self.chunks = [_chunks(words, rows, size, count) for rows, count in zip(sides, most, strict=True)]
        self.shortness = float(shortness(length(self.chunks[0][0])))
        self.collection = Collection(cutter.samples([one for own in self.chunks for one in own]), families)
        matrices = np.stack(self.collection.matrices, axis=2)
        parts = [slice(*bounds) for bounds in pairwise(ragged.offsets_of(list(map(len, self.chunks))))]
        within = np.array(
            [
                matrices[part, part][_far(own)].mean(axis=0)
                for part, own in zip(parts, self.chunks, strict=True)
            ]
        )
        across = np.array([matrices[one, other].mean(axis=(0, 1)) for one, other in product(parts, parts)])
        self.contrasts = across.reshape(len(sides), len(sides), -1) - (within + within[:, None]) / 2

    def fused(self) -> np.ndarray:
        return self.contrasts @ self.collection.weights


def _chunks(words: np.ndarray, rows: list[int], size: float, most: int) -> list[list[Span]]:
    """At least three, of about `size` words."""
    total = int(words[rows].sum())
    if (count := max(3, round(total / size))) <= most:
        return divided(words, rows, count)
    starts = np.linspace(0, total - size, most).astype(int).tolist()
    return [spans(words, rows, int(size), start) for start in starts]


def _far(chunks: list[list[Span]]) -> np.ndarray:
    """The pairs from two texts or, if there is only one, from its two halves."""
    places = np.array([chunk[0][0] for chunk in chunks])
    if places[0] == places[-1]:
        places = np.arange(len(chunks)) * 2 // len(chunks)
    return places[:, None] != places
