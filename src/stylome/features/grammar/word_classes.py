"""How often each word class is used."""

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.tally import Found, Tally
from stylome.text.analysis import Analysis
from stylome.text.tags import CLASSES

PLURALS = tuple(f"{name}s".replace("ys", "ies") for name in CLASSES.values())


class WordClasses(Tagged, Tally):
    name = "word_classes"
    title = "Word classes"
    names = PLURALS

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        return words_at(tags, np.arange(len(tags.classes)), tags.classes)
