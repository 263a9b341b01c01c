"""The shape of dependency trees, punctuation aside: depth, branching and the length of their links."""

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.histogram import Histogram, Scale
from stylome.features.tally import Found
from stylome.text.analysis import Analysis
from stylome.text.tags import CLASS


class Trees(Tagged, Histogram):
    name = "trees"
    title = "Shape of syntactic trees"
    needs = ("trees",)
    scales = (
        Scale("tree", "level", (1, 2, 3, 4, 5, 6, 7, 8, 10)),
        Scale("head", "dependent", (1, 2, 3, 4, 5, 6)),
        Scale("dependency link", "word", (1, 2, 3, 4, 6, 9, 15)),
    )

    def sized(self, analysis: Analysis) -> list[Found]:
        tags = tags_in(analysis)
        is_word = tags.classes != CLASS["PUNCT"]
        firsts, lasts = tags.sentence_offsets[:-1], tags.sentence_offsets[1:] - 1
        depths = np.maximum.reduceat(tags.depths * is_word, firsts)
        linked = np.flatnonzero(is_word & (tags.heads >= 0))
        above = tags.heads[linked]
        dependents = np.bincount(above)
        heads = np.flatnonzero(dependents)
        return [
            words_at(tags, firsts[depths > 0], depths[depths > 0], lasts[depths > 0]),
            words_at(tags, heads, dependents[heads]),
            words_at(
                tags, np.minimum(linked, above), np.abs(tags.reaches[linked]), np.maximum(linked, above)
            ),
        ]
