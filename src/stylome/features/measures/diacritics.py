"""Words typed without their diacritics: "nao" for "não", "uz" for "už"."""

import unicodedata
from functools import cache

import numpy as np

from stylome.features.language import UNNAMED, OfLanguage, frequencies
from stylome.features.measures.parts import judged
from stylome.features.tally import Found
from stylome.text import tokens
from stylome.text.analysis import Analysis

# A bare form is a slip where the accented one is this much commoner; nearer than that, it is another word.
_COMMONER = 20
_FEWEST = 500


@cache
def _bare_forms(language: str) -> frozenset[str]:
    listed, bare = frequencies(language), set()
    rarest = min(listed.values(), default=0)
    for word, frequency in listed.items():
        letters = unicodedata.normalize("NFD", word.replace("ł", "l").replace("đ", "d").replace("ı", "i"))
        plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if plain.isascii() and frequency >= _COMMONER * listed.get(plain, rarest / 2):
            bare.add(plain)
    return frozenset(bare)


class Diacritics(OfLanguage):
    name = "diacritics"
    title = "Missing diacritics"
    names = ("words without their diacritics",)

    def missing(self, analysis: Analysis) -> str | None:
        if not self.language:
            return UNNAMED
        known = len(_bare_forms(self.language)) >= _FEWEST
        return None if known else f"There is no list of words with diacritics for {self.language}."

    def find(self, analysis: Analysis) -> Found:
        words = np.flatnonzero(analysis.kinds < tokens.UPPER_WORD)
        bare = judged(analysis, words, _bare_forms(self.language).__contains__)
        return Found.at(analysis, bare, np.zeros_like(bare))
