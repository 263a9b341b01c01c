"""Every family that the texts allow, as one matrix of named columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from stylome import parallel, progress
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family, Measures, View
from stylome.saving import State
from stylome.tasks.describe.grams import CommonGrams
from stylome.text.analysis import Analysis

_BLOCK_CHARACTERS = 1 << 19
# The features of most families move together; each common word is a habit of its own.
_MOST_WORDS, _MOST_OF_A_FAMILY = 5, 2


@dataclass(frozen=True)
class Feature:
    """`family` is a family's name, and `title` its name for a reader."""

    family: str
    title: str
    key: int
    name: str
    unit: str
    of_file: bool

    @property
    def column(self) -> str:
        return f"{self.family}: {self.name}" + (f" ({self.unit})" if self.unit else "")

    def amount(self, value: float) -> str:
        """The value with its unit."""
        return f"{number(value)}{' ' * (not self.unit.startswith('%'))}{self.unit}".strip()


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 or value == 0 else f"{value:.{1 if abs(value) >= 10 else 2}f}"


def plain(value: float) -> float | None:
    """A number as JSON can hold it."""
    return float(f"{value:.7g}") if np.isfinite(value) else None


class FeatureMatrix:
    """Fitted families side by side. `left_out` gives, by title, why each other could not be measured."""

    def __init__(self, families: Iterable[Measures], left_out: dict[str, str]) -> None:
        self.families, self.left_out = {family.name: family for family in families}, left_out
        self.features = [
            Feature(family.name, family.title, key, name, _unit(family, key), family.of_file)
            for family in self.families.values()
            for key, name in enumerate(family.names)
        ]

    @classmethod
    def fitted(cls, families: Iterable[Family], analysis: Analysis) -> Self:
        named = [CommonGrams(family) if isinstance(family, View) else family for family in families]
        left_out = {family.title: why for family in named if (why := family.missing(analysis))}
        usable = [one for one in named if one.title not in left_out and isinstance(one, Measures)]
        return cls(parallel.each(lambda one: one.fit(analysis), usable), left_out)

    def state(self) -> dict[str, Any]:
        return {"families": [family.state() for family in self.families.values()], "left_out": self.left_out}

    @classmethod
    def restored(cls, state: State, choice: FeatureChoice) -> Self:
        families: list[Any] = []
        for part in state.parts("families"):
            family = choice.restored_family(part)
            if isinstance(family, View):
                family = CommonGrams(family)
                family.restore(part)
            part.require(isinstance(family, Measures), "name")
            families.append(family)
        return cls(families, state.get("left_out", dict[str, str]))

    def matrix(self, analysis: Analysis) -> np.ndarray:
        """A row for each text and a column for each feature; NaN where a text gives no value."""
        matrix = np.empty((len(analysis), len(self.features)))
        blocks = parallel.blocks(analysis.bounds, _BLOCK_CHARACTERS)

        def measure(block: tuple[int, int]) -> None:
            part = analysis if len(blocks) == 1 else analysis.select(np.arange(*block))
            for family, columns in self.columns():
                matrix[slice(*block), columns] = family.measure(part)
            advance(len(part))

        with progress.stage("Measuring", len(analysis)) as advance:
            parallel.each(measure, blocks)
        return matrix

    def strongest(self, strengths: np.ndarray) -> list[int]:
        """The columns with any strength, the strongest first, and only a few from each family."""
        taken: Counter[str] = Counter()
        chosen: dict[str, int] = {}
        for column in np.argsort(-strengths, kind="stable")[: (strengths > 0).sum()].tolist():
            family, name = self.features[column].family, self.features[column].name
            # A word may stand in two families, and a mark among the words has its own name elsewhere.
            if name not in chosen and any(map(str.isalpha, name)):
                taken[family] += 1
                if taken[family] <= (_MOST_WORDS if family == "stop_words" else _MOST_OF_A_FAMILY):
                    chosen[name] = column
        return list(chosen.values())

    def columns(self) -> Iterator[tuple[Measures, slice]]:
        first = 0
        for family in self.families.values():
            yield family, slice(first, first := first + len(family.names))


def _unit(family: Measures, key: int) -> str:
    return family.unit(key) if hasattr(family, "unit") else ""


def left_out_notes(left_out: Mapping[str, str]) -> list[str]:
    by_reason = defaultdict(list)
    for title, why in left_out.items():
        by_reason[why].append(title.lower())
    return [f"Left out: {', '.join(titles)}. {why}" for why, titles in by_reason.items()]
