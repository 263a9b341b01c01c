"""Slips of typing that need no dictionary."""

import numpy as np

from stylome.features.measures.marks import Marks, MarkTally, Rules
from stylome.features.measures.parts import holders
from stylome.features.tally import Found, keyed
from stylome.text import boundaries, tokens, unicode
from stylome.text.analysis import Analysis


def _spaced_off(marks: Marks) -> np.ndarray:
    return marks.are(" ", -1) & ~marks.space(-2)


_RULES: Rules = {
    "spaces before a comma or full stop": lambda marks: marks.are(",.") & _spaced_off(marks) & marks.space(1),
    "spaces before ! ? : or ;": lambda marks: (
        _spaced_off(marks) & (marks.are("!?") | (marks.are(":;") & marks.space(1)))
    ),
    "commas with no space after": lambda marks: marks.are(",") & marks.letter(1),
    "sentences with no space after": lambda marks: (
        marks.are(".!?")
        & (marks.classes[-1] == unicode.LETTER)
        & marks.letter(-2)
        & (marks.classes[1] == unicode.CAPITAL)
    ),
    "spaces inside brackets": lambda marks: (
        (marks.are("(") & marks.are(" ", 1) & ~marks.are(":-=", -1)) | (marks.are(")") & _spaced_off(marks))
    ),
    "brackets with no space before": lambda marks: marks.are("(") & marks.letter(-1),
    "hyphens spaced on one side": lambda marks: (
        marks.are("-") & ((marks.letter(-1) & marks.are(" ", 1)) | (marks.are(" ", -1) & marks.letter(1)))
    ),
    "doubled commas": lambda marks: marks.open_run(",") & marks.are(",", 1),
}


class Slips(MarkTally):
    name = "slips"
    title = "Slips of typing"
    rules = _RULES
    others = ("doubled words", "words with a letter tripled")

    def find(self, analysis: Analysis) -> Found:
        doubled, key = _doubled(analysis), len(self.rules)
        return Found.joined(
            [
                super().find(analysis),
                Found.at(analysis, *keyed([doubled], key), doubled + 1),
                Found.at(analysis, *keyed([_stretched(analysis)], key + 1)),
            ]
        )


def _doubled(analysis: Analysis) -> np.ndarray:
    firsts = np.flatnonzero(analysis.hashes[:-1] == analysis.hashes[1:])
    spaced = analysis.starts[firsts + 1] > analysis.ends[firsts]
    unbroken = analysis.flags[firsts] & boundaries.SENTENCE == 0
    return firsts[(analysis.kinds[firsts] < tokens.NUMBER) & spaced & unbroken]


def _stretched(analysis: Analysis) -> np.ndarray:
    """Words such as "sooo". Capitals are spared for Roman numerals, and "www" for addresses."""
    same = analysis.characters[1:] == analysis.characters[:-1]
    positions = np.flatnonzero(same[1:] & same[:-1])
    codes = analysis.characters[positions]
    inside = positions + 2 < analysis.bounds[np.searchsorted(analysis.bounds, positions, "right")]
    return holders(
        analysis, positions[inside & (unicode.CLASSES[codes] == unicode.LETTER) & (codes != ord("w"))]
    )
