"""A tree as the list of its merges, and the groups that it is cut into."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import kernel


@dataclass(eq=False, repr=False)
class Merges:
    """Merge `i` joins the nodes `pairs[i]` into node `size + i`. Nodes below `size` are texts."""

    pairs: np.ndarray
    heights: np.ndarray

    @classmethod
    def of(cls, distances: np.ndarray) -> "Merges":
        """By average linkage. scipy's would make two more copies of the distances, and take far longer."""
        size = len(distances)
        pairs, heights = _chained(distances, np.empty((size // 2 + 1, size), distances.dtype))
        order = np.argsort(heights, kind="stable")
        nodes = np.append(np.arange(size), size + np.argsort(order))
        return cls(np.sort(nodes[pairs[order]], axis=1), heights[order])

    @classmethod
    def by_ward(cls, distances: np.ndarray) -> "Merges":
        """On the distances as they are, like stylo's ward.D."""
        from scipy.cluster.hierarchy import linkage

        condensed = np.concatenate([row[at + 1 :] for at, row in enumerate(distances)], dtype=np.float64)
        merges = linkage(np.sqrt(condensed, out=condensed), "ward")
        return cls(merges[:, :2].astype(np.int64), merges[:, 2] ** 2)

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
        sides = np.take_along_axis(self.pairs, self.counts[self.pairs].argsort(axis=1), axis=1)
        return _means(matrix, self.order, self.starts[sides], self.counts[sides])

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


@kernel
def _chained(distances: np.ndarray, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merges and their heights, in the order that the nearest-neighbour chain finds them.

    A cluster goes by one of its texts. One of several texts has its distances to each text summed in a row of
    `sums`, so that only whole rows are ever read or written.
    """
    size = len(distances)
    pairs, heights = empty((size - 1, 2), np.int64), zeros(2 * size - 1, np.float64)
    owners, waiting, chain = empty(size, np.uint32), empty(size, np.uint32), empty(size, np.uint32)
    nodes, homes, free = empty(size, np.int64), empty(size, np.int64), empty(size, np.int64)
    counts, totals, links = empty(size, np.float64), empty(size, np.float64), empty(size, np.float64)
    for text in range(size):
        owners[text] = waiting[text] = nodes[text] = free[text] = text
        counts[text] = 1
    left, depth, used = size, 0, 0
    for merge in range(size - 1):
        while left:
            nearest, least = 0, np.inf
            if depth:
                top = chain[depth - 1]
                row = sums[homes[top]] if counts[top] > 1 else distances[top]
                totals[:] = 0
                for text in range(size):
                    totals[owners[text]] += row[text]
                for at in range(left):
                    if totals[waiting[at]] < least * counts[waiting[at]]:
                        nearest, least = at, totals[waiting[at]] / counts[waiting[at]]
                least /= counts[top]
                if depth > 1 and least >= links[depth - 1]:
                    break
            chain[depth], links[depth] = waiting[nearest], least
            left, depth = left - 1, depth + 1
            waiting[nearest] = waiting[left]
        one, other = chain[depth - 2], chain[depth - 1]
        ours = sums[homes[one]] if counts[one] > 1 else distances[one]
        theirs = sums[homes[other]] if counts[other] > 1 else distances[other]
        home, row = free[used], sums[free[used]]
        used += 1
        for text in range(size):
            row[text] = ours[text] + theirs[text]
            owners[text] = one if owners[text] == other else owners[text]
        for side in (one, other):
            if counts[side] > 1:
                used -= 1
                free[used] = homes[side]
        pairs[merge, 0], pairs[merge, 1] = nodes[one], nodes[other]
        # Rounding must not put a merge below its parts.
        heights[size + merge] = max(links[depth - 1], heights[nodes[one]], heights[nodes[other]])
        nodes[one], homes[one], counts[one] = size + merge, home, counts[one] + counts[other]
        waiting[left] = one
        left, depth = left + 1, depth - 2
    return pairs, heights[size:]


@kernel
def _means(matrix: np.ndarray, order: np.ndarray, starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    means = empty(len(starts), np.float64)
    for merge in range(len(starts)):
        total = 0.0
        for text in order[starts[merge, 0] : starts[merge, 0] + counts[merge, 0]]:
            for other in order[starts[merge, 1] : starts[merge, 1] + counts[merge, 1]]:
                total += matrix[text, other]
        means[merge] = total / (counts[merge, 0] * counts[merge, 1])
    return means
