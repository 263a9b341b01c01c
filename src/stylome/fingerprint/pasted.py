"""Passages of an author's own texts, found where only their fingerprint is kept."""

import numpy as np

from stylome.engine.copies import SHORTEST_PASSAGE, Passage
from stylome.fingerprint.indexing import view_keys
from stylome.fingerprint.scorer import Scorer
from stylome.text.analysis import Analysis
from stylome.text.ngrams import ngram_keys

_SHORTEST_RUN, _FEWEST_OWN = SHORTEST_PASSAGE + 4, 6
_MOST_HOLDERS = 0.01


def pasted_from(scorer: Scorer, text: Analysis, author: int) -> list[Passage]:
    """Runs in which the author has every pair of neighbouring tokens, and several that hardly anyone has."""
    holders, found = scorer.index.find(view_keys(ngram_keys(text.hashes, 2), 0))
    is_held = scorer.index.levels(np.array([author]), found)[:, 0] > 0
    firsts, stops = np.flatnonzero(np.diff(is_held, prepend=False, append=False)).reshape(-1, 2).T
    rare = np.append(0, np.cumsum(holders <= max(1, _MOST_HOLDERS * len(scorer.authors))))
    kept = (stops - firsts >= _SHORTEST_RUN) & (rare[stops] - rare[firsts] >= _FEWEST_OWN)
    return [
        Passage(
            0, int(text.starts[first]), int(text.ends[last]), int(text.is_word[first : last + 1].sum()), 0
        )
        for first, last in zip(firsts[kept], stops[kept], strict=True)
    ]
