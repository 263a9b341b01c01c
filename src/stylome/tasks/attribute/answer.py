"""What attribution returns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

from stylome.engine.evidence import Habit, Stretch
from stylome.results import Result, Table, percent

SHOWN_IN_FULL = 3


@dataclass(frozen=True)
class Evidence:
    """Why `candidate` stands above `runner_up`. Weights are natural log-odds between the two."""

    candidate: str
    runner_up: str | None
    families: dict[str, float]
    habits: list[Habit]
    passages: list[Stretch]
    shared: list[tuple[int, int]] = field(default_factory=list)  # Also in a known text, so not weighed.
    left_out: dict[str, str] = field(default_factory=dict)  # Families, with the reason.

    def weightiest(self, count: int, in_favour: bool) -> list[Habit]:
        """The strongest habits on one side, those that can be pointed at in the text first."""
        side = [habit for habit in self.habits if (habit.weight > 0) == in_favour]
        return sorted(side, key=lambda habit: not habit.places)[:count]


@dataclass(repr=False)
class Answer(Result):
    """`ranking` holds the likeliest candidates, and `other` is the probability of someone else.

    Where a text could not be weighed at all, `ranking` is empty and `other` is None.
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

    @cached_property
    def evidence(self) -> Evidence | None:
        return self.explain() if self.explain else None

    def settled(self) -> Self:
        """With its evidence worked out, so that it holds on to no model."""
        self.evidence, self.explain = self.evidence, None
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
                *self.ranking[:5],
                *([] if self.settings.get("closed") else [("(someone else)", self.other or 0)]),
            ]
            rows = [(author, percent(share)) for author, share in sorted(shares, key=lambda row: -row[1])]
            parts.append(Table("", ["Candidate", "Probability"], rows))
        if (evidence := self.evidence) and evidence.habits:
            sides = {True: evidence.candidate, False: evidence.runner_up or "others"}
            shown = evidence.weightiest(7, in_favour=True) + evidence.weightiest(3, in_favour=False)
            habits = [(habit.feature, habit.family, sides[habit.weight > 0]) for habit in shown]
            title = f"What weighed most between {sides[True]} and {sides[False]}"
            parts.append(Table(title, ["Feature", "Family", "Points to"], habits))
        return parts


class Answers(list[Answer], Result):
    def data(self) -> list[dict[str, Any]]:
        return [answer.data() for answer in self]

    def table(self) -> Table:
        rows = [
            (one.id, one.author, *(one.ranking[0] if one.ranking else (None, None)), one.other, one.reason)
            for one in self
        ]
        return Table("", ["id", "author", "likeliest", "probability", "other", "reason"], rows)

    def summary(self) -> Sequence[str | Table]:
        parts: list[str | Table] = []
        if len(self) <= SHOWN_IN_FULL:
            parts += [part for answer in self for part in answer.summary()]
        else:
            named = sum(answer.author is not None for answer in self)
            rows = [
                (one.id, one.author or "(no name)", " ".join([one.reason, *one.cautions])) for one in self
            ]
            parts += [
                f"{named:,} of {len(self):,} texts got a name.",
                Table("", ["Text", "Author", "Why"], rows),
            ]
        if self and "prior_other" in (settings := self[0].settings):
            parts.append(
                "Assumed: the author is one of the candidates."
                if settings["closed"]
                else f"Assumed: a {settings['prior_other']:.0%} chance beforehand of someone else."
            )
        return parts
