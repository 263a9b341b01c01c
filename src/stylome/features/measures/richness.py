"""Vocabulary richness, by measures whose expected value does not change with the length of the text."""

import numpy as np

from stylome.features.family import Measures
from stylome.features.measures.parts import earlier_uses
from stylome.features.tally import ratio
from stylome.jit import kernel
from stylome.text import ragged
from stylome.text.analysis import Analysis

_WINDOWS = (20, 50, 200)


class Richness(Measures):
    """Means over every window of so many words (MATTR), and Yule's K without its bias for short texts."""

    name = "richness"
    title = "Vocabulary richness"
    names = (
        *(f"{kind} in {size} words" for size in _WINDOWS for kind in ("different words", "words used once")),
        "Yule's K",
    )

    def measure(self, analysis: Analysis) -> np.ndarray:
        previous, uses = earlier_uses(analysis)
        words, offsets = analysis.words, ragged.offsets_of(analysis.words)
        columns = []
        for size in _WINDOWS:
            sums = _window_sums(previous, offsets, size, np.zeros((len(analysis), 2), np.int64))
            columns.append(ratio(sums, (words - size + 1)[:, None]))
        yule = ratio(2e4 * ragged.row_sums(uses, offsets), words * (words - 1))
        return np.column_stack([*columns, yule])


@kernel
def _window_sums(previous: np.ndarray, offsets: np.ndarray, size: int, sums: np.ndarray) -> np.ndarray:
    """Over all of a text's windows, the words that are first uses there, and those that are only uses."""
    for row in range(len(offsets) - 1):
        first, latest = offsets[row], offsets[row + 1] - size
        firsts = seconds = 0
        for at in range(first, offsets[row + 1]):
            # The windows that hold this word begin at low..high.
            low, high = max(first, at - size + 1), min(at, latest)
            before = previous[at]
            firsts += max(0, high - max(low, before + 1) + 1)
            if before >= low:
                seconds += max(0, min(high, before) - max(low, previous[before] + 1) + 1)
        sums[row, 0], sums[row, 1] = firsts, firsts - seconds
    return sums
