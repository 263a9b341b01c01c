"""Syntactic relations, and the order of the few whose place is the writer's choice."""

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.tally import Found, Tally, keyed
from stylome.text.analysis import Analysis
from stylome.text.tags import RELATION, RELATIONS

# A relation, and whether its head stands later (1) or earlier (-1).
_ORDERS = {
    "subjects after their verb": ("nsubj", -1),
    "objects before their verb": ("obj", 1),
    "adjectives after their noun": ("amod", -1),
    "adverbial clauses before their verb": ("advcl", 1),
    "oblique nominals before their verb": ("obl", 1),
}


class Relations(Tagged, Tally):
    name = "relations"
    title = "Syntactic relations"
    needs = ("trees",)
    names = (*(f"{name} ({code})" for code, name in RELATIONS.items()), *_ORDERS)

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        groups = [
            np.flatnonzero((tags.relations == RELATION[relation]) & (tags.reaches * side > 0))
            for relation, side in _ORDERS.values()
        ]
        every = words_at(tags, np.arange(len(tags.relations)), tags.relations)
        return Found.joined([every, words_at(tags, *keyed(groups, len(RELATIONS)))])
