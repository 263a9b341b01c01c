"""What verification returns, and how it is worded."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from stylome.engine.evidence import Evidence as Evidence
from stylome.learn.ratios import Validation
from stylome.results import Result, Table, counted, percent
from stylome.tasks.cluster.result import listed
from stylome.tasks.materials import Materials

INCONCLUSIVE = "inconclusive"
# Each strength reaches up to this log10 LR, on either side.
SCALE = {"weak": 1, "moderate": 2, "moderately strong": 3, "strong": 4, "very strong": float("inf")}
VALIDATING = ("labelled", "reference")
MEANING = "A likelihood ratio weighs the writing alone. It is not the odds or the probability of authorship."


def conclusion_for(log10_lr: float) -> str:
    if log10_lr == 0:
        return INCONCLUSIVE
    strength = next(name for name, reach in SCALE.items() if abs(log10_lr) <= reach)
    return f"{strength} support for {'the same author' if log10_lr > 0 else 'a different author'}"


def reason_for(log10_lr: float, at_bound: bool, rival: str) -> str:
    """The ratio as a sentence about the evidence, never about the author."""
    times = float(f"{10 ** abs(log10_lr):.2g}")
    if times == 1:
        return "The style is about as likely under one author as under two."
    sides = ["if the writer of the known texts wrote it", f"if {rival} did"]
    if log10_lr < 0:
        sides = [f"if {rival} wrote it", "if the writer of the known texts did"]
    limit = ", which is as much as the calibration data can support" if at_bound else ""
    return f"This style is about {times:,g} times likelier {sides[0]} than {sides[1]}{limit}."


@dataclass(frozen=True)
class Passage:
    """Characters start..end of the questioned text, and the log10 LR that they would get alone."""

    start: int
    end: int
    log10_lr: float


@dataclass(frozen=True)
class ErrorRate:
    """Of `problems` held-out problems with a ratio like this one, the share where it pointed the wrong way.

    Same-author and different-author problems count as equally common. `measured_on` says what they were.
    """

    rate: float
    problems: int
    measured_on: str

    def __str__(self) -> str:
        share = f"{self.rate:.{0 if self.rate >= 0.095 else 1}%}"
        return (
            f"Ratios of about this strength pointed the wrong way in {share} of {self.problems:,} tests, "
            f"on {self.measured_on}."
        )


@dataclass(repr=False)
class Verdict(Result):
    """`validation` is the method's record: on the user's own problems if `validated`, and else on built-in
    ones. With no reference it is None.

    `author` is the suspect. Where texts are screened against their claimed authors, `flagged` marks one that
    is too unlike its author's for chance. `unbounded` is the log10 LR before it is held within `bounds`.
    In the evidence, the parts in `families` add up to `log10_lr`.
    """

    id: str
    text: str
    log10_lr: float
    reason: str
    bounds: tuple[float, float] = (0.0, 0.0)
    validation: Validation | None = None
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    # Scoring the passages costs more than the ratio, so it is done when first asked for.
    explain: Callable[[], Evidence] | None = None
    error_rate: ErrorRate | None = None
    unbounded: float = 0.0
    author: Any = None
    flagged: bool | None = None
    materials: Materials | None = None

    @property
    def conclusion(self) -> str:
        return conclusion_for(self.log10_lr)

    @property
    def validated(self) -> bool:
        return self.settings.get("calibration") in VALIDATING

    @cached_property
    def evidence(self) -> Evidence:
        return self.explain() if self.explain else Evidence(str(self.author or ""), None, {}, [], [])

    @property
    def label(self) -> str:
        return self.id if self.author is None else f"{self.id} against {self.author}"

    def __repr__(self) -> str:
        return f"<Verdict on {self.id}: {self.conclusion}, log10 LR {self.log10_lr:.2f}>"

    def data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "author": self.author,
            **({} if self.flagged is None else {"flagged": self.flagged}),
            "log10_lr": self.log10_lr,
            "conclusion": self.conclusion,
            "reason": self.reason,
            "bounds": list(self.bounds),
            "validated": self.validated,
            "validation": asdict(self.validation) if self.validation else None,
            "error_rate": asdict(self.error_rate) if self.error_rate else None,
            "cautions": self.cautions,
            "evidence": asdict(self.evidence),
            "settings": self.settings,
        }

    def table(self) -> Table:
        return Verdicts([self]).table()

    def summary(self) -> Sequence[str | Table]:
        if not self.explain:
            return [f"{self.label}: {self.conclusion}. {self.reason}", *self.cautions]
        parts: list[str | Table] = [
            f"{self.label}: {self.conclusion} (log10 LR {self.log10_lr:+.2f}).",
            *self.cautions,
            self.reason,
            *([str(self.error_rate)] if self.error_rate else []),
            MEANING,
        ]
        parts += self.evidence.summary(self.log10_lr > 0)
        if len(scores := [passage.log10_lr for passage in self.evidence.passages]) > 1:
            parts.append(
                f"Weighed alone, {sum(score > 0 for score in scores)} of its {len(scores)} passages lean "
                f"to the same author (log10 LR {min(scores):+.1f} to {max(scores):+.1f})."
            )
        if self.validated and (record := self.validation):
            parts.append(
                f"On {record.same_problems:,} same-author and {record.different_problems:,} different-author "
                f"problems, the ratio pointed the wrong way in {record.misleading_same:.1%} and "
                f"{record.misleading_different:.1%}; Cllr {record.cllr:.2f} (0 is perfect, 1 tells nothing)."
            )
        return parts


class Verdicts(list[Verdict], Result):
    _SHOWN_IN_FULL = 3

    def data(self) -> list[dict[str, Any]]:
        return [verdict.data() for verdict in self]

    def table(self) -> Table:
        rows = [
            (
                one.id,
                one.log10_lr,
                one.conclusion,
                one.validated,
                one.reason,
                one.error_rate and one.error_rate.rate,
                one.author,
                " ".join(one.cautions),
            )
            for one in self
        ]
        return Table(
            "",
            ["id", "log10_lr", "conclusion", "validated", "reason", "error_rate", "author", "cautions"],
            rows,
        )

    def headline(self) -> str:
        same, different = (sum(side * one.log10_lr > 0 for one in self) for side in (1, -1))
        unit = "comparison" if self._has_suspects() else "text"
        return (
            f"Of {counted(len(self), unit)}, the style supports the same author in {same:,} "
            f"and a different author in {different:,}."
        )

    def in_order(self) -> list[Verdict]:
        """As a reader should meet them."""
        return list(self)

    def overview(self) -> Table:
        """A row for each verdict, for a person."""
        several = self._has_suspects()
        rows = [
            (
                one.id,
                *[str(one.author or "")] * several,
                f"{one.log10_lr:+.2f}",
                one.conclusion if one.explain else f"{one.conclusion}. {one.reason}",
                percent(one.error_rate.rate) if one.error_rate else "",
            )
            for one in self
        ]
        columns = ["Text", *["Suspect"] * several, "log10 LR", "Conclusion", "Such ratios misled"]
        return Table("", columns, rows)

    def notes(self) -> list[str]:
        """What a reader of the overview must know."""
        if not self._has_suspects():
            return [MEANING]
        return [MEANING, "Each suspect is weighed alone, so the style may support several of them, or none."]

    def cautions(self) -> list[str]:
        """Each one once, with the verdicts that it is for."""
        notes: dict[str, list[str]] = {}
        several = self._has_suspects()
        for verdict in self:
            for caution in verdict.cautions:
                notes.setdefault(caution, []).append(verdict.label if several else verdict.id)
        return [note if len(ids) == len(self) else f"{listed(ids, 5)}: {note}" for note, ids in notes.items()]

    def summary(self) -> Sequence[str | Table]:
        if len(self) <= self._SHOWN_IN_FULL and not self._has_suspects():
            return [part for verdict in self for part in verdict.summary()]
        return [self.overview(), *self.notes(), *self.cautions()]

    def _has_suspects(self) -> bool:
        return any(one.author != self[0].author for one in self)

    def to_pan(self) -> str:
        """PAN's answers.txt. Its problems are balanced, so a score is LR / (1 + LR); 0.5 is no answer."""
        return "".join(f"{one.id} {1 / (1 + 10**-one.log10_lr):.6f}\n" for one in self)
