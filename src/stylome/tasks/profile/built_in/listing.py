"""The built-in profiles, with their languages and error rates."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from stylome.results import Result, Table
from stylome.tasks.profile.built_in.model import models_of, stored

# What each was trained on, and so can judge.
KINDS = {
    "machine-written": "running prose",
    "machine-translated": "news and other factual prose",
    "gender": "informal prose",
    "age": "informal prose",
}
YEARS = {"teens": "13 to 17", "twenties": "23 to 27", "older": "33 to 48"}


@dataclass(frozen=True)
class Entry:
    name: str
    labels: list[str]
    language: str
    kind: str
    fewest_words: int
    error_rates: str


@dataclass
class BuiltInProfiles(Result):
    """An entry for each profile and language."""

    entries: list[Entry]

    def data(self) -> list[dict[str, Any]]:
        return list(map(asdict, self.entries))

    def table(self) -> Table:
        rows = [row | {"labels": ", ".join(row["labels"])} for row in self.data()]
        return Table("", list(rows[0]), [list(row.values()) for row in rows])

    def summary(self) -> Sequence[str | Table]:
        rows = [
            (one.name, ", ".join(one.labels), f"{one.language}: {one.kind}, {one.fewest_words} words or more")
            for one in self.entries
        ]
        return [
            "These profiles need no training: give one's name to `stylome profile predict`.",
            Table("", ["Profile", "Labels", "Judges"], rows),
            *(f"{one.name} ({one.language}): {one.error_rates}" for one in self.entries),
            f"The bands of age, in years: {'; '.join(f'{band}, {years}' for band, years in YEARS.items())}.",
            "With a tagger, gender also reads the first-person grammar of Slavic and Romance languages.",
        ]


def listing() -> BuiltInProfiles:
    return BuiltInProfiles(
        [
            Entry(name, stored(name).get("classes", list[str]), language, kind, one.fewest_words, one.record)
            for name, kind in KINDS.items()
            for language, one in models_of(name).items()
        ]
    )
