"""How the text is laid out in lines, which any export or paste may change."""

import numpy as np

from stylome.features.measures.marks import MarkTally, Rules
from stylome.features.tally import Found, keyed
from stylome.text import boundaries
from stylome.text.analysis import Analysis

_RULES: Rules = {
    "bulleted lines": lambda marks: marks.are("•*-·▪") & marks.are("\n", -1) & marks.are(" ", 1),
    "numbered lines": lambda marks: (
        marks.are(".)") & marks.digit(-1) & marks.are("\n", -2) & marks.are(" ", 1)
    ),
    "ruled lines": lambda marks: marks.are("\n", -1) & marks.are("-=_*~") & marks.are("-=_*~", 2),
    "words marked *so* or _so_": lambda marks: marks.are("*_") & marks.space(-1) & marks.letter(1),
    "web addresses": lambda marks: marks.are(":") & marks.are("/", 1) & marks.are("/", 2),
    "hashtags": lambda marks: marks.are("#") & marks.space(-1) & marks.letter(1),
    "@ mentions": lambda marks: marks.are("@") & marks.space(-1) & marks.letter(1),
}


class Layout(MarkTally):
    name = "layout"
    title = "Layout"
    of_file = True
    rules = _RULES
    others = ("line breaks", "blank lines")

    def find(self, analysis: Analysis) -> Found:
        ends = np.flatnonzero(analysis.flags & boundaries.LINE > 0)
        ends = ends[ends + 1 < analysis.offsets[analysis.owners[ends] + 1]]
        groups = [ends, ends[analysis.flags[ends] & boundaries.BLANK_LINE > 0]]
        return Found.joined([super().find(analysis), Found.at(analysis, *keyed(groups, len(self.rules)))])
