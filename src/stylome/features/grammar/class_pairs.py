"""Which word class follows which, within a sentence."""

from itertools import product

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.tally import Found, Tally
from stylome.text.analysis import Analysis
from stylome.text.tags import CLASSES


class ClassPairs(Tagged, Tally):
    name = "class_pairs"
    title = "Pairs of word classes"
    names = tuple(map(" + ".join, product(CLASSES.values(), repeat=2)))

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        firsts = np.delete(np.arange(len(tags.classes)), tags.sentence_offsets[1:] - 1)
        keys = tags.classes[firsts].astype(np.int64) * len(CLASSES) + tags.classes[firsts + 1]
        return words_at(tags, firsts, keys, firsts + 1)
