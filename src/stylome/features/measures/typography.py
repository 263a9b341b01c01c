"""How a writer sets marks and capitals. What an editor changes unasked is left to `typesetting`."""

import numpy as np

from stylome.features.measures.marks import Marks, MarkTally, Rules
from stylome.features.measures.parts import holders, letters_at, openers, positions_of
from stylome.features.measures.punctuation import dashes, ellipses
from stylome.features.tally import Found, keyed
from stylome.text import tokens, unicode
from stylome.text.analysis import Analysis

_CLOSING = "\"'»"
_FIRST_CASELESS = 0x590


def _before_quote(marks: Marks) -> np.ndarray:
    return marks.are(_CLOSING, 1) & marks.space(2)


_RULES: Rules = {
    "dashes after a space": lambda marks: dashes(marks) & marks.are(" ", -1),
    "dashes joined to a word": lambda marks: dashes(marks) & ~marks.space(-1),
    "dashes that open a line": lambda marks: dashes(marks) & marks.are("\n", -1),
    "ellipses after a space": lambda marks: ellipses(marks) & marks.space(-1),
    "commas and stops inside closing quotes": lambda marks: marks.are(",.") & _before_quote(marks),
    "commas and stops outside closing quotes": lambda marks: marks.are(",.") & marks.are(_CLOSING, -1),
    "commas before a capital": lambda marks: marks.are(",") & (marks.classes[2] == unicode.CAPITAL),
    "colons before a capital": lambda marks: marks.are(":") & (marks.classes[2] == unicode.CAPITAL),
    "commas inside numbers": lambda marks: marks.are(",") & marks.in_number(),
    "points inside numbers": lambda marks: marks.are(".") & marks.in_number(),
}


class Typography(MarkTally):
    name = "typography"
    title = "Typography"
    rules = _RULES
    others = (
        "sentences begun in lower case",
        "capitalised words inside sentences",
        "words in capitals",
        "numbers in digits",
        "words with an apostrophe",
    )

    def find(self, analysis: Analysis) -> Found:
        first = openers(analysis)
        lower = first[analysis.kinds[first] == tokens.LOWER_WORD]
        capitalised = analysis.kinds == tokens.TITLE_WORD
        capitalised[first] = False
        groups = [
            lower[letters_at(analysis, lower) < _FIRST_CASELESS],
            *map(np.flatnonzero, (capitalised, analysis.kinds == tokens.UPPER_WORD)),
            np.flatnonzero(analysis.kinds == tokens.NUMBER),
            holders(analysis, positions_of(analysis, "'’‘`´ʼ")),
        ]
        return Found.joined([super().find(analysis), Found.at(analysis, *keyed(groups, len(self.rules)))])
