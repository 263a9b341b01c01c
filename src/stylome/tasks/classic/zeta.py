"""Craig's Zeta and its variants, from the segments of text that hold each word."""

import numpy as np

from stylome.features.measures.parts import earlier
from stylome.features.tally import ratio
from stylome.tasks.classic.sampling import windows
from stylome.text import ragged

VARIANTS = ("craig", "eder", "chisquare")
CHI_SQUARE_95 = 3.841458820694124


class Segments:
    """Whole segments of `size` tokens, `step` apart, within each of the rows that `offsets` bound.

    Attributes:
        rows: The row of each segment.
        starts: Its first token.
        columns, owners: An entry for each word that a segment holds: the word, and the segment.
    """

    def __init__(self, columns: np.ndarray, offsets: np.ndarray, size: int, step: int) -> None:
        self.rows, starts = windows(np.diff(offsets), size, step)
        self.starts = offsets[self.rows] + starts
        bounds, places = ragged.ranges(self.starts, self.starts + size)
        firsts = np.flatnonzero(earlier(columns[places].astype(np.uint32), bounds)[0] < 0)
        self.columns, self.owners = columns[places[firsts]], firsts // size

    def __len__(self) -> int:
        return len(self.rows)

    def holding(self, chosen: np.ndarray, width: int) -> np.ndarray:
        """`(width,)`: how many of the `chosen` segments, a mask, hold each word."""
        segments = np.flatnonzero(chosen)
        entries = ragged.ranges(*np.searchsorted(self.owners, [segments, segments + 1]))[1]
        return np.bincount(self.columns[entries], minlength=width)

    def shares_held(self, listed: np.ndarray) -> np.ndarray:
        """`(n_segments,)`: the share of the `listed` words, a mask, that each holds."""
        return np.bincount(self.owners[listed[self.columns]], minlength=len(self)) / max(1, listed.sum())


def zeta_scores(a: np.ndarray, b: np.ndarray, variant: str = "craig") -> np.ndarray:
    """From the shares of two sets' segments that hold each word; positive for `a`, NaN for no score."""
    if variant == "eder":  # A word that one side lacks would score 1 however rare, so stylo drops it.
        return np.where(a * b > 0, ratio(a - b, a + b), np.nan)
    if variant == "chisquare":  # stylo tests the two percentages for equality.
        return 100 * ratio((a - b) * np.abs(a - b), a + b)
    return np.where(a + b > 0, a - b, np.nan)
