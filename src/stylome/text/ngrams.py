"""The n-gram counter."""

import numpy as np

from stylome import parallel
from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.text.hashing import SEED, extend, finish, table_size
from stylome.text.rows import Rows
from stylome.text.symbols import Symbols

_BLOCK_SYMBOLS = 1 << 18


def count_ngrams(symbols: Symbols, shortest: int, longest: int, groups: np.ndarray | None = None) -> Rows:
    """A row of counts for each text, or for each run of texts that the offsets `groups` bound."""
    runs = np.arange(len(symbols.offsets)) if groups is None else groups

    def count(block: tuple[int, int]) -> Rows:
        return Rows(*_count(symbols.ids, symbols.offsets, runs[block[0] : block[1] + 1], shortest, longest))

    return Rows.stacked(parallel.each(count, parallel.blocks(symbols.offsets[runs], _BLOCK_SYMBOLS)))


@kernel
def ngram_keys(ids: np.ndarray, size: int) -> np.ndarray:
    """The key of the n-gram that starts at each symbol of one text."""
    keys = empty(max(0, len(ids) - size + 1), np.uint32)
    for at in range(len(keys)):
        state = SEED
        for step in range(size):
            state = extend(state, ids[np.uint64(at + step)])
        keys[at] = finish(state)
    return keys


@kernel
def _count(
    ids: np.ndarray, bounds: np.ndarray, groups: np.ndarray, shortest: int, longest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sizes = longest - shortest + 1
    largest = 0
    for row in range(len(groups) - 1):
        largest = max(largest, bounds[groups[row + 1]] - bounds[groups[row]])
    # Entry 0 is never used, and an entry from before this row counts as a free slot: no clearing needed.
    capacity = (bounds[groups[-1]] - bounds[groups[0]]) * sizes + 2
    keys, counts = empty(capacity, np.uint32), empty(capacity, np.float32)
    slots = zeros(table_size(largest * sizes) * 2, np.uint32)
    states = empty(largest, np.uint64)
    offsets = zeros(len(groups), np.int64)
    used = np.uint64(1)
    for row in range(len(groups) - 1):
        first = used
        mask = np.uint32(table_size((bounds[groups[row + 1]] - bounds[groups[row]]) * sizes) * 2 - 1)
        for number in range(groups[row], groups[row + 1]):
            text = ids[bounds[number] : bounds[number + 1]]
            states[: len(text)] = SEED
            for size in range(1, longest + 1):
                last = text[size - 1 :]
                for at in range(len(last)):
                    states[at] = extend(states[at], last[at])
                for at in range(len(last) if size >= shortest else 0):
                    key = finish(states[at])
                    # Written without a branch on whether the key is new, which no processor can predict.
                    keys[used], counts[used] = key, 0
                    slot = key & mask
                    while True:
                        entry = np.uint64(slots[slot])
                        entry += (used - entry) * np.uint64(entry < first)
                        if keys[entry] == key:
                            break
                        slot = np.uint32(slot + 1) & mask
                    slots[slot] = entry
                    counts[entry] += 1
                    used += np.uint64(entry == used)
        offsets[row + 1] = used - 1
    return offsets, keys[1:used], counts[1:used]
