"""Authors' counts into postings: each of the top k tokens gets a level by its rank."""

from collections.abc import Sequence

import numpy as np

from stylome import progress
from stylome.allocation import empty
from stylome.fingerprint.membership import fingerprints
from stylome.fingerprint.postings import LEVEL_BITS, TOP_LEVEL, VIEWS, Postings
from stylome.fingerprint.tally import Counts, Material, each_block
from stylome.jit import kernel
from stylome.text.rows import Rows

# The membership, in sevenths, falls in a straight line from the first rank to the last.
_LAST_LEVEL = 1.5
_VIEW_MASK = np.uint32(-VIEWS & 0xFFFFFFFF)


def view_keys(keys: np.ndarray, view: int) -> np.ndarray:
    """Keys as the index holds them."""
    return keys & _VIEW_MASK | np.uint32(view)


def indexed(materials: Sequence[Material]) -> tuple[Postings, np.ndarray]:
    """A row for each author, and each one's number of words."""

    def pack(first: int, counts: Counts) -> tuple[list[np.ndarray], np.ndarray]:
        parts = []
        for view, (rows, k) in enumerate(zip(counts.views, counts.ks, strict=True)):
            if not counts.whole:
                rows = rows.with_values(np.unique(rows.values, return_inverse=True)[1] + 1)
            ranks = fingerprints(rows, np.arange(min(k, len(rows.keys)) + 1.0) ** 2 / 2)
            parts.append(
                _packed(ranks.offsets, view_keys(ranks.keys, view), ranks.values, first, _LAST_LEVEL)
            )
        advance(len(counts.words))
        return parts, counts.words

    with progress.stage("Taking fingerprints", len(materials)) as advance:
        blocks = each_block(pack, materials)
    words = np.concatenate([words for _, words in blocks])
    return Postings.of([part for parts, _ in blocks for part in parts], len(materials)), words


def joined(views: Sequence[Rows]) -> Rows:
    """Each text's keys and counts from every view in one row."""
    order = [(view, rows.row(text)) for text in range(len(views[0])) for view, rows in enumerate(views)]
    return Rows(
        np.sum([rows.offsets for rows in views], axis=0),
        np.concatenate([view_keys(keys, view) for view, (keys, _) in order]),
        np.concatenate([values for _, (_, values) in order]),
    )


@kernel
def _packed(offsets: np.ndarray, keys: np.ndarray, ranks: np.ndarray, first: int, last: float) -> np.ndarray:
    packed = empty(len(keys), np.uint64)
    for row in range(len(offsets) - 1):
        fall = np.float32((TOP_LEVEL - last) / (offsets[row + 1] - offsets[row]))
        holder = np.uint64(first + row << LEVEL_BITS)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            level = np.int32(np.float32(TOP_LEVEL + 0.499) - fall * ranks[at])
            packed[at] = np.uint64(keys[at]) << np.uint64(32) | holder | np.uint64(level)
    return packed
