"""Mendenhall's curve: the share of words of each length."""

import numpy as np

from stylome.features.histogram import Histogram, Scale
from stylome.features.tally import Found
from stylome.text import tokens
from stylome.text.analysis import Analysis


class WordLength(Histogram):
    name = "word_length"
    title = "Word length"
    scales = (Scale("word", "letter", tuple(range(1, 16))),)

    def sized(self, analysis: Analysis) -> list[Found]:
        words = np.flatnonzero(analysis.kinds < tokens.NUMBER)
        found = Found.at(analysis, words, words)
        return [found._replace(values=found.ends - found.starts)]
