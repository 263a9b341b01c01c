"""The commonest words, which carry grammar more than meaning."""

from itertools import islice
from typing import Self

import numpy as np

from stylome.features.language import OfLanguage, frequencies
from stylome.features.measures.parts import plain_word
from stylome.features.tally import Found
from stylome.saving import State
from stylome.text import tokens
from stylome.text.analysis import Analysis, analyse
from stylome.text.common import commonest
from stylome.text.vocabulary import Vocabulary

_FEWEST, _MOST, _FROM_LANGUAGE = 20, 200, 100
# Further down a small corpus's list than this allows stand the words of its subject.
_CORPUS_WORDS_EACH = 60


class StopWords(OfLanguage):
    name = "stop_words"
    title = "Common words"
    words: Vocabulary

    def missing(self, analysis: Analysis) -> str | None:
        return None if (analysis.kinds < tokens.NUMBER).any() else "The texts have no words."

    def fit(self, analysis: Analysis) -> Self:
        """Take the corpus's own commonest words or, from too small a corpus, its language's."""
        count = int(np.clip(analysis.words.sum() // _CORPUS_WORDS_EACH, _FEWEST, _MOST))
        if count < _FROM_LANGUAGE and self.language and (listed := frequencies(self.language)):
            analysis = analyse([" ".join(islice(filter(str.isalpha, listed), _FROM_LANGUAGE))])
            chosen = np.sort(np.unique(analysis.hashes, return_index=True)[1])
        else:
            chosen = commonest(analysis, count + _MOST, words_only=True)
            chosen = chosen[analysis.kinds[chosen] < tokens.NUMBER][:count]
        self.words = Vocabulary.of(analysis.hashes[chosen])[0]
        self.names = [f"“{plain_word(analysis, token)}”" for token in chosen]
        return self

    def restore(self, state: State) -> None:
        super().restore(state)
        state.require(len(self.words) == len(self.names), "attributes/names")

    def find(self, analysis: Analysis) -> Found:
        columns = self.words.columns(analysis.hashes)
        chosen = np.flatnonzero(columns >= 0)
        return Found.at(analysis, chosen, columns[chosen])
