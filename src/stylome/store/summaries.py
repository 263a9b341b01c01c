"""What a library tells of its authors, and of a write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from stylome.results import Result, Table, counted

_SHOWN = 200
_UNFINISHED = (
    "A removal is unfinished, so its authors' texts may still be on the disk. To finish it, run the same "
    "`stylome library remove` again. For authors who are already off the list, any other write will do."
)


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


class _Outcome(Result):
    """Of a write: its fields are its data."""

    def data(self) -> dict[str, Any]:
        return dict(vars(self))

    def table(self) -> Table:
        return Table("", list(vars(self)), [list(vars(self).values())])


@dataclass(frozen=True)
class Addition(_Outcome):
    """`added` documents or events went to `authors` authors, and the library now holds `total` authors."""

    added: int
    duplicates: int
    empty: int
    authors: int
    total: int
    unit: str

    def summary(self) -> Sequence[str | Table]:
        person = "actor" if self.unit == "event" else "author"
        added = f"Added {counted(self.added, self.unit)} by {counted(self.authors, person)}."
        skipped = (self.duplicates, "repeating an earlier one"), (self.empty, "empty")
        sentences = [
            added if self.added else "Added nothing new.",
            *(f"Left out {counted(count, self.unit)}: {why}." for count, why in skipped if count),
            f"The library holds {counted(self.total, person)}.",
        ]
        return [" ".join(sentences)]


@dataclass(frozen=True)
class Removal(_Outcome):
    removed: list[str]
    total: int

    def table(self) -> Table:
        return Table("", ["removed"], [[name] for name in self.removed])

    def summary(self) -> Sequence[str | Table]:
        return [f"Removed {', '.join(self.removed)}. The library holds {counted(self.total, 'author')}."]


@dataclass(frozen=True)
class Upgrade(_Outcome):
    """Whether anything had to be `upgraded`, in a library of `total` authors."""

    upgraded: bool
    total: int

    def summary(self) -> Sequence[str | Table]:
        if self.upgraded:
            return [f"Upgraded the library: stored the style vectors of {counted(self.total, 'author')}."]
        return ["The library is up to date: there was nothing to upgrade."]


class Fault(NamedTuple):
    """`loss` says what the file alone held; it is None where the other files can replace it."""

    file: str
    fault: str
    loss: str | None


@dataclass(frozen=True)
class Checkup(Result):
    """The `faults` found in a library's `files`, and whether they were then `repaired`."""

    files: int
    faults: list[Fault]
    repaired: bool = False
    unfinished_removal: bool = False

    @property
    def is_sound(self) -> bool:
        return self.repaired or not self.faults

    @property
    def is_repairable(self) -> bool:
        return not any(fault.loss for fault in self.faults)

    @property
    def remedy(self) -> str:
        if self.is_repairable:
            return "Nothing is lost: run `stylome library repair`."
        losses = "; ".join(f"{file} {fault}, and held {loss}" for file, fault, loss in self.faults if loss)
        return (
            f"It cannot be repaired: {losses}. Restore it from a copy, or add its sources to a new library."
        )

    def data(self) -> dict[str, Any]:
        state = {"sound": self.is_sound, "repairable": self.is_repairable, "repaired": self.repaired}
        state["unfinished_removal"] = self.unfinished_removal
        return state | {"files": self.files, "faults": [fault._asdict() for fault in self.faults]}

    def table(self) -> Table:
        return Table("", Fault._fields, self.faults)

    def summary(self) -> Sequence[str | Table]:
        unfinished = [_UNFINISHED] * self.unfinished_removal
        if not self.faults:
            return [" ".join([f"The library is sound: {counted(self.files, 'file')} checked.", *unfinished])]
        faults = Table("", ["file", "fault"], [fault[:2] for fault in self.faults])
        if self.repaired:
            return [f"Rebuilt {counted(len(self.faults), 'damaged file')}. Nothing was lost.", faults]
        return [f"The library is damaged. {self.remedy}", faults, *unfinished]
