"""The length of paragraphs. One ends where a sentence and a line end together, blank line or not."""

from stylome.features.histogram import Histogram, Scale
from stylome.features.measures.parts import Stretches, sentences, stretches
from stylome.features.tally import Found
from stylome.text import boundaries
from stylome.text.analysis import Analysis

_END = boundaries.SENTENCE | boundaries.LINE
# A text of this many words in one paragraph has most likely lost its line breaks, and gives no value.
_FLATTENED = 300


class ParagraphLength(Histogram):
    name = "paragraph_length"
    title = "Paragraph length"
    scales = (
        Scale("paragraph", "word", (1, 10, 20, 30, 45, 60, 80, 110, 150, 220)),
        Scale("paragraph", "sentence", (1, 2, 3, 4, 6, 9)),
    )

    def sized(self, analysis: Analysis) -> list[Found]:
        own = stretches(analysis, (analysis.flags & _END == _END) | (analysis.flags >= boundaries.BLANK_LINE))
        owners = analysis.owners[own.lasts]
        kept = (own.words < analysis.words[owners]) | (own.words < _FLATTENED)
        own = Stretches(*(column[kept] for column in own))
        return [own.sized(analysis, own.words), own.sized(analysis, own.holding(sentences(analysis)))]
