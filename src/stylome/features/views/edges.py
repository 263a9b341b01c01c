"""The words with which clauses, sentences and lines open and close."""

import numpy as np

from stylome.features.family import View
from stylome.text.analysis import Analysis
from stylome.text.boundaries import CLAUSE, LINE, SENTENCE
from stylome.text.symbols import Symbols

_ALL = CLAUSE | SENTENCE | LINE


class Edges(View):
    name = "edges"
    title = "Opening and closing words"
    topical = True
    shortest = longest = 1

    def symbols(self, analysis: Analysis) -> Symbols:
        ends = (analysis.flags & _ALL).astype(np.uint32)
        before = np.roll(ends, 1)
        after = np.roll(ends, -1) * (analysis.is_word & (ends == 0))
        roles = before | ends << 3 | after << 6
        kept = np.flatnonzero(roles)
        offsets = np.searchsorted(kept, analysis.offsets)
        return Symbols(
            analysis.hashes[kept] + roles[kept], offsets, analysis.starts[kept], analysis.ends[kept]
        )

    def label(self, key: int, example: str) -> str:
        return f"{super().label(key, example.lower())} opening or closing a clause"
