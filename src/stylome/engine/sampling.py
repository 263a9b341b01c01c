"""Samples of a set length, each made of whole texts and parts of texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylome.text import ragged
from stylome.text.analysis import Analysis

# A text's row, and its words first..stop.
Span = tuple[int, int, int]

_THINNED_PARTS = 12


def spans(words: np.ndarray, rows: Sequence[int], size: int, start: int = 0) -> list[Span]:
    """`size` words from `start` on, with the texts `rows` laid end to end."""
    taken = []
    for row in rows:
        if start + size <= 0:
            break
        if start < words[row]:
            taken.append((row, max(0, start), min(int(words[row]), start + size)))
        start -= int(words[row])
    return taken


def length(taken: Sequence[Span]) -> int:
    return sum(stop - first for _, first, stop in taken)


def divided(words: np.ndarray, rows: Sequence[int], parts: int) -> list[list[Span]]:
    """The texts `rows` in equal parts."""
    edges = np.linspace(0, words[list(rows)].sum(), parts + 1).astype(int).tolist()
    return [spans(words, rows, edges[part + 1] - edges[part], edges[part]) for part in range(parts)]


def spaced(words: np.ndarray, rows: Sequence[int], size: int, most: int) -> list[list[Span]]:
    """Up to `most` samples of `size` words, from the first word to the last."""
    total = int(words[list(rows)].sum())
    starts = np.linspace(0, max(0, total - size), min(most, -(-total // size))).astype(int)
    return [spans(words, rows, size, start) for start in starts.tolist()]


def thinned(words: np.ndarray, rows: Sequence[int], size: int) -> list[Span]:
    """The texts whole or, if they have over `size` words, that many from all along them. Never no span."""
    total = int(words[list(rows)].sum())
    parts = (
        [spans(words, rows, total)]
        if total <= size
        else spaced(words, rows, size // _THINNED_PARTS, _THINNED_PARTS)
    )
    return [span for part in parts for span in part] or [(rows[0], 0, 0)]


@dataclass(eq=False, repr=False)
class Samples:
    """Sample `i` is the `pieces` at `offsets[i]:offsets[i + 1]`."""

    pieces: Analysis
    offsets: np.ndarray

    @staticmethod
    def of(analysis: Analysis, labels: np.ndarray | None = None) -> "Samples":
        """Each text as a sample or, with sorted `labels` from 0 up, each label's texts."""
        sizes = np.ones(len(analysis), np.int64) if labels is None else np.bincount(labels)
        return Samples(analysis, ragged.offsets_of(sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def words(self) -> np.ndarray:
        return ragged.row_sums(self.pieces.words, self.offsets)


class Cutter:
    """Cuts analysed texts at their words."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self._word_tokens = np.append(np.flatnonzero(analysis.is_word), 0)
        self._word_offsets = ragged.offsets_of(analysis.words)

    def tokens(self, taken: Sequence[Span]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The row, first token and stop of each span. Punctuation stays with the word before it."""
        rows, firsts, stops = np.array(taken, np.int64).reshape(-1, 3).T
        edges, before = self.analysis.offsets, self._word_offsets[rows]
        whole = stops == self.analysis.words[rows]
        return (
            rows,
            np.where(firsts == 0, edges[rows], self._word_tokens[before + firsts]),
            np.where(whole, edges[rows + 1], self._word_tokens[before + stops]),
        )

    def samples(self, samples: Sequence[Sequence[Span]]) -> Samples:
        pieces = self.analysis.cut(*self.tokens([span for sample in samples for span in sample]))
        return Samples(pieces, ragged.offsets_of([len(sample) for sample in samples]))
