"""From counts to a fuzzy fingerprint: the top k tokens, each with a membership by its rank alone."""

import math
from collections.abc import Callable

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.text.rows import Rows

_KNEE = 0.2

# Each takes rank / k.
MEMBERSHIPS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "linear": lambda share: 1 - share,
    "pareto": lambda share: np.interp(share, [0, _KNEE, 1], [1, _KNEE, 0]),
    "erfc": lambda share: np.array([math.erfc(2 * value) for value in share.tolist()]),
}


def cumulative(membership: str, k: int, ranks: int) -> np.ndarray:
    """The sum of the memberships above each of the first `ranks` ranks, or all k if those are fewer."""
    return np.append(0.0, np.cumsum(MEMBERSHIPS[membership](np.arange(min(k, ranks)) / k)))


def fingerprints(counts: Rows, sums: np.ndarray) -> Rows:
    """`counts` are whole numbers, and `sums` come from `cumulative`.

    Tied tokens share the mean membership of their ranks, and the lowest hashes win a tie at the cut.
    """
    return Rows(*_ranked(counts.offsets, counts.keys, counts.values, sums))


@kernel
def _ranked(
    rows: np.ndarray, keys: np.ndarray, counts: np.ndarray, sums: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    k = len(sums) - 1
    offsets = zeros(len(rows), np.int64)
    size = min(rows[-1] - rows[0], k * (len(rows) - 1)) + 1
    kept, memberships = empty(size, np.uint32), empty(size, np.float32)
    used = np.uint64(0)
    for row in range(len(rows) - 1):
        own, times = keys[rows[row] : rows[row + 1]], counts[rows[row] : rows[row + 1]]
        highest = np.int32(0)
        for at in range(len(own)):
            highest = max(highest, np.int32(times[at]))
        tied, means = zeros(highest + 1, np.int32), empty(highest + 1, np.float32)
        for at in range(len(own)):
            tied[np.uint32(times[at])] += 1
        rank, cut, places = 0, np.float32(0), 0
        for count in range(highest, 0, -1):
            if tied[count] and rank < k:
                cut, places = np.float32(count), min(tied[count], k - rank)
                means[count] = (sums[rank + places] - sums[rank]) / places
                rank += places
        # The highest hash that fits, found a bit at a time.
        last = np.uint32(0 if tied[np.uint32(cut)] > places else 0xFFFFFFFF)
        for bit in range(-1 if last else 31, -1, -1):
            trial, below = np.uint32(last | 1 << bit), np.int32(0)
            for at in range(len(own)):
                below = np.int32(below + ((times[at] == cut) & (own[at] < trial)))
            if below < places:
                last = trial
            elif below == places:
                last = np.uint32(trial - 1)
                break
        for at in range(len(own)):
            kept[used], memberships[used] = own[at], means[np.uint32(times[at])]
            used += np.uint64((times[at] > cut) | ((times[at] == cut) & (own[at] <= last)))
        offsets[row + 1] = used
    return offsets, kept[:used], memberships[:used]
