"""What the search for links returns."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from stylome.engine.evidence import Evidence
from stylome.results import Result, Table, counted, percent
from stylome.tasks.cluster.result import Link, listed
from stylome.tasks.materials import Materials

EXPLAINED = 100
ASSUMED = "Assumed: about one account in ten has another. A link is a reason to look, not a finding."
_SHOWN, _HABITS, _NAMED = 25, 3, 6


@dataclass(frozen=True)
class AccountLink(Link):
    """A pair of accounts. Its evidence sets `first`'s posts against `second`'s.

    Attributes:
        identical_posts: How many posts both have. They are not weighed as style.
        hours_ratio: How much likelier their posting hours are under one writer, where those were weighed.
    """

    identical_posts: int = 0
    hours_ratio: float | None = None
    explain: Callable[[], Evidence] | None = field(default=None, compare=False, repr=False)

    @cached_property
    def evidence(self) -> Evidence | None:
        return self.explain() if self.explain else None

    def remarks(self) -> list[str]:
        """What there is to say apart from the writing."""
        remarks = [f"Both have {counted(self.identical_posts, 'identical post')}."] * bool(
            self.identical_posts
        )
        if self.hours_ratio and (times := round(max(self.hours_ratio, 1 / self.hours_ratio), 1)) > 1:
            sides = "one writer than under two" if self.hours_ratio > 1 else "two writers than under one"
            remarks.append(f"Their posting hours count as {times:g} times likelier under {sides}.")
        return remarks


@dataclass(frozen=True)
class Identical:
    """`accounts` all have `posts` posts in common. `example` opens one, which has these `ids` among them."""

    accounts: list[str]
    posts: int
    example: str
    ids: list[str]


class IdenticalPosts(list[Identical], Result):
    """Sets of accounts that posted the same words, those with most posts first."""

    def headline(self) -> str:
        return f"{counted(len(self), 'set')} of accounts posted identical text."

    def data(self) -> list[dict[str, Any]]:
        return [asdict(one) for one in self]

    def table(self) -> Table:
        rows = [("; ".join(one.accounts), one.posts, one.example, "; ".join(one.ids)) for one in self]
        return Table("", ["accounts", "posts", "example", "ids"], rows)

    def overview(self, most: int | None = None) -> Table:
        rows = [
            (listed(one.accounts, _NAMED), one.posts, f"{one.example} ({listed(one.ids, _NAMED)})")
            for one in self[:most]
        ]
        return Table("Identical posts", ["Accounts", "Posts", "For example"], rows)

    def summary(self) -> Sequence[str | Table]:
        meaning = "That may be one writer, a campaign or a quotation. It is not weighed as style."
        shown: list[str | Table] = [f"{self.headline()} {meaning}", self.overview(_SHOWN)]
        if (hidden := len(self) - _SHOWN) > 0:
            shown.append(f"... and {hidden:,} more: see them with --identical --format csv.")
        return shown if self else [self.headline()]


@dataclass(repr=False)
class Links(Result):
    """`compared` pairs of `accounts` were judged in full.

    `identical` has the accounts with posts in common, and `copies` the pairs with mostly the same text.
    """

    links: list[AccountLink]
    accounts: int
    compared: int
    copies: list[tuple[str, str]] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    identical: IdenticalPosts = field(default_factory=IdenticalPosts)
    materials: Materials | None = None

    def __repr__(self) -> str:
        return f"<Links: {self.headline}>"

    @property
    def headline(self) -> str:
        likely = sum(link.probability > 0.5 for link in self.links)
        least = "at least " * (0 < likely == self.settings["top"])
        pairs = {0: "no pair is", 1: f"{least}1 pair is"}.get(likely, f"{least}{likely:,} pairs are")
        among = counted(self.accounts, "account")
        if chosen := self.settings.get("accounts_chosen"):
            among = f"{chosen:,} of {among}, set against {self.settings['accounts_against']:,}"
        return f"Among {among}, {pairs} likelier than not to share a writer."

    def data(self) -> list[dict[str, Any]]:
        return [
            {
                "first": link.first,
                "second": link.second,
                "probability": link.probability,
                "identical_posts": link.identical_posts,
                "hours_ratio": link.hours_ratio,
                "evidence": asdict(link.evidence) if at < EXPLAINED and link.evidence else None,
            }
            for at, link in enumerate(self.links)
        ]

    def table(self) -> Table:
        rows = [(link.first, link.second, link.probability, link.identical_posts) for link in self.links]
        return Table("", ["first", "second", "probability", "identical_posts"], rows)

    def overview(self) -> Table:
        rows = [
            (link.first, link.second, percent(link.probability), _shared_by(link, at < _SHOWN))
            for at, link in enumerate(self.links)
        ]
        habits = "Both use" + f" (for the first {_SHOWN})" * (len(rows) > _SHOWN)
        return Table("Strongest links", ["Account", "Account", "Same writer", habits], rows)

    def summary(self) -> Sequence[str | Table]:
        identical = self.identical.summary() if self.identical else []
        return [self.headline, *self.cautions, self.overview(), ASSUMED, *identical]


def _shared_by(link: AccountLink, with_habits: bool) -> str:
    habits = link.evidence.weightiest(_HABITS, in_favour=True) if with_habits and link.evidence else []
    return " ".join(
        ["; ".join(habit.feature for habit in habits) + "." * bool(habits), *link.remarks()]
    ).strip()
