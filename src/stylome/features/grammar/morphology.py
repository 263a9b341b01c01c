"""Morphological tags, each feature and value on its own: Case=Gen, Tense=Past."""

from typing import Self

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.tally import Found, Tally
from stylome.text import ragged
from stylome.text.analysis import Analysis
from stylome.text.vocabulary import Vocabulary


class Morphology(Tagged, Tally):
    name = "morphology"
    title = "Morphology"
    needs = ("features",)

    def fit(self, analysis: Analysis) -> Self:
        tags = tags_in(analysis)
        bundles = (tags.names[code] for code in Vocabulary.of(tags.features)[0].keys.tolist())
        self.names = sorted({feature for bundle in bundles for feature in bundle.split("|")} - {"_"})
        return self

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        bundles, columns = Vocabulary.of(tags.features)
        known = {name: key for key, name in enumerate(self.names)}
        keys = [
            [known[feature] for feature in tags.names[code].split("|") if feature in known]
            for code in bundles.keys.tolist()
        ]
        bounds = ragged.offsets_of(list(map(len, keys)))
        offsets, places = ragged.ranges(bounds[columns], bounds[columns + 1])
        flat = np.array([key for own in keys for key in own], np.int64)
        return words_at(tags, ragged.owners(offsets), flat[places])
