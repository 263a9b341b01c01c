"""Which classes of words come back within one sentence, in any of their forms."""

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.grammar.word_classes import PLURALS
from stylome.features.measures.parts import earlier
from stylome.features.tally import Found, Tally
from stylome.text.analysis import Analysis
from stylome.text.tags import CLASS, NOTHING


class ClassRepetition(Tagged, Tally):
    name = "class_repetition"
    title = "Repetition by word class"
    needs = ("lemmas",)
    names = tuple(f"{name} repeated within a sentence" for name in PLURALS[: CLASS["PUNCT"]])

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        previous = earlier(tags.lemmas + tags.classes, tags.sentence_offsets)[0]
        again = np.flatnonzero((previous >= 0) & (tags.classes < len(self.names)) & (tags.lemmas != NOTHING))
        return words_at(tags, again, tags.classes[again])
