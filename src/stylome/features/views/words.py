"""Words, punctuation and their pairs."""

from stylome.features.family import View
from stylome.text.analysis import Analysis
from stylome.text.symbols import Symbols, token_symbols


class Words(View):
    name = "words"
    title = "Words and word pairs"
    topical = True

    def __init__(self, shortest: int = 1, longest: int = 2) -> None:
        self.shortest, self.longest = shortest, longest

    def symbols(self, analysis: Analysis) -> Symbols:
        return token_symbols(analysis)

    def label(self, key: int, example: str) -> str:
        return super().label(key, example.lower())
