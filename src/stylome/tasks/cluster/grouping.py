"""From the evidence at each fork to probabilities, groups and links."""

from dataclasses import dataclass

import numpy as np

from stylome.engine.calibration import built_in
from stylome.learn.logistic import sigmoid
from stylome.tasks.cluster.forks import Forks
from stylome.tasks.cluster.layout import nearest
from stylome.tasks.cluster.merges import Merges

Pair = tuple[int, int]


@dataclass(eq=False, repr=False)
class Grouping:
    """`shares` holds, for each merge, the probability that a text from each side have one author."""

    distances: np.ndarray
    merges: Merges
    shares: np.ndarray
    least_share: float = 0.5
    forks: Forks | None = None

    @classmethod
    def of(cls, forks: Forks) -> "Grouping":
        return cls(forks.distances, forks.merges, sigmoid(forks.log_odds()), forks.least_share(), forks)

    @classmethod
    def of_one(cls) -> "Grouping":
        return cls(np.zeros((1, 1), np.float32), Merges(np.zeros((0, 2), np.int64), np.zeros(0)), np.zeros(0))

    def links(self) -> dict[Pair, float]:
        if self.forks is None:
            return {}
        pairs, inputs = link_inputs(self.forks, self.forks.log_odds())
        return dict(zip(pairs, sigmoid(built_in("neighbours").log_odds(inputs)).tolist(), strict=True))


def link_inputs(forks: Forks, log_odds: np.ndarray) -> tuple[list[Pair], dict[str, np.ndarray]]:
    """Each text with its nearest others: their fork's log-odds, and how much nearer they are than it."""
    neighbours = enumerate(nearest(forks.distances).tolist())
    pairs = sorted({(min(text, other), max(text, other)) for text, others in neighbours for other in others})
    joining = [forks.merges.joining(*pair) for pair in pairs]
    nearer = forks.merges.heights[joining] - forks.distances[tuple(np.transpose(pairs))]
    return pairs, {"fork": log_odds[joining], "nearer": nearer}


def likeliest_groups(merges: Merges, shares: np.ndarray, least_share: float) -> list[int]:
    """The cut in which each merge counts by its probability, and by the texts that it moves."""
    return merges.best_cut((shares - least_share) * merges.counts[merges.pairs].min(axis=1))


def confidence(merges: Merges, shares: np.ndarray, groups: list[int]) -> list[float | None]:
    """For each group, the mean probability over its pairs."""
    expected = [0.0] * merges.size
    for (left, right), pairs in zip(
        merges.pairs.tolist(), shares * merges.counts[merges.pairs].prod(axis=1), strict=True
    ):
        expected.append(expected[left] + expected[right] + float(pairs))
    sizes = merges.counts[groups].tolist()
    return [
        2 * expected[node] / size / (size - 1) if size > 1 else None
        for node, size in zip(groups, sizes, strict=True)
    ]
