"""From n-gram counts to the entries of a document's vector."""

import numpy as np

from stylome.jit import kernel
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary


def commonest(rows: Rows, most: int, fewest_documents: int) -> tuple[Vocabulary, np.ndarray]:
    """The keys that most rows have, and each entry's column among them or -1.

    They go by frequency and then by key, which keeps the busiest together and hides a text's order.
    """
    seen, columns = Vocabulary.of(rows.keys)
    kept = np.flatnonzero(seen.counts >= fewest_documents)
    kept = kept[np.argsort(seen.keys[kept] - (seen.counts[kept].astype(np.int64) << 32))[:most]]
    places = np.full(len(seen), -1, np.int32)
    places[kept] = np.arange(len(kept))
    return Vocabulary.of(seen.keys[kept])[0], places[columns]


@kernel
def unit_entries(
    offsets: np.ndarray, counts: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """CSR values, columns and offsets: logarithmic counts, of length 1 before columns of -1 are dropped."""
    size = np.count_nonzero(columns >= 0)
    values, kept = np.empty(size + 1, np.float32), np.empty(size + 1, np.int32)
    bounds, used = np.zeros(len(offsets), np.int64), 0
    for row in range(len(offsets) - 1):
        square = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            value = np.float32(1) if counts[at] == 1 else np.float32(1) + np.log(counts[at])
            square += value * value
            values[used], kept[used] = value, columns[at]
            used += columns[at] >= 0
        values[bounds[row] : used] /= np.float32(np.sqrt(square))
        bounds[row + 1] = used
    return values[:size], kept[:size], bounds


def for_each_label(scores: np.ndarray) -> np.ndarray:
    """Scores that sum to 0 over the labels. Of two labels, only the second has a column before."""
    if scores.shape[1] == 1:
        return np.hstack([-scores, scores])
    return scores - scores.mean(axis=1, keepdims=True)
