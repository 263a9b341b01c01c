"""What attribution returns."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from stylome.engine.evidence import Evidence as Evidence
from stylome.results import Result, Table, counted, percent
from stylome.tasks.materials import Materials

SHOWN_IN_FULL = 3
_CANDIDATES = 5


def percent_against(probability: float, threshold: float) -> str:
    """Rounded down only where 79.6% would read as the 80% that a name needs."""
    misleads = probability < threshold <= round(probability, 2)
    return percent(math.floor(probability * 100) / 100 if misleads else probability)


@dataclass(repr=False)
class Answer(Result):
    """`ranking` holds the likeliest candidates, and `other` is the probability of someone else.

    Where a text could not be weighed at all, `ranking` is empty and `other` is None. Where it was
    joined from several, `parts` has the id and the start of each. With a range of settings, a text's
    answer is followed by one for each setting, which `is_variant`.
    """

    id: str
    text: str
    author: str | None
    reason: str
    other: float | None
    ranking: list[tuple[str, float]]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    # Evidence costs more than the answer, so it is worked out when first asked for.
    explain: Any = None
    parts: list[tuple[str, int]] = field(default_factory=list)
    materials: Materials | None = None
    is_variant: bool = False

    @cached_property
    def evidence(self) -> Evidence | None:
        return self.explain().from_files(self.parts or [(self.id, 0)]) if self.explain else None

    def settled(self) -> Self:
        """With its evidence worked out, so that it holds on to no model."""
        self.evidence, self.explain, self.materials = self.evidence, None, None
        return self

    def __repr__(self) -> str:
        return f"<Answer for {self.id}: {self.reason}>"

    def data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "author": self.author,
            "reason": self.reason,
            "other": self.other,
            "ranking": [{"author": author, "probability": share} for author, share in self.ranking],
            "cautions": self.cautions,
            "settings": self.settings,
            "evidence": asdict(self.evidence) if self.evidence else None,
        }

    def table(self) -> Table:
        return Answers([self]).table()

    def summary(self) -> Sequence[str | Table]:
        parts: list[str | Table] = [f"{self.id}: {self.reason}", *self.cautions]
        if self.ranking:
            shares = [
                *self.ranking[:_CANDIDATES],
                *([] if self.settings.get("closed") else [("(someone else)", self.other or 0)]),
            ]
            shares.sort(key=lambda row: -row[1])
            rows = [
                (name, percent_against(share, self.settings.get("threshold", 0))) for name, share in shares
            ]
            parts.append(Table("", ["Candidate", "Probability"], rows))
            if (hidden := len(self.ranking) - _CANDIDATES) > 0:
                parts.append(f"... and {hidden:,} more: see them with --format json.")
        if self.evidence and not self.author:
            parts.append(f"{self.evidence.candidate} is only the closest: any two writers share some habits.")
        return parts + (self.evidence.summary(self.author is not None) if self.evidence else [])


class Answers(list[Answer], Result):
    def data(self) -> list[dict[str, Any]]:
        return [answer.data() for answer in self]

    def table(self) -> Table:
        rows = [
            (
                one.id,
                one.author,
                *(one.ranking[0] if one.ranking else (None, None)),
                one.other,
                one.reason,
                " ".join(one.cautions),
            )
            for one in self
        ]
        return Table("", ["id", "author", "likeliest", "probability", "other", "reason", "cautions"], rows)

    def in_order(self) -> list[Answer]:
        """For a person: the named first. A text's variants stay after it."""
        named: list[Answer] = []
        unnamed = place = list[Answer]()
        for answer in self:
            if not answer.is_variant:
                place = unnamed if answer.author is None else named
            place.append(answer)
        return named + unnamed

    def overview(self) -> Table:
        """A row for each answer, for a person."""
        rows = [
            (one.id, one.author or "(no name)", " ".join([one.reason, *one.cautions]))
            for one in self.in_order()
        ]
        return Table("", ["Account" if self and self[0].parts else "Text", "Author", "Why"], rows)

    def headline(self, named: int = 0, asked: int = 0) -> str:
        """How many got a name, with so many `named` and `asked` in earlier batches."""
        texts = [answer for answer in self if not answer.is_variant]
        named += sum(answer.author is not None for answer in texts)
        unit = "account" if self and self[0].parts else "text"
        return f"{named:,} of {counted(asked + len(texts), unit)} got a name."

    def assumption(self) -> list[str]:
        if not self or "prior_other" not in (settings := self[0].settings):
            return []
        if settings["closed"]:
            return ["Assumed: the author is one of the candidates."]
        return [f"Assumed: a {settings['prior_other']:.0%} chance beforehand of someone else."]

    def summary(self) -> Sequence[str | Table]:
        if len(self) > SHOWN_IN_FULL:
            return [self.headline(), self.overview(), *self.assumption()]
        return [*(part for answer in self.in_order() for part in (*answer.summary(), "")), *self.assumption()]
