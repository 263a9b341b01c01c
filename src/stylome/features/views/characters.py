"""Character n-grams: spelling, endings and punctuation at once."""

from stylome.features.family import View
from stylome.text.analysis import Analysis
from stylome.text.symbols import Symbols, character_symbols


class Characters(View):
    name = "characters"
    title = "Character sequences"
    topical = True

    def __init__(self, shortest: int = 2, longest: int = 5) -> None:
        self.shortest, self.longest = shortest, longest

    def symbols(self, analysis: Analysis) -> Symbols:
        return character_symbols(analysis)
