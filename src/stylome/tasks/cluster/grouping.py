"""From the evidence at each fork to probabilities, groups and links."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stylome.learn.logistic import Logistic, sigmoid
from stylome.learn.network import Network
from stylome.tasks.affinity import Affinity
from stylome.tasks.cluster.forks import Forks
from stylome.tasks.cluster.layout import nearest
from stylome.tasks.cluster.merges import Merges

# The least probability at which a merge served B-cubed F, for short texts, articles and long works.
_LEAST_SHARES = [0.37, 0.55, 0.35]
# The network never saw long works, and understates their log-odds by about this much.
_IF_LONG = 0.9

Pair = tuple[int, int]


@dataclass(eq=False, repr=False)
class Grouping:
    """`shares` holds, for each merge, the probability that a text from each side have one author."""

    distances: np.ndarray
    merges: Merges
    shares: np.ndarray
    links: dict[Pair, float]
    least_share: float = 0.5

    @classmethod
    def of(cls, affinity: Affinity, coefficients: dict[str, Any]) -> "Grouping":
        forks = Forks.of(affinity, affinity.weights(coefficients["weights"]))
        log_odds = Network.of(coefficients["forks"]).log_odds(forks.inputs)
        log_odds += _IF_LONG * affinity.lengths[-1]
        pairs, inputs = link_inputs(forks, log_odds)
        links = sigmoid(Logistic(*coefficients["links"]).log_odds(inputs))
        return cls(
            forks.distances,
            forks.merges,
            sigmoid(log_odds),
            dict(zip(pairs, links.tolist(), strict=True)),
            float(affinity.lengths @ _LEAST_SHARES),
        )

    @classmethod
    def of_one(cls) -> "Grouping":
        return cls(
            np.zeros((1, 1), np.float32), Merges(np.zeros((0, 2), np.int64), np.zeros(0)), np.zeros(0), {}
        )


def link_inputs(forks: Forks, log_odds: np.ndarray) -> tuple[list[Pair], np.ndarray]:
    """Each text with its nearest others: their fork's log-odds, and how much nearer they are than it."""
    neighbours = enumerate(nearest(forks.distances).tolist())
    pairs = sorted({(min(text, other), max(text, other)) for text, others in neighbours for other in others})
    joining = [forks.merges.joining(*pair) for pair in pairs]
    nearer = forks.merges.heights[joining] - forks.distances[tuple(np.transpose(pairs))]
    return pairs, np.column_stack([log_odds[joining], nearer])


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
