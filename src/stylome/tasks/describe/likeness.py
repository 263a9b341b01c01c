"""The result of `compare`."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from stylome.results import Result, Table, counted
from stylome.tasks.describe.habits import Example
from stylome.tasks.describe.matrix import Feature, left_out_notes, number


@dataclass(frozen=True)
class FamilyLikeness:
    """`similarity` is 1 less the mean absolute difference; `overlap` is what the two have in common.

    `closer_than` is the share of reference passages further from A or B than these are from each other.
    """

    family: str
    title: str
    of_file: bool
    similarity: float
    overlap: float | None
    closer_than: float | None


@dataclass(frozen=True)
class Point:
    """A feature's value in each text, and its mean in the reference."""

    feature: Feature
    a: float
    b: float
    reference: float | None
    examples: list[Example]


@dataclass(repr=False)
class Comparison(Result):
    """`values` has a row for A and one for B, and `reference` the mean, for each of `features`."""

    ids: tuple[str, str]
    words: tuple[int, int]
    families: list[FamilyLikeness]
    agree: list[Point]
    differ: list[Point]
    features: list[Feature]
    values: np.ndarray
    reference: np.ndarray | None
    left_out: dict[str, str]
    identical: bool = False

    @property
    def headline(self) -> str:
        texts = " and ".join(
            f"{name} ({counted(words, 'word')})" for name, words in zip(self.ids, self.words, strict=True)
        )
        if self.identical:
            return f"{texts} are the same text, word for word."
        if self.reference is None:
            return f"{texts}, feature by feature. Only a reference corpus can show what is unusual in them."
        return f"{texts}, feature by feature. For two unrelated texts, “closer than” is about 50%."

    def data(self) -> dict[str, Any]:
        def points(own: list[Point]) -> list[dict[str, Any]]:
            return [
                asdict(point)
                | {"feature": point.feature.name, "family": point.feature.family, "unit": point.feature.unit}
                for point in own
            ]

        return {
            "ids": list(self.ids),
            "words": list(self.words),
            "identical": self.identical,
            "families": list(map(asdict, self.families)),
            "agree": points(self.agree),
            "differ": points(self.differ),
            "left_out": self.left_out,
        }

    def table(self) -> Table:
        rows = [(one.family, one.similarity, one.overlap, one.closer_than) for one in self.families]
        return Table("Similarity by family", ("family", "similarity", "overlap", "closer_than"), rows)

    def summary(self) -> list[str | Table]:
        shown = 3 if self.reference is None else 4
        rows = [
            (
                one.title + " (of the file)" * one.of_file,
                f"{one.similarity:.4f}",
                *(None if share is None else f"{share:.0%}" for share in (one.overlap, one.closer_than)),
            )[:shown]
            for one in self.families
        ]
        parts: list[str | Table] = [
            self.headline,
            Table("Similarity by family", ("Family", "Similarity", "Overlap", "Closer than")[:shown], rows),
        ]
        for title, points in (("Where they agree most", self.agree), ("Where they differ most", self.differ)):
            rows = [
                (
                    f"{point.feature.name} {point.feature.unit.replace('%', 'as %')}".strip(),
                    *(
                        None if value is None else number(value)
                        for value in (point.a, point.b, point.reference)
                    ),
                )[:shown]
                for point in points
            ]
            if rows:
                parts.append(Table(title, ("Feature", "A", "B", "Reference")[:shown], rows))
        closing = "Likeness is not authorship: `stylome verify` weighs the evidence for one writer."
        return [*parts, closing, *left_out_notes(self.left_out)]
