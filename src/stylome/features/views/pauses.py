"""Punctuation patterns: the marks, the spacing around them, and only the case of the words between."""

import re

import numpy as np

from stylome.features.family import View
from stylome.text import boundaries, unicode
from stylome.text.analysis import Analysis
from stylome.text.symbols import Symbols

_WORDS = re.compile(r"[^\W\d]+(?:[ '’][^\W\dA-Z][^\W\d]*)*")


class Pauses(View):
    name = "pauses"
    title = "Punctuation patterns"

    def __init__(self, shortest: int = 1, longest: int = 4) -> None:
        self.shortest, self.longest = shortest, longest

    def symbols(self, analysis: Analysis) -> Symbols:
        marks = np.flatnonzero(~analysis.is_word)
        first = analysis.bounds[analysis.owners[marks]] + analysis.starts[marks]
        ids = analysis.kinds.astype(np.uint32)
        ids[marks] = unicode.PLAIN[analysis.characters[first]] + 8
        gaps = (np.roll(analysis.starts, -1) - analysis.ends).clip(0, 2).astype(np.uint32)
        ends_line = (analysis.flags & boundaries.LINE) > 0
        ids = ids * 4 + np.where(ends_line, 3, gaps)
        # A run of like words is one symbol.
        kept = np.flatnonzero((ids != np.roll(ids, 1)) | ~analysis.is_word | np.roll(ends_line, 1))
        lasts = np.append(kept[1:], len(ids))[: len(kept)] - 1
        offsets = np.searchsorted(kept, analysis.offsets)
        return Symbols(ids[kept], offsets, analysis.starts[kept], analysis.ends[lasts])

    def label(self, key: int, example: str) -> str:
        return super().label(key, _WORDS.sub(lambda run: "Word" if run[0][0].isupper() else "words", example))
