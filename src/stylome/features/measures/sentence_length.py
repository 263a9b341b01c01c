"""The length of sentences, in words and in characters."""

from stylome.features.histogram import Histogram, Scale
from stylome.features.measures.parts import sentences
from stylome.features.tally import Found
from stylome.text import ragged
from stylome.text.analysis import Analysis


class SentenceLength(Histogram):
    name = "sentence_length"
    title = "Sentence length"
    scales = (
        Scale("sentence", "word", (1, 4, 7, 10, 13, 16, 20, 25, 30, 40, 50, 70)),
        Scale("sentence", "character", (1, 20, 40, 60, 80, 100, 130, 160, 200, 250, 350)),
    )

    def sized(self, analysis: Analysis) -> list[Found]:
        own = sentences(analysis)
        # Any gap counts as one space, so that indents and line ends change nothing.
        lengths = analysis.ends - analysis.starts
        widths = lengths.copy()
        widths[:-1] += analysis.starts[1:] > analysis.ends[:-1]
        before = ragged.offsets_of(widths)
        characters = before[own.lasts] - before[own.firsts] + lengths[own.lasts]
        return [own.sized(analysis, own.words), own.sized(analysis, characters)]
