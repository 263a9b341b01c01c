"""A tree as the list of its merges, and the groups that it is cut into."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(eq=False, repr=False)
class Merges:
    """Merge `i` joins the nodes `pairs[i]` into node `size + i`. Nodes below `size` are texts."""

    pairs: np.ndarray
    heights: np.ndarray

    @classmethod
    def of(cls, distances: np.ndarray, method: str = "average") -> "Merges":
        """`ward` works on the distances as they are, like stylo's ward.D."""
        from scipy.cluster.hierarchy import linkage

        rows = [row[at + 1 :] for at, row in enumerate(distances)]
        condensed = np.concatenate(rows, dtype=np.float64)
        power = 2 if method == "ward" else 1
        merges = linkage(np.sqrt(condensed, out=condensed) if method == "ward" else condensed, method)
        return cls(merges[:, :2].astype(np.int64), merges[:, 2] ** power)

    @property
    def size(self) -> int:
        return len(self.pairs) + 1

    @cached_property
    def counts(self) -> np.ndarray:
        """The number of texts under each node."""
        return self.totals(np.ones(self.size, np.int64))

    def totals(self, values: np.ndarray) -> np.ndarray:
        """For each node, the sum of its texts' values."""
        totals = values.tolist()
        for left, right in self.pairs.tolist():
            totals.append(totals[left] + totals[right])
        return np.array(totals)

    @cached_property
    def parents(self) -> np.ndarray:
        """The merge above each node. The last merge stands above itself."""
        parents = np.full(2 * self.size - 1, self.size - 2)
        parents[self.pairs] = np.arange(self.size - 1)[:, None]
        return parents

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each node's texts begin in `order`."""
        starts, counts = [0] * (2 * self.size - 1), self.counts.tolist()
        for node, (left, right) in reversed(list(enumerate(self.pairs.tolist(), self.size))):
            starts[left], starts[right] = starts[node], starts[node] + counts[left]
        return np.array(starts)

    @cached_property
    def order(self) -> np.ndarray:
        return np.argsort(self.starts[: self.size])

    def texts(self, node: int) -> np.ndarray:
        return self.order[self.starts[node] : self.starts[node] + self.counts[node]]

    @cached_property
    def _between_neighbours(self) -> np.ndarray:
        return np.argsort(self.starts[self.pairs[:, 1]])

    def joining(self, one: int, other: int) -> int:
        """The merge that first brings two texts together."""
        first, last = sorted(self.starts[[one, other]])
        return int(self._between_neighbours[first:last].max())

    def means(self, matrix: np.ndarray) -> np.ndarray:
        """For each merge, the mean of a symmetric matrix over the pairs that it brings together."""
        means = np.empty(len(self.pairs))
        for merge, nodes in enumerate(self.pairs.tolist()):
            fewer, more = sorted(map(self.texts, nodes), key=len)
            means[merge] = (
                sum(float(matrix[text].take(more).sum()) for text in fewer) / len(fewer) / len(more)
            )
        return means

    def spread(self, values: np.ndarray) -> np.ndarray:
        """The matrix that gives each pair of texts the value of the merge that joins them."""
        matrix = np.zeros((self.size, self.size), np.float32)
        for (left, right), value in zip(self.pairs.tolist(), values, strict=True):
            matrix[np.ix_(self.texts(left), self.texts(right))] = value
        return matrix + matrix.T

    def best_cut(self, gains: np.ndarray) -> list[int]:
        """The nodes that, taken as the groups, have the largest sum of gains over the merges within them."""
        whole, best, is_group = [0.0] * self.size, [0.0] * self.size, [True] * self.size
        for (left, right), gain in zip(self.pairs.tolist(), gains.tolist(), strict=True):
            whole.append(whole[left] + whole[right] + gain)
            is_group.append(whole[-1] > best[left] + best[right])
            best.append(max(whole[-1], best[left] + best[right]))
        groups, waiting = [], [len(best) - 1]
        while waiting:
            if is_group[node := waiting.pop()]:
                groups.append(node)
            else:
                waiting += self.pairs[node - self.size].tolist()
        return groups

    def cut(self, count: int) -> list[int]:
        """The nodes that are left when the last merges are undone until there are `count`."""
        return self.best_cut(np.where(np.arange(self.size - 1) < self.size - count, 1.0, -1.0))

    def labels(self, groups: list[int]) -> np.ndarray:
        labels = np.empty(self.size, np.int64)
        for number, node in enumerate(groups):
            labels[self.texts(node)] = number
        return labels
