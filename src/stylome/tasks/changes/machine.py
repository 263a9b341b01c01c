"""Which paragraphs of a document read as machine-written."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from stylome.tasks.changes.result import Passage
from stylome.tasks.changes.untrained import units_of
from stylome.tasks.profile.built_in.machine import beyond_chance, machine_written
from stylome.text.analysis import Analysis

_RUN_WORDS = 120


def machine_spans(paragraphs: Analysis, passages: Sequence[Passage]) -> list[tuple[int, int]]:
    """Paragraphs first..stop. They are judged in runs long enough to tell, each within one passage."""
    starts = [
        one.first + units_of(paragraphs.words[one.first : one.stop], len(paragraphs), _RUN_WORDS)[:-1]
        for one in passages
    ]
    bounds = np.concatenate([*starts, [len(paragraphs)]])
    found = machine_written(["\n\n".join(paragraphs.texts[first:stop]) for first, stop in pairwise(bounds)])
    if not beyond_chance(found):
        return []
    edges = bounds[np.flatnonzero(np.diff(found, prepend=False, append=False))].tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
