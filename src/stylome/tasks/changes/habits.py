"""Either-or habits, such as one kind of apostrophe, which labelled documents show that a writer keeps."""

from typing import Self

import numpy as np
from scipy.optimize import linear_sum_assignment

from stylome.features.family import Family
from stylome.features.tally import Tally
from stylome.saving import State
from stylome.text import ragged
from stylome.text.analysis import Analysis

_HABITS, _MOST_FEATURES, _CLEAR = 4, 40, 0.6
_COLUMNS_EACH = 5


def presence(analysis: Analysis, families: list[Family]) -> np.ndarray:
    """Whether each paragraph has each of the things that the smaller families count."""
    return np.hstack(
        [one.find(analysis).counts(len(analysis), len(one.names)) > 0 for one in _tallies(families)]
    )


def _tallies(families: list[Family]) -> list[Tally]:
    return [one for one in families if isinstance(one, Tally) and len(one.names) <= _MOST_FEATURES]


class Habits:
    """The directions in which neighbours agree most unless the writer changes."""

    def fit(self, present: np.ndarray, before: np.ndarray, changes: np.ndarray) -> Self:
        """`present` is `(n_paragraphs, n_features)`, and `before` the paragraph before each boundary."""
        self.mean, scale = present.mean(axis=0), present.std(axis=0) + 0.1
        scores = (present - self.mean) / scale
        agreement = (scores[before].T * (changes.mean() - changes)) @ scores[before + 1]
        axes = np.linalg.eigh(agreement + agreement.T)[1][:, : -_HABITS - 1 : -1]
        self.axes = axes / scale[:, None] / ((scores @ axes).std(axis=0) + 1e-6)
        # Halfway between the two ends of a habit stand the paragraphs that do not show it.
        self.neutral = np.quantile((present - self.mean) @ self.axes, [0.05, 0.95], axis=0).mean(axis=0)
        return self

    def align(self, other: "Habits", present: np.ndarray) -> Self:
        """Order and orient the axes like those of another fit: eigenvectors come in no fixed way."""
        covariances = ((present - other.mean) @ other.axes).T @ ((present - self.mean) @ self.axes)
        theirs, order = linear_sum_assignment(-np.abs(covariances))
        signs = np.where(covariances[theirs, order] < 0, -1, 1)
        self.axes, self.neutral = self.axes[:, order] * signs, self.neutral[order] * signs
        return self

    def n_columns(self) -> int:
        """In what `evidence` gives."""
        return _COLUMNS_EACH * len(self.neutral)

    def state(self) -> dict[str, np.ndarray]:
        return {"mean": self.mean, "axes": self.axes, "neutral": self.neutral}

    @classmethod
    def restored(cls, state: State, families: list[Family]) -> Self:
        habits, features = cls(), sum(len(one.names) for one in _tallies(families))
        state.require(features, "mean")
        habits.mean = state.array("mean", float, features, low=0, high=1)
        habits.axes = state.array("axes", float, features, min(_HABITS, features))
        habits.neutral = state.array("neutral", float, habits.axes.shape[1])
        return habits

    def evidence(self, present: np.ndarray, before: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Each side of a boundary speaks through its nearest paragraph that shows the habit."""
        documents = ragged.owners(offsets)
        first, last = before[offsets[documents]], before[offsets[documents + 1] - 1] + 1
        columns = []
        for number, habit in enumerate(((present - self.mean) @ self.axes).T):
            habit = np.tanh(habit - self.neutral[number])
            shown = np.where(np.abs(habit) > _CLEAR, np.arange(len(habit)), np.nan)
            left, right = np.fmax.accumulate(shown)[before], np.fmin.accumulate(shown[::-1])[::-1][before + 1]
            both = (left >= first) & (right <= last)
            left, right = (
                np.where(both, left, before).astype(int),
                np.where(both, right, before + 1).astype(int),
            )
            agree = both * habit[left] * habit[right]
            clash = (agree < 0) / (right - left)
            elsewhere = np.minimum(ragged.row_sums(clash, offsets)[documents] - clash, 2)
            columns += [
                habit[before] * habit[before + 1],
                clash,
                np.maximum(agree, 0),
                (agree > 0) * np.sign(habit[left]),
                elsewhere,
            ]
        return np.column_stack(columns)
