"""The result of `describe`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from stylome.results import Result, Table, counted
from stylome.tasks.describe.habits import Habit
from stylome.tasks.describe.matrix import Feature, left_out_notes, number, plain
from stylome.tasks.describe.ranges import Ranges
from stylome.tasks.describe.zeta import Marker

_FIGURES = ("mean", "low", "median", "high", "consistency", "uncommon", "others")
_IN_FULL, _WORDS_SHOWN = 12, 10
AT_A_GLANCE = (
    "mean letters per word",
    "mean words per sentence",
    "mean clauses per sentence",
    "mean words per paragraph",
    "different words in 50 words",
    "commas",
    "mean levels per tree",
    "words that the dictionary lacks",
    "words without their diacritics",
)


@dataclass
class Portrait:
    """One author. Arrays have an entry for each of `Description.features`; `others` is the others' mean."""

    author: str
    texts: int
    words: int
    samples: int
    habits: list[Habit]
    prefers: list[Marker]
    avoids: list[Marker]
    commonest: list[tuple[str, float]]
    first_person: dict[str, list[str]]
    """By gender, the sentences that show it."""
    ranges: Ranges
    consistency: np.ndarray
    uncommon: np.ndarray
    others: np.ndarray

    def figures(self) -> list[list[float | None]]:
        own = self.ranges
        columns = own.mean, own.low, own.median, own.high, self.consistency, self.uncommon, self.others
        return [list(map(plain, row)) for row in np.column_stack(columns).tolist()]


@dataclass(repr=False)
class Description(Result):
    features: list[Feature]
    corpus: Ranges
    authors: list[Portrait]
    has_others: bool
    left_out: dict[str, str]

    def data(self) -> dict[str, Any]:
        return {
            "authors": [self._author_data(portrait) for portrait in self.authors],
            "left_out": self.left_out,
        }

    def _author_data(self, portrait: Portrait) -> dict[str, Any]:
        return {
            **{name: getattr(portrait, name) for name in ("author", "texts", "words", "samples")},
            "habits": [
                asdict(habit) | {"feature": habit.feature.name, "family": habit.feature.family}
                for habit in portrait.habits
            ],
            "prefers": list(map(asdict, portrait.prefers)),
            "avoids": list(map(asdict, portrait.avoids)),
            "commonest": dict(portrait.commonest),
            "first_person": portrait.first_person,
            "features": [
                dict(zip(("family", "feature", "unit", *_FIGURES), row, strict=True))
                for row in self._rows(portrait)
            ],
        }

    def _rows(self, portrait: Portrait) -> Iterator[list[Any]]:
        for feature, figures in zip(self.features, portrait.figures(), strict=True):
            yield [feature.family, feature.name, feature.unit, *figures]

    def table(self) -> Table:
        rows = [[portrait.author, *row] for portrait in self.authors for row in self._rows(portrait)]
        return Table("Features by author", ("author", "family", "feature", "unit", *_FIGURES), rows)

    def summary(self) -> list[str | Table]:
        if len(self.authors) > _IN_FULL:
            rows = [
                (
                    one.author,
                    one.texts,
                    one.words,
                    one.habits[0].sentence if one.habits else "None stands out.",
                )
                for one in self.authors
            ]
            parts: list[str | Table] = [
                Table("Each author's clearest habit", ("Author", "Texts", "Words", "Habit"), rows),
                "Add --author NAME for one author in full.",
            ]
        else:
            parts = [part for portrait in self.authors for part in self._told(portrait)]
        return parts + left_out_notes(self.left_out)

    def _told(self, one: Portrait) -> Iterator[str | Table]:
        yield f"{one.author}: {counted(one.texts, 'text')}, {counted(one.words, 'word')}"
        for habit in one.habits:
            yield (
                f"- {habit.sentence}"
                + " This may come from the files, not the writer." * habit.feature.of_file
            )
            yield from (f"    {example} ({example.id})" for example in habit.examples[:1])
        if not self.has_others:
            yield "There is nobody to compare with: add other authors' texts to see what is uncommon."
        elif not one.habits:
            yield "No habit is both steady and rare enough to tell from chance."
        for verb, markers in (("Prefers", one.prefers), ("Avoids", one.avoids)):
            if markers:
                yield f"{verb}: {', '.join(marker.word for marker in markers[:_WORDS_SHOWN])}."
        for gender, sentences in one.first_person.items():
            yield f"First-person sentences with {gender} forms: {len(sentences):,}, such as “{sentences[0]}”"
        yield self._glance(one)

    def _glance(self, one: Portrait) -> Table:
        rows = [
            (
                f"{feature.name} {feature.unit}".strip(),
                f"{number(one.ranges.low[at])} to {number(one.ranges.high[at])}",
                *(
                    plain(values[at])
                    for values in (one.ranges.mean, one.others, one.consistency, one.uncommon)
                ),
            )
            for at, feature in enumerate(self.features)
            if feature.name in AT_A_GLANCE and one.ranges.count[at]
        ]
        return Table("", ("Feature", "Typical range", "Mean", "Others", "Consistency", "Uncommon"), rows)
