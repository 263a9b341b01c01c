"""Function words by lemma, so that all the forms of "ten" or "být" count together."""

from typing import Self

import numpy as np

from stylome.features.grammar.tagged import Tagged, tags_in, words_at
from stylome.features.tally import Found, Tally
from stylome.saving import State
from stylome.text.analysis import Analysis
from stylome.text.tags import CLASS, NOTHING, Tags
from stylome.text.vocabulary import Vocabulary

_CLOSED = [CLASS[name] for name in ("PRON", "DET", "AUX", "ADP", "CCONJ", "SCONJ", "PART")]
_MOST = 150


def _function_words(tags: Tags) -> np.ndarray:
    return np.flatnonzero(np.isin(tags.classes, _CLOSED) & (tags.lemmas != NOTHING))


class StopLemmas(Tagged, Tally):
    name = "stop_lemmas"
    title = "Function words by lemma"
    needs = ("lemmas",)
    lemmas: Vocabulary

    def missing(self, analysis: Analysis) -> str | None:
        why = super().missing(analysis)
        return why or (None if len(_function_words(analysis.tags)) else "The texts have no function words.")

    def fit(self, analysis: Analysis) -> Self:
        tags = tags_in(analysis)
        seen = Vocabulary.of(tags.lemmas[_function_words(tags)])[0]
        self.lemmas = Vocabulary.of(seen.keys[np.lexsort((seen.keys, -seen.counts))[:_MOST]])[0]
        self.names = [f"forms of “{tags.names[code]}”" for code in self.lemmas.keys.tolist()]
        return self

    def restore(self, state: State) -> None:
        super().restore(state)
        state.require(len(self.lemmas) == len(self.names), "attributes/names")

    def find(self, analysis: Analysis) -> Found:
        tags = tags_in(analysis)
        words = _function_words(tags)
        keys = self.lemmas.columns(tags.lemmas[words])
        return words_at(tags, words[keys >= 0], keys[keys >= 0])
