"""What change detection returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from stylome.results import Result, Table, percent

_OPENING, _SPANS = 50, 12


@dataclass(frozen=True)
class Shift:
    """A feature's uses in 1,000 words, or a measure's value, on each side of a change."""

    family: str
    feature: str
    before: float
    after: float


@dataclass(frozen=True)
class Passage:
    """Paragraphs first..stop, counted from 0. `shifts` say what sets it off from the passage before."""

    first: int
    stop: int
    writer: int
    shifts: list[Shift] = field(default_factory=list)


@dataclass(frozen=True)
class Window:
    """Paragraphs first..stop, attributed together. `other` is the probability of someone else."""

    first: int
    stop: int
    author: str | None
    other: float | None
    ranking: list[tuple[str, float]]


@dataclass(repr=False)
class Changes(Result):
    """`probabilities[i]` is that of a new writer after `paragraphs[i]`. Writers count from 0.

    `any_change` is the probability of more than one writer. With known authors, `rolling` has a window
    around each paragraph, and `names` the author of each writer's passages, if one can be named.
    `machine_written` has the paragraphs first..stop that read so.
    """

    id: str
    paragraphs: list[str]
    probabilities: list[float]
    any_change: float
    passages: list[Passage]
    rolling: list[Window] = field(default_factory=list)
    names: list[str | None] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    machine_written: list[tuple[int, int]] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Changes in {self.id}: {self.headline}>"

    @property
    def writers(self) -> list[int]:
        """The writer of each paragraph."""
        return [passage.writer for passage in self.passages for _ in range(passage.first, passage.stop)]

    @property
    def changes(self) -> list[int]:
        """1 or 0 for each boundary."""
        starts = {passage.first for passage in self.passages}
        return [int(paragraph in starts) for paragraph in range(1, len(self.paragraphs))]

    @property
    def headline(self) -> str:
        chance = f"The chance of more than one writer is {percent(self.any_change)}."
        if len(self.paragraphs) < 2:
            return "There is no boundary between paragraphs to judge."
        if len(self.passages) < 2:
            found = "was found" if self.any_change < 0.5 else "is clear enough to report"
            return f"No change of writer {found} in {len(self.paragraphs):,} paragraphs. {chance}"
        changes = "once" if len(self.passages) == 2 else f"{len(self.passages) - 1:,} times"
        return f"The writer seems to change {changes}, among {max(self.writers) + 1} writers. {chance}"

    @property
    def by_machine(self) -> list[bool]:
        """Whether each paragraph reads as machine-written."""
        marked = {at for first, stop in self.machine_written for at in range(first, stop)}
        return [at in marked for at in range(len(self.paragraphs))]

    @property
    def all_cautions(self) -> list[str]:
        if not self.machine_written:
            return self.cautions
        spans = ", ".join(_span(*span) for span in self.machine_written[:_SPANS])
        spans += " and others" * (len(self.machine_written) > _SPANS)
        subject = f"Paragraph {spans} reads" if sum(self.by_machine) == 1 else f"Paragraphs {spans} read"
        return [
            f"{subject} as machine-written, so the habits there may be a language model's.",
            *self.cautions,
        ]

    def writer_name(self, writer: int) -> str:
        return (self.names[writer] if self.names else None) or f"Writer {writer + 1}"

    def data(self) -> dict[str, Any]:
        """Paragraphs and writers count from 1 here, and a passage includes its last paragraph."""
        return {
            "id": self.id,
            "any_change": self.any_change,
            "changes": self.changes,
            "probabilities": self.probabilities,
            "passages": [
                {
                    "first": passage.first + 1,
                    "last": passage.stop,
                    "writer": passage.writer + 1,
                    "author": self.names[passage.writer] if self.names else None,
                    "shifts": [asdict(shift) for shift in passage.shifts],
                }
                for passage in self.passages
            ],
            "rolling": [
                {
                    "first": window.first + 1,
                    "last": window.stop,
                    "author": window.author,
                    "other": window.other,
                    "ranking": [{"author": name, "probability": share} for name, share in window.ranking],
                }
                for window in self.rolling
            ],
            "machine_written": [{"first": first + 1, "last": stop} for first, stop in self.machine_written],
            "cautions": self.all_cautions,
            "settings": self.settings,
        }

    def table(self) -> Table:
        columns = ["paragraph", "writer", "probability", "change", "opening"]
        facts = zip(
            self.writers, [None, *self.probabilities], [0, *self.changes], self.paragraphs, strict=False
        )
        rows: list[tuple[Any, ...]] = [
            (number, writer + 1, probability, change, _opening(text))
            for number, (writer, probability, change, text) in enumerate(facts, 1)
        ]
        if self.rolling:
            columns += ["author", "likeliest"]
            rows = [
                (*row, window.author, window.ranking[0][0] if window.ranking else None)
                for row, window in zip(rows, self.rolling, strict=True)
            ]
        if self.machine_written:
            columns.append("machine_written")
            rows = [(*row, marked) for row, marked in zip(rows, self.by_machine, strict=True)]
        return Table("", columns, rows)

    def summary(self) -> Sequence[str | Table]:
        passages = [
            (
                _span(passage.first, passage.stop),
                self.writer_name(passage.writer),
                percent(self.probabilities[passage.first - 1]) if passage.first else "",
                _opening(self.paragraphs[passage.first]),
            )
            for passage in self.passages
        ]
        shifts = [
            (passage.first + 1, shift.feature, shift.family, shift.before, shift.after)
            for passage in self.passages
            for shift in passage.shifts[:4]
        ]
        tables = [
            Table("Passages", ["Paragraphs", "Writer", "New writer", "Begins"], passages),
            Table("What changed", ["At paragraph", "Feature", "Family", "Before", "After"], shifts),
            Table("Along the text", ["Paragraphs", "Author"], self._named_runs()),
        ]
        return [f"{self.id}: {self.headline}", *self.all_cautions, *(table for table in tables if table.rows)]

    def _named_runs(self) -> list[tuple[str, str]]:
        names = [window.author or "(no name)" for window in self.rolling]
        firsts = [at for at, name in enumerate(names) if at == 0 or name != names[at - 1]]
        return [
            (_span(first, stop), names[first])
            for first, stop in zip(firsts, [*firsts[1:], len(names)], strict=False)
        ]


def _span(first: int, stop: int) -> str:
    return str(stop) if stop - first == 1 else f"{first + 1}-{stop}"


def _opening(text: str) -> str:
    line = " ".join(text[: 4 * _OPENING].split())
    return line if len(line) <= _OPENING else line[:_OPENING] + "…"
