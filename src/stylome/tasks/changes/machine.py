"""Which paragraphs of a document read as machine-written."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylome.tasks.changes.result import Passage
from stylome.tasks.changes.untrained import units_of
from stylome.tasks.profile.built_in.machine import RUN_WORDS, above_bar, beyond_chance, clear_pieces
from stylome.text import ragged
from stylome.text.analysis import Analysis

_PIECE_WORDS = 35


def machine_spans(paragraphs: Analysis, passages: Sequence[Passage]) -> list[tuple[int, int]]:
    """Paragraphs first..stop: runs that read so, if too many for chance, and passages too strong for it."""
    pieces, sizes = _runs(paragraphs, passages, _PIECE_WORDS)
    marks = np.repeat(clear_pieces([pieces])[0], sizes)
    runs, sizes = _runs(paragraphs, passages, RUN_WORDS)
    found = above_bar(runs)
    if beyond_chance(found):
        # A run that overlaps a strong passage would only blur its edges.
        marks |= np.repeat(found & (ragged.row_sums(marks, ragged.offsets_of(sizes)) == 0), sizes)
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _runs(paragraphs: Analysis, passages: Sequence[Passage], words: int) -> tuple[list[str], np.ndarray]:
    """Texts of at least that length, each within one passage, and how many paragraphs each has."""
    starts = [
        one.first + units_of(paragraphs.words[one.first : one.stop], len(paragraphs), words)[:-1]
        for one in passages
    ]
    bounds = np.concatenate([*starts, [len(paragraphs)]])
    return ["\n\n".join(paragraphs.texts[first:stop]) for first, stop in pairwise(bounds)], np.diff(bounds)
