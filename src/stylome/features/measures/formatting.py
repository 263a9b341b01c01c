"""The markup that a reader counted before it stripped it."""

import numpy as np

from stylome.features.family import Measures
from stylome.features.scaling import Scaling
from stylome.features.tally import PER_THOUSAND, RootScores, ratio
from stylome.text.analysis import Analysis

_COLUMNS = {
    "bold": "stretches in bold",
    "italic": "stretches in italics",
    "links": "links",
    "lists": "lists",
    "headings": "headings",
}


class Formatting(Measures):
    name = "formatting"
    title = "Formatting richness"
    of_file = True
    names = (*_COLUMNS.values(), "kinds of formatting used")

    def missing(self, analysis: Analysis) -> str | None:
        return "No text came from a format with markup." if np.isnan(_counts(analysis)).all() else None

    def unit(self, key: int) -> str:
        return PER_THOUSAND if key < len(_COLUMNS) else ""

    def measure(self, analysis: Analysis) -> np.ndarray:
        counts = _counts(analysis)
        kinds = np.where(np.isnan(counts).all(axis=1), np.nan, (counts > 0).sum(axis=1))
        return np.column_stack([ratio(1000 * counts, analysis.words[:, None]), kinds])

    def scaling(self) -> Scaling:
        return RootScores()


def _counts(analysis: Analysis) -> np.ndarray:
    counts = np.full((len(analysis), len(_COLUMNS)), np.nan)
    for key, column in enumerate(_COLUMNS):
        if column in analysis.columns:  # A user's table may hold anything under these names.
            counts[:, key] = [n if type(n) is int and n >= 0 else np.nan for n in analysis.columns[column]]
    return counts
