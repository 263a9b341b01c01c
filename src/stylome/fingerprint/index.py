"""Several segments of postings searched as one, with tokens weighted by how few authors hold them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from stylome.allocation import empty
from stylome.fingerprint.postings import VIEWS, Postings
from stylome.fingerprint.sampling import as_if_sampled
from stylome.jit import kernel
from stylome.text import ragged
from stylome.text.rows import Rows

_WEIGHT_POWER, _WEIGHT_UNIT, _LEAST_WEIGHT = 0.75, 24, 3
# A small library's mean match says little, so it is joined by this many authors of a typical match.
_MADE_UP_AUTHORS, _TYPICAL_MATCH = 20, 1.5


class Index:
    """Author `i` is row `rows[i]` of segment `homes[i]`. A row that is nobody's has been superseded."""

    def __init__(self, segments: Sequence[Postings], homes: np.ndarray, rows: np.ndarray) -> None:
        self.segments = list(segments)
        self.firsts = ragged.offsets_of([segment.width for segment in segments])
        self.slots = (self.firsts[homes] + rows).astype(np.uint32)

    def __len__(self) -> int:
        return len(self.slots)

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """How many rows hold each key, and where each segment has it."""
        holding = np.zeros(len(keys), np.int32)
        return holding, [segment.find(keys, holding) for segment in self.segments]

    def sums(self, queries: Rows, weights: np.ndarray, found: Sequence[np.ndarray]) -> np.ndarray:
        """Weight times level over the shared tokens, by query, view and slot."""
        sums = np.zeros((len(queries), VIEWS, self.firsts[-1]), np.uint32)
        for segment, places, first in zip(self.segments, found, self.firsts.tolist(), strict=False):
            segment.add(queries.offsets, queries.keys, places, weights, sums, first)
        return sums

    def matches(
        self, queries: Rows, words: np.ndarray | None = None, writers: np.ndarray | None = None
    ) -> tuple[np.ndarray, ...]:
        """Each author's sum over the mean author's, by query, view and author; those means; the weights.

        Queries drawn from authors in the index name their `writers`, who are then left out of both.
        """
        holding, found = self.find(queries.keys)
        weights = self._weights.take(holding - (writers is not None), mode="clip")
        if words is not None:
            weights = as_if_sampled(weights, queries, words)
        sums = self.sums(queries, weights, found)
        if writers is not None:
            sums[np.arange(len(queries)), :, self.slots[writers]] = 0
        authors = len(self) - (writers is not None)
        return *_relative(sums, self.slots, queries.offsets, queries.keys, weights, authors), weights

    def levels(self, authors: np.ndarray, found: Sequence[np.ndarray]) -> np.ndarray:
        """uint8 `(n_keys, n_authors)`, for keys that `find` has placed; 0 where an author lacks one."""
        slots, levels = self.slots[authors], np.empty((len(found[0]), len(authors)), np.uint8)
        homes = np.searchsorted(self.firsts, slots, side="right") - 1
        for home in np.unique(homes).tolist():
            own = homes == home
            levels[:, own] = self.segments[home].levels(slots[own] - self.firsts[home], found[home])
        return levels

    @cached_property
    def _weights(self) -> np.ndarray:
        rows = sum(segment.rows for segment in self.segments)
        rarity = np.log((rows + 1) / (np.arange(rows + 1) + 0.5))
        return np.clip(np.rint(_WEIGHT_UNIT * rarity**_WEIGHT_POWER), _LEAST_WEIGHT, 255).astype(np.uint8)


@kernel
def _relative(
    sums: np.ndarray,
    slots: np.ndarray,
    offsets: np.ndarray,
    keys: np.ndarray,
    weights: np.ndarray,
    authors: int,
) -> tuple[np.ndarray, np.ndarray]:
    matches = empty((len(sums), VIEWS, len(slots)), np.float32)
    means = empty((len(sums), VIEWS), np.float32)
    for query in range(len(sums)):
        for view in range(VIEWS):
            weight, total, own, out = 1, 0, sums[query, view], matches[query, view]
            for at in range(np.uint64(offsets[query]), np.uint64(offsets[query + 1])):
                weight += weights[at] * (keys[at] % VIEWS == view)
            for author in range(len(slots)):
                total += own[slots[author]]
                out[author] = own[slots[author]]
            mean = np.float32(
                (total + _MADE_UP_AUTHORS * _TYPICAL_MATCH * weight) / (authors + _MADE_UP_AUTHORS)
            )
            for author in range(len(slots)):
                out[author] /= mean
            means[query, view] = mean
    return matches, means
