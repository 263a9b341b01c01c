"""When a text was published, by the clock that its date was written in."""

from datetime import date, datetime, time
from itertools import pairwise
from typing import Any

import numpy as np

from stylome.features.family import Measures
from stylome.features.scaling import Scaling
from stylome.features.tally import RootScores
from stylome.text.analysis import Analysis

_HOURS = 24
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class PublishingTime(Measures):
    name = "publishing_time"
    title = "Publishing time"
    of_file = True
    names = (
        *(f"published {hour:02}:00-{hour:02}:59" for hour in range(_HOURS)),
        *(f"published on a {day}" for day in _DAYS),
    )
    neighbours = tuple(pairwise([*range(_HOURS), 0]))

    def missing(self, analysis: Analysis) -> str | None:
        return None if any(map(_moment, analysis.columns.get("date", ()))) else "No text has a full date."

    def unit(self, key: int) -> str:
        return "% of texts"

    def measure(self, analysis: Analysis) -> np.ndarray:
        matrix = np.full((len(analysis), len(self.names)), np.nan)
        for row, moment in enumerate(map(_moment, analysis.columns.get("date", ()))):
            if moment:
                matrix[row, _HOURS:] = 0
                matrix[row, _HOURS + moment.weekday()] = 100
            if moment and moment.time() != time():  # Exact midnight is how a bare date is stored.
                matrix[row, :_HOURS] = 0
                matrix[row, moment.hour] = 100
        return matrix

    def scaling(self) -> Scaling:
        return RootScores(self.neighbours)


def _moment(value: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(value.isoformat() if isinstance(value, date) else value.strip())
    except (ValueError, AttributeError):
        return None
