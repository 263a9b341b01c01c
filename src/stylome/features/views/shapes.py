"""Character n-grams with each letter reduced to its case: rhythm, spacing and punctuation."""

from stylome.features.family import View
from stylome.text import unicode
from stylome.text.analysis import Analysis
from stylome.text.symbols import Symbols, character_symbols


class Shapes(View):
    name = "shapes"
    title = "Character shapes"

    def __init__(self, shortest: int = 2, longest: int = 6) -> None:
        self.shortest, self.longest = shortest, longest

    def symbols(self, analysis: Analysis) -> Symbols:
        return character_symbols(analysis, unicode.SHAPES)

    def label(self, key: int, example: str) -> str:
        return super().label(key, "".join(map(chr, unicode.SHAPES[unicode.code_points(example)])))
