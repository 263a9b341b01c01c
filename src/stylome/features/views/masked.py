"""Sentence patterns: common words kept, and every other reduced to its case and last letter."""

from typing import Self

import numpy as np

from stylome.features.family import View
from stylome.text import tokens, unicode
from stylome.text.analysis import Analysis, analyse
from stylome.text.common import commonest
from stylome.text.symbols import Symbols, token_symbols
from stylome.text.vocabulary import Vocabulary


class Masked(View):
    name = "masked"
    title = "Patterns of common words"
    common: Vocabulary

    def __init__(self, shortest: int = 1, longest: int = 3, kept: int = 200) -> None:
        self.shortest, self.longest, self.kept = shortest, longest, kept

    def fit(self, analysis: Analysis) -> Self:
        self.common = Vocabulary.of(analysis.hashes[commonest(analysis, self.kept)])[0]
        return self

    def is_masked(self, analysis: Analysis) -> np.ndarray:
        return analysis.is_word & (self.common.columns(analysis.hashes) < 0)

    def symbols(self, analysis: Analysis) -> Symbols:
        last = unicode.LOWER[analysis.characters[analysis.bounds[analysis.owners] + analysis.ends - 1]]
        # In a script without spaces the last letter is the whole token.
        shown = (analysis.kinds != tokens.NUMBER) & (analysis.ends - analysis.starts > 1)
        masks = (last * shown << 3) + analysis.kinds
        return token_symbols(
            analysis, np.where(self.is_masked(analysis), masks, analysis.hashes + analysis.kinds)
        )

    def label(self, key: int, example: str) -> str:
        analysis = analyse([example])
        label = analysis.texts[0]
        for token in np.flatnonzero(self.is_masked(analysis))[::-1]:
            word = analysis.spelling(token)
            mask = "#" if analysis.kinds[token] == tokens.NUMBER else "_" + word[1:][-1:]
            label = label[: analysis.starts[token]] + mask + label[analysis.ends[token] :]
        return super().label(key, label)
