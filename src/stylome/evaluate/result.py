"""What an evaluation returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from stylome.learn.metrics import Bin, Share
from stylome.results import Table
from stylome.tasks.cluster.result import listed
from stylome.tasks.headlined import Headlined

TOP = (3, 5, 10)
_SHOWN_CONFUSIONS, _IN_DETAIL = 8, 12
_SHOWN_KS = (100, 200, 500, 1000, 1500, 2000, 2500)


@dataclass(frozen=True)
class Confusion:
    author: str
    predicted: str
    texts: int


@dataclass(frozen=True)
class Performance:
    """One method on the held-out texts. Each dict gives the accuracy at some number.

    `confusions` has every pair that occurred, right answers too, the commonest first.
    Only a method that gives probabilities has a calibration. `setting` has the `words` and `culling` of
    this run, where they were ranges.
    """

    method: str
    accuracy: Share
    macro_f1: float
    top: dict[int, float]
    confusions: list[Confusion]
    calibration: list[Bin]
    calibration_error: float | None
    by_length: dict[int, float]
    by_candidates: dict[int, float]
    seconds: float
    setting: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Curve:
    """Accuracy against k. `method` is a membership function of the fingerprint, or "burrows"."""

    tokens: str
    method: str
    by_k: dict[int, float]


@dataclass(repr=False)
class Evaluation(Headlined):
    """`design` says how the `tested` texts were held out. `methods` come best first."""

    design: str
    documents: int
    authors: int
    tested: int
    chance: float
    methods: list[Performance]
    curves: list[Curve] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def headline(self) -> str:
        if not self.methods:
            accuracy, k, best = max(
                ((value, k, curve) for curve in self.curves for k, value in curve.by_k.items()),
                key=lambda point: point[0],
            )
            return f"The highest point is {accuracy:.1%}: {best.method} on {best.tokens}, at k = {k:,}."
        first = self.methods[0]
        rivals = [one.method for one in self.methods[1:] if one.accuracy.high >= first.accuracy.low]
        return (
            f"The {first.method} method put the right author first for {first.accuracy} of "
            f"{self.tested:,} texts; guessing gets {self.chance:.1%}."
        ) + (f" Too close to tell from it: {listed(rivals, _IN_DETAIL)}." if rivals else "")

    def data(self) -> dict[str, Any]:
        return asdict(self)

    def table(self) -> Table:
        """A row for each method, and then one for each point of a curve."""
        rows: list[dict[str, Any]] = [
            {"method": one.method, "accuracy": one.accuracy.value}
            | {"low": one.accuracy.low, "high": one.accuracy.high, "macro_f1": one.macro_f1}
            | {f"top_{k}": one.top.get(k) for k in TOP}
            | {"calibration_error": one.calibration_error, "seconds": one.seconds, **one.setting}
            for one in self.methods
        ]
        rows += [
            {"tokens": one.tokens, "method": one.method, "k": k, "accuracy": accuracy}
            for one in self.curves
            for k, accuracy in one.by_k.items()
        ]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        return Table("", columns, [tuple(map(row.get, columns)) for row in rows])

    def summary(self) -> Sequence[str | Table]:
        parts: list[str | Table] = [
            self.headline,
            f"{self.documents:,} documents by {self.authors:,} authors. {self.design}",
        ]
        if self.methods:
            tables = [
                self._overview(),
                self._against("Accuracy by the words of a text that are read", "by_length"),
                self._against("Accuracy by the number of candidates", "by_candidates"),
                self._mistakes(),
            ]
            parts += [table for table in tables if table.rows]
        if self.curves:
            rows = [(one.tokens, one.method, *map(one.by_k.get, _SHOWN_KS)) for one in self.curves]
            parts.append(Table("Accuracy by k", ["Tokens", "Method", *map("{:,}".format, _SHOWN_KS)], rows))
        return parts + self.notes

    def _overview(self) -> Table:
        top = list(self.methods[0].top)[-1:]
        rows = [
            (
                one.method,
                one.accuracy.value,
                f"{one.accuracy.low:.3f} to {one.accuracy.high:.3f}",
                one.macro_f1,
                *map(one.top.get, top),
                one.calibration_error,
                one.seconds,
            )
            for one in self.methods
        ]
        scores = ["Accuracy", "95% interval", "Macro-F1", *(f"Top {k}" for k in top), "Calibration error"]
        return Table("", ["Method", *scores, "Seconds"], rows)

    def _against(self, title: str, curve: str) -> Table:
        steps = list(getattr(self.methods[0], curve))
        rows = [
            (one.method, *getattr(one, curve).values()) for one in self.methods[:_IN_DETAIL] if len(steps) > 1
        ]
        return Table(title, ["Method", *map("{:,}".format, steps)], rows)

    def _mistakes(self) -> Table:
        best = self.methods[0]
        rows = [
            (one.author, one.predicted, one.texts) for one in best.confusions if one.author != one.predicted
        ]
        title = f"Commonest mistakes of the {best.method} method"
        return Table(title, ["Author", "Taken for", "Texts"], rows[:_SHOWN_CONFUSIONS])
