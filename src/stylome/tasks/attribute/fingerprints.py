"""The route for a library that keeps no texts: the fingerprints decide alone."""

from functools import partial

import numpy as np

from stylome.fingerprint.scorer import Scorer, best_first
from stylome.tasks.attribute import doubt
from stylome.tasks.attribute.answer import Evidence, Habit
from stylome.tasks.attribute.evidence import by_family
from stylome.tasks.attribute.finding import Finding, too_little
from stylome.text.analysis import Analysis

# The calibration has seen no more authors than this; past it, the field's own best scores tell the story.
_MOST_AUTHORS = 4000
_FIELD = 12
_CAUTION = "The library keeps no texts, so copied passages and the language could not be checked."


def fingerprint_signals(
    scores: np.ndarray, best: np.ndarray, words: np.ndarray, known_words: np.ndarray
) -> np.ndarray:
    """A row for each text: how the `best` author's fingerprint score stands in the field."""
    rows, count = np.arange(len(scores)), scores.shape[1]
    own, rivals = scores[rows, best], scores.copy()
    rivals[rows, best] = -np.inf
    size = min(_FIELD, count - 1)
    field = np.sort(np.partition(rivals, -size, axis=1)[:, -size:], axis=1)
    columns = [
        np.arcsinh(own / 2),
        np.arcsinh(own - field[:, -1]),
        np.arcsinh(own - field.mean(axis=1)),
        field[:, 0],
        scores.mean(axis=1),
        np.log1p(words),
        np.log1p(known_words[best]),
        np.full(len(rows), np.log(min(count, _MOST_AUTHORS))),
        np.full(len(rows), 1 / count),
    ]
    return np.stack(columns, axis=1)


class Fingerprints:
    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.doubt = scorer, doubt.Doubt(doubt.built_in()["fingerprints"])

    def find(self, whole: Analysis) -> list[Finding]:
        scores = self.scorer.scores(whole)
        signals = fingerprint_signals(scores, scores.argmax(axis=1), whole.words, self.scorer.words)
        return [
            Finding(
                self.scorer.authors,
                shares,
                other,
                too_little(whole, row),
                [_CAUTION],
                partial(self._evidence, whole, row, best_first(shares, 2).tolist(), sharpness),
            )
            for row, (shares, other, sharpness) in enumerate(
                zip(*self.doubt.calibrated(signals, scores), strict=True)
            )
        ]

    def _evidence(self, whole: Analysis, row: int, pair: list[int], sharpness: float) -> Evidence:
        first, second = (self.scorer.authors[author] for author in pair)
        habits = [
            Habit(token.view, token.spelling, sign * token.weight * float(sharpness), token.places)
            for sign, sides in ((1, (first, second)), (-1, (second, first)))
            for token in self.scorer.weightiest(whole, row, *sides)
        ]
        families = by_family([habit.family for habit in habits], [habit.weight for habit in habits])
        return Evidence(first, second, families, sorted(habits, key=lambda habit: -abs(habit.weight)), [])
