"""What clustering returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from stylome.results import Table, percent
from stylome.tasks.classic.pca import Components
from stylome.tasks.cluster.layout import Edge
from stylome.tasks.cluster.tree import Tree
from stylome.tasks.headlined import Headlined

_SHOWN_GROUPS, _SHOWN_MEMBERS, _SHOWN_LINKS, _SHOWN_AUTHORS = 30, 6, 10, 3


@dataclass(frozen=True)
class Link:
    """Two texts or accounts, and the probability that one person wrote both."""

    first: str
    second: str
    probability: float


@dataclass(repr=False)
class Clustering(Headlined):
    """`groups` numbers the author of each of `ids`, from 0 for the largest group.

    `confidence` is, for each group, the mean probability that two of its texts share an author; None for one
    text. `points` is the map, a row a text. `distances` is kept for up to 2,000 texts. `consensus` needs
    several word counts. `authors` are the names that the texts came with, which the grouping never sees.
    `labels` are their short names, for a person.
    """

    ids: list[str]
    authors: list[str | None]
    groups: list[int]
    confidence: list[float | None]
    links: list[Link]
    tree: Tree
    consensus: Tree | None
    points: np.ndarray
    distances: np.ndarray | None
    edges: list[Edge]
    cautions: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    paragraphs: list[str] | None = None  # The texts, where they are one document's paragraphs.
    labels: list[str] = field(default_factory=list)
    pca: Components | None = None

    @property
    def members(self) -> list[list[str]]:
        return self._grouped(self.ids)

    def _grouped(self, values: Sequence[Any]) -> list[list[Any]]:
        members: list[list[Any]] = [[] for _ in self.confidence]
        for value, group in zip(values, self.groups, strict=True):
            members[group].append(value)
        return members

    @property
    def headline(self) -> str:
        count, alone = len(self.confidence), self.confidence.count(None)
        groups = "one group" if count == 1 else f"{count:,} groups"
        how = "as asked" if self.settings.get("authors") else "by likely author"
        rest = f" {alone:,} of them {'stands' if alone == 1 else 'stand'} alone." if alone else ""
        if len(self.ids) == 1:
            return "There is only one text, so there is nothing to group."
        return f"The {len(self.ids):,} texts fall into {groups}, {how}.{rest}"

    def data(self) -> dict[str, Any]:
        table = self.table()
        return {
            "groups": [
                {"group": number, "texts": members, "confidence": sure}
                for number, (members, sure) in enumerate(zip(self.members, self.confidence, strict=True), 1)
            ],
            "texts": [dict(zip(table.columns, row, strict=True)) for row in table.rows],
            "links": [asdict(link) for link in self.links],
            "tree": self.tree.data(),
            "consensus": self.consensus.data() if self.consensus else None,
            "pca": self.pca.data() if self.pca else None,
            "cautions": self.cautions,
            "settings": self.settings,
        }

    def table(self) -> Table:
        placed = zip(self.ids, self.authors, self.groups, self.points.tolist(), strict=True)
        rows = [(name, author, group + 1, *point) for name, author, group, point in placed]
        return Table("", ["id", "author", "group", "x", "y"], rows)

    def edge_list(self) -> Table:
        """The network as stylo writes it for Gephi."""
        names = [name.removesuffix(".txt") for name in self.ids]
        names = names if len(set(names)) == len(names) else self.ids
        rows = [(names[one], names[other], weight, "undirected") for one, other, weight in self.edges]
        return Table("", ["Source", "Target", "Weight", "Type"], rows)

    def overview(self, most_members: int) -> Table:
        """A row for each group, for a person."""
        members = self._grouped(self.labels)
        columns: dict[str, Sequence[Any]] = {
            "Group": range(1, len(members) + 1),
            "Size": list(map(len, members)),
            "One author": ["" if sure is None else percent(sure) for sure in self.confidence],
            "Stated authors": list(map(_tallied, self._grouped(self.authors))),
            "Texts": [listed(own, most_members) for own in members],
        }
        if not any(columns["Stated authors"]):
            del columns["Stated authors"]
        return Table("", list(columns), list(zip(*columns.values(), strict=True)))

    def strongest(self, most: int) -> Table:
        labels = dict(zip(self.ids, self.labels, strict=True))
        rows = [
            (labels[one.first], labels[one.second], percent(one.probability)) for one in self.links[:most]
        ]
        return Table("", ["Text", "Text", "Same author"], rows)

    def summary(self) -> Sequence[str | Table]:
        whole = self.overview(_SHOWN_MEMBERS)
        title = f"The largest {_SHOWN_GROUPS} groups" if len(whole.rows) > _SHOWN_GROUPS else ""
        groups = Table(title, whole.columns, whole.rows[:_SHOWN_GROUPS])
        strongest = [replace(self.strongest(_SHOWN_LINKS), title="Strongest links")] if self.links else []
        return [
            self.headline,
            *self.cautions,
            groups,
            *strongest,
            *(self.pca.summary()[:2] if self.pca else []),
        ]


def _tallied(authors: list[str | None]) -> str:
    counts = Counter(author for author in authors if author is not None).most_common()
    return listed([f"{author} ({count:,})" for author, count in counts], _SHOWN_AUTHORS)


def listed(names: list[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
