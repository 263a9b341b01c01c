"""Clauses: the stretches between commas, semicolons, colons, dashes and sentence ends."""

from stylome.features.histogram import Histogram, Scale
from stylome.features.measures.parts import sentences, stretches
from stylome.features.tally import Found
from stylome.text import boundaries
from stylome.text.analysis import Analysis


class Clauses(Histogram):
    name = "clauses"
    title = "Clauses"
    scales = (
        Scale("clause", "word", (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 30)),
        Scale("sentence", "clause", (1, 2, 3, 4, 5, 6, 8)),
    )

    def sized(self, analysis: Analysis) -> list[Found]:
        clauses, whole = stretches(analysis, analysis.flags & boundaries.CLAUSE > 0), sentences(analysis)
        return [clauses.sized(analysis, clauses.words), whole.sized(analysis, whole.holding(clauses))]
