"""Glyphs and spaces that depend on the editor and on how the file was saved."""

import numpy as np

from stylome.features.measures.marks import MarkTally, Rules, among
from stylome.features.measures.parts import positions_of
from stylome.features.measures.punctuation import dashes, three_dots
from stylome.features.tally import Found, keyed
from stylome.text.analysis import Analysis

_RULES: Rules = {
    "straight double quotes": lambda marks: among(marks.typed, '"'),
    "curly double quotes": lambda marks: among(marks.typed, "“”‟"),
    "low opening quotes": lambda marks: among(marks.typed, "„‚"),
    "guillemets": lambda marks: marks.are("«»‹›"),
    "en dashes": lambda marks: marks.are("–"),
    "em dashes": lambda marks: marks.are("—―"),
    "hyphens typed for a dash": lambda marks: dashes(marks) & marks.are("-") & ~marks.are("-", 1),
    "double hyphens": lambda marks: dashes(marks) & marks.are("-") & marks.are("-", 1),
    "ellipses as three dots": three_dots,
    "ellipses as one character": lambda marks: marks.are("…"),
    "two spaces after a sentence": lambda marks: (
        marks.are(".!?") & marks.are(" ", 1) & marks.are(" ", 2) & ~marks.space(3)
    ),
}
_CHARACTERS = {
    "straight apostrophes and single quotes": "'",
    "curly apostrophes and single quotes": "’‘",
    "accents typed for an apostrophe": "`´",
    "no-break spaces": "\u00a0\u202f",
    "tabs": "\t",
}


class Typesetting(MarkTally):
    name = "typesetting"
    title = "Quote marks, dashes and spaces as saved"
    of_file = True
    rules = _RULES
    others = tuple(_CHARACTERS)

    def find(self, analysis: Analysis) -> Found:
        groups = [positions_of(analysis, characters) for characters in _CHARACTERS.values()]
        positions, keys = keyed(groups, len(self.rules))
        texts = np.searchsorted(analysis.bounds, positions, "right") - 1
        starts = positions - analysis.bounds[texts]
        return Found.joined([super().find(analysis), Found(texts, keys, starts, starts + 1)])
