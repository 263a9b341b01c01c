"""Changes of writer judged from the document alone, on the built-in calibrations."""

from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np

from stylome.engine.calibration import built_in, entry
from stylome.engine.screening import FEWEST_AMONG_OTHERS, weighable
from stylome.features.choice import FeatureChoice
from stylome.learn.logistic import sigmoid
from stylome.tasks.changes.contrasts import Contrasts
from stylome.text.analysis import Analysis

FEWEST_WORDS, MOST_UNITS = 2 * FEWEST_AMONG_OTHERS, 60
_LIKELY_PLACE, _PLACE_POWER = 0.4, 0.25


@dataclass(eq=False, repr=False)
class Judgement:
    """For each boundary, the probability of a change and whether to report one."""

    probabilities: np.ndarray
    changes: np.ndarray
    any_change: float


def units_of(words: np.ndarray, most: int = MOST_UNITS, fewest: int = FEWEST_WORDS) -> np.ndarray:
    """Offsets of the runs of paragraphs that are judged together. A heading goes with what follows it."""
    least = max(fewest, words.sum() / most if len(words) > most else 0)
    offsets, held = [0], 0
    for stop, count in enumerate(words.tolist(), 1):
        if (held := held + count) >= least:
            offsets.append(stop)
            held = 0
    return np.array([0, *offsets[1:-1], len(words)])


def compared(paragraphs: Analysis, units: np.ndarray, choice: FeatureChoice) -> Analysis:
    """A text for each unit, without the paragraphs that are not prose, such as a table of figures."""
    is_prose = weighable(paragraphs, 1)
    if len(units) > len(paragraphs) and is_prose.all():
        return paragraphs
    runs = (compress(paragraphs.texts[first:stop], is_prose[first:stop]) for first, stop in pairwise(units))
    return choice.analyse(["\n\n".join(run) for run in runs])


def chances(contrasts: Contrasts) -> tuple[float, np.ndarray]:
    """The probability of any change and, if there is one, that of each boundary."""
    whether, where = (
        built_in("any_change").log_odds(contrasts.document),
        built_in("boundary").log_odds(contrasts.boundaries),
    )
    return float(sigmoid(whether)), sigmoid(where)


def worth_reporting(any_change: float, where: np.ndarray) -> float:
    """A change with a clear place is worth more to a reader, and drift seldom has one."""
    return float(any_change * where.max(initial=0) ** _PLACE_POWER)


class Untrained:
    """`units` are the offsets of the runs of paragraphs that were compared, and `likeness` their matrix."""

    def __init__(self, paragraphs: Analysis, choice: FeatureChoice) -> None:
        self.paragraphs, self.choice = paragraphs, choice
        self.units = units_of(paragraphs.words * weighable(paragraphs, 1))
        self.likeness, self.any_change, self.where = np.zeros((1, 1)), 0.0, np.zeros(0)
        self.left_out: dict[str, str] = {}
        self._threshold = 1.0
        if len(self.units) > 2:
            contrasts = Contrasts.of(compared(paragraphs, self.units, choice), choice)
            self.likeness, self.left_out = contrasts.likeness, contrasts.collection.left_out
            self.any_change, self.where = chances(contrasts)
            found = entry("any_change")["thresholds"]
            self._threshold = np.interp(
                contrasts.document["separateness"], found["separateness"], found["worth"]
            )

    def judgement(self) -> Judgement:
        probabilities = np.zeros(max(0, len(self.paragraphs) - 1))
        changes = np.zeros(len(probabilities), bool)
        places = self.units[1:-1].copy()
        for unit in np.flatnonzero(self._reported()).tolist():
            places[unit] = self._exact_place(unit + 1)
            changes[places[unit] - 1] = True
        np.maximum.at(probabilities, places - 1, self.any_change * self.where)
        return Judgement(probabilities, changes, self.any_change)

    def _reported(self) -> np.ndarray:
        """Nothing, unless the whole document speaks for a change; then at least the likeliest place."""
        reported = worth_reporting(self.any_change, self.where) > self._threshold
        return reported & (self.where >= min(_LIKELY_PLACE, self.where.max(initial=0)))

    def _exact_place(self, unit: int) -> int:
        """In a long document, look again at the paragraphs around a change before this unit."""
        first, stop = self.units[max(0, unit - 2)], self.units[min(unit + 2, len(self.units) - 1)]
        if len(self.paragraphs) <= MOST_UNITS or stop - first > len(self.paragraphs) / 2:
            return self.units[unit]
        closer = Untrained(self.paragraphs.select(np.arange(first, stop)), self.choice)
        places = first + closer.units[1:-1]
        near = (self.units[unit - 1] < places) & (places < self.units[unit + 1])
        return places[near][closer.where[near].argmax()] if near.any() else self.units[unit]
