"""Words that come back within one sentence, and sentences that begin alike."""

import numpy as np

from stylome.features.measures.parts import earlier_uses, openers, sentences, word_tokens, words_before
from stylome.features.tally import Found, Tally, keyed
from stylome.text.analysis import Analysis

_LONG, _NEAR = 5, 3


class Repetition(Tally):
    name = "repetition"
    title = "Word repetition"
    names = (
        "words repeated within a sentence",
        f"words of {_LONG} or more letters repeated within a sentence",
        f"words repeated within {_NEAR} words",
        "word pairs repeated within a sentence",
        "sentences that begin like the one before",
    )

    def find(self, analysis: Analysis) -> Found:
        previous, words, whole = earlier_uses(analysis)[0], word_tokens(analysis), sentences(analysis)
        again = np.flatnonzero(previous >= np.repeat(words_before(analysis)[whole.firsts], whole.words))
        repeated, before = words[again], previous[again]
        first = openers(analysis)
        alike = (np.diff(analysis.hashes[first]) == 0) & (np.diff(analysis.owners[first]) == 0)
        groups = [
            repeated,
            repeated[analysis.ends[repeated] - analysis.starts[repeated] >= _LONG],
            repeated[again - before <= _NEAR],
            repeated[1:][(np.diff(again) == 1) & (np.diff(before) == 1)],
            first[1:][alike],
        ]
        return Found.at(analysis, *keyed(groups))
