"""Trees over texts: a dendrogram, the consensus of several, and Newick."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stylome.tasks.cluster.merges import Merges

_BARE_LABEL = re.compile(r"[A-Za-z0-9.\-]+")


@dataclass(frozen=True)
class Fork:
    """`support` is the probability of one author across the fork; in a consensus, the share of trees."""

    children: list[int]
    height: float
    support: float


@dataclass(frozen=True)
class Tree:
    """Nodes below `len(labels)` are the texts, at height 0. Then come the forks, each after its children."""

    labels: list[str]
    forks: list[Fork]

    @classmethod
    def of(cls, labels: list[str], merges: Merges, supports: np.ndarray) -> "Tree":
        return cls(labels, list(map(Fork, merges.pairs.tolist(), merges.heights.tolist(), supports.tolist())))

    def order(self) -> list[int]:
        """The texts from top to bottom, so that no branches cross."""
        size = len(self.labels)
        order, waiting = [], [size + len(self.forks) - 1]
        while waiting:
            if (node := waiting.pop()) < size:
                order.append(node)
            else:
                waiting += reversed(self.forks[node - size].children)
        return order

    def newick(self) -> str:
        """With branch lengths, and each fork's support as its label."""
        written = dict(enumerate(map(_newick_label, self.labels)))
        heights = [0.0] * len(self.labels) + [fork.height for fork in self.forks]
        for node, fork in enumerate(self.forks, len(self.labels)):
            branches = (f"{written.pop(child)}:{fork.height - heights[child]:.6g}" for child in fork.children)
            written[node] = f"({','.join(branches)}){fork.support:.2f}"
        return written.popitem()[1] + ";"

    def data(self) -> dict[str, Any]:
        return {"newick": self.newick(), "forks": [vars(fork) for fork in self.forks]}


def consensus(labels: list[str], trees: Sequence[Merges]) -> Tree:
    """The branches that more than half of the trees have. A fork's height counts the forks below it."""
    size = len(labels)
    votes = Counter(clade for merges in trees for clade in _clades(merges))
    agreed = sorted((clade for clade in votes if 2 * votes[clade] > len(trees)), key=int.bit_count)
    tops, heights, forks = np.arange(size), [0.0] * size, []
    for clade in agreed:
        bits = np.frombuffer(clade.to_bytes((size + 7) // 8, "little"), np.uint8)
        members = np.flatnonzero(np.unpackbits(bits, bitorder="little"))
        children = np.unique(tops[members]).tolist()
        tops[members] = len(heights)
        heights.append(1 + max(heights[child] for child in children))
        forks.append(Fork(children, heights[-1], votes[clade] / len(trees)))
    return Tree(labels, forks)


def _clades(merges: Merges) -> list[int]:
    """The texts under each fork, as bits."""
    clades = [1 << text for text in range(merges.size)]
    for left, right in merges.pairs.tolist():
        clades.append(clades[left] | clades[right])
    return clades[merges.size :]


def _newick_label(label: str) -> str:
    # Unquoted, an underscore reads as a space.
    return (
        label if _BARE_LABEL.fullmatch(label) else "'" + " ".join(label.splitlines()).replace("'", "''") + "'"
    )
