"""What a library tells of its authors, and of a write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stylome.results import Result, Table, counted

_SHOWN = 200


@dataclass(frozen=True)
class Listing(Result):
    """`sizes` counts each author's words, or each actor's events."""

    kind: str | None
    authors: list[str]
    documents: list[int]
    sizes: list[int]
    disk_bytes: int

    def data(self) -> list[dict[str, Any]]:
        table = self.table()
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def table(self) -> Table:
        columns = ["author", "documents", "events" if self.kind == "events" else "words"]
        return Table("", columns, list(zip(self.authors, self.documents, self.sizes, strict=True)))

    def summary(self) -> Sequence[str | Table]:
        if not self.authors:
            return ["The library holds no authors."]
        if self.kind == "events":
            held = f"{counted(len(self.authors), 'actor')} and {counted(sum(self.sizes), 'event')}"
        else:
            held = f"{counted(len(self.authors), 'author')} and {counted(sum(self.documents), 'document')}"
        form = ", as sketches without texts" if self.kind == "sketches" else ""
        table, hidden = self.table(), len(self.authors) - _SHOWN
        return [
            f"{held}{form}; {self.disk_bytes / 1e6:,.1f} MB on disk.",
            Table("", table.columns, table.rows[:_SHOWN]),
            *([f"... and {hidden:,} more: see them with --format csv."] if hidden > 0 else []),
        ]


@dataclass(frozen=True)
class Addition(Result):
    """`added` documents or events went to `authors` authors, and the library now holds `total` authors."""

    added: int
    duplicates: int
    empty: int
    authors: int
    total: int
    unit: str

    def data(self) -> dict[str, Any]:
        return dict(vars(self))

    def table(self) -> Table:
        return Table("", list(vars(self)), [list(vars(self).values())])

    def summary(self) -> Sequence[str | Table]:
        person = "actor" if self.unit == "event" else "author"
        added = f"Added {counted(self.added, self.unit)} by {counted(self.authors, person)}."
        skipped = (self.duplicates, "already there"), (self.empty, "empty")
        sentences = [
            added if self.added else "Added nothing new.",
            *(f"Left out {counted(count, self.unit)}: {why}." for count, why in skipped if count),
            f"The library holds {counted(self.total, person)}.",
        ]
        return [" ".join(sentences)]


@dataclass(frozen=True)
class Removal(Result):
    removed: list[str]
    total: int

    def data(self) -> dict[str, Any]:
        return dict(vars(self))

    def table(self) -> Table:
        return Table("", ["removed"], [[name] for name in self.removed])

    def summary(self) -> Sequence[str | Table]:
        return [f"Removed {', '.join(self.removed)}. The library holds {counted(self.total, 'author')}."]
