"""Feature families fitted to a population: what turns any text into comparable vectors."""

from collections.abc import Sequence
from typing import Any, Self

from stylome import parallel
from stylome.features.choice import FeatureChoice
from stylome.features.family import Family
from stylome.features.scaling import Scaling
from stylome.saving import State
from stylome.text.analysis import Analysis
from stylome.text.rows import Rows

Vectors = dict[str, Rows]


class Space:
    """`families` are those that could be measured; `left_out` gives the reason for each other."""

    def __init__(self, families: Sequence[Family]) -> None:
        self.families = list(families)
        self.left_out: dict[str, str] = {}
        self.scalings: dict[str, Scaling] = {}

    def fit(self, analysis: Analysis) -> Vectors:
        """Learn from a population, and return its vectors."""
        self.left_out = {family.name: why for family in self.families if (why := family.missing(analysis))}
        self.families = [family for family in self.families if family.name not in self.left_out]
        self.scalings = {family.name: family.scaling() for family in self.families}

        def fit(family: Family) -> tuple[str, Rows]:
            return family.name, self.scalings[family.name].fit(family.fit(analysis).count(analysis))

        return dict(parallel.each(fit, self.families))

    def vectors(self, analysis: Analysis) -> Vectors:
        """For each family, a row of length 1 for each text."""

        def scale(family: Family) -> tuple[str, Rows]:
            return family.name, self.scalings[family.name].scaled(family.count(analysis))

        return dict(parallel.each(scale, self.families))

    def state(self) -> dict[str, Any]:
        families = [one.state() | {"scaling": self.scalings[one.name].state()} for one in self.families]
        return {"families": families, "left_out": self.left_out}

    @classmethod
    def restored(cls, state: State, choice: FeatureChoice) -> Self:
        parts = state.parts("families")
        space = cls([choice.restored_family(part) for part in parts])
        space.left_out = state.get("left_out", dict[str, str])
        for family, part in zip(space.families, parts, strict=True):
            space.scalings[family.name] = family.scaling()
            space.scalings[family.name].restore(part.part("scaling"), family.n_features())
        state.require(0 < len(space.scalings) == len(parts), "families")
        return space
