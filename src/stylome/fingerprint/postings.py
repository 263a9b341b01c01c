"""An inverted index of fingerprints, in a few flat arrays that can be mapped from a file.

A posting is one uint64 while it is being built or merged: the key above the row above the level.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylome import parallel
from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.prefetch import prefetch
from stylome.text import ragged

LEVEL_BITS = 3
TOP_LEVEL = (1 << LEVEL_BITS) - 1
MOST_ROWS = 1 << (16 - LEVEL_BITS)
# A key's lowest bits tell its view.
VIEWS = 4
# Where adding a whole row of half-bytes starts to beat walking a list.
_DENSE_SHARE, _FEWEST_DENSE = 0.035, 8
_LANES = 4
_CACHE_LINE = 32  # In words of 16 bits.
_PARALLEL_SORT = 1 << 20


@dataclass(eq=False, repr=False)
class Postings:
    """`entries` has a line for each key, in order: the key, and twice its start in `holders`.

    A key that many rows hold has an odd start. Its three `holders` are then their number and the two
    halves of its line in `dense`. `directory` gives the first entry for each value of a key's top bits.
    """

    rows: int
    directory: np.ndarray
    entries: np.ndarray
    holders: np.ndarray
    dense: np.ndarray

    @classmethod
    def of(cls, parts: Sequence[np.ndarray], rows: int) -> "Postings":
        packed = _sorted(np.concatenate(parts))
        fewest = max(_FEWEST_DENSE, int(_DENSE_SHARE * rows))
        return cls(rows, *_invert(packed, -(-rows // _LANES), fewest))

    @property
    def width(self) -> int:
        """The rows, padded to whole lanes."""
        return _LANES * self.dense.shape[1]

    def find(self, keys: np.ndarray, holding: np.ndarray) -> np.ndarray:
        """Where each key's postings are. Adds the number of rows that hold it to `holding`."""
        return _find(self.directory, self.entries, self.holders, keys, holding)

    def add(
        self,
        texts: np.ndarray,
        keys: np.ndarray,
        found: np.ndarray,
        weights: np.ndarray,
        sums: np.ndarray,
        first: int,
    ) -> None:
        """Add weight times level to `sums[text, view, first + row]`. The offsets `texts` bound the keys."""
        _add(self.holders, self.dense, texts, keys, found, weights, sums, first)

    def levels(self, row: int, keys: np.ndarray) -> np.ndarray:
        """The level that one row has for each key, or 0."""
        starts, sizes = self.find(keys, np.zeros(len(keys), np.int32)).astype(np.int64).T
        levels, is_dense, starts = np.zeros(len(keys), np.int64), starts & 1 > 0, starts >> 1
        offsets, postings = ragged.ranges(starts, starts + sizes * ~is_dense)
        own = self.holders[postings] >> LEVEL_BITS == row
        levels[ragged.owners(offsets)[own]] = self.holders[postings[own]] & TOP_LEVEL
        low, high = (self.holders[starts[is_dense] + half].astype(np.int64) for half in (1, 2))
        lane, word = divmod(row, self.dense.shape[1])
        levels[is_dense] = self.dense[low | high << 16, word] >> 4 * lane & TOP_LEVEL
        return levels

    def unpacked(self, renumbered: np.ndarray) -> np.ndarray:
        """The postings again, with each row's new number; -1 drops a row."""
        return _unpacked(self.entries, self.holders, self.dense, renumbered.astype(np.int64))


def _sorted(packed: np.ndarray) -> np.ndarray:
    pieces = min(parallel.cores(), 4) if len(packed) > _PARALLEL_SORT else 1
    rest, parts = packed, []
    for left in range(pieces, 1, -1):
        rest.partition(cut := len(rest) // left)
        parts.append(rest[:cut])
        rest = rest[cut:]
    parallel.each(np.ndarray.sort, [*parts, rest])
    return packed


@kernel
def _invert(packed: np.ndarray, words: int, fewest: int) -> tuple[np.ndarray, ...]:
    half = np.uint64(32)
    starts = zeros(len(packed) + 2, np.uint32)
    keys = min(len(packed), 1)
    for at in range(1, len(packed)):
        starts[np.uint64(keys)] = at
        keys += packed[np.uint64(at)] >> half != packed[np.uint64(at - 1)] >> half
    starts[keys] = len(packed)
    lines, size = 0, len(packed)
    for key in range(keys):
        count = np.int64(starts[key + 1] - starts[key])
        if count >= fewest:
            lines, size = lines + 1, size - int(count) + 3
    bits = 1
    while 4 << bits < keys:
        bits += 1
    directory, entries = zeros((1 << bits) + 1, np.uint32), zeros((keys + 1, 2), np.uint32)
    holders, dense = empty(size, np.uint16), zeros((lines, words), np.uint16)
    levels = zeros(_LANES * words, np.uint16)
    line, used = 0, 0
    for key in range(keys):
        first, stop = np.uint64(starts[key]), np.uint64(starts[key + 1])
        count = np.int64(stop - first)
        entries[key, 0], entries[key, 1] = packed[first] >> half, 2 * used + (count >= fewest)
        directory[(entries[key, 0] >> (32 - bits)) + 1] += 1
        if count < fewest:
            for at in range(first, stop):
                holders[np.uint64(used)] = packed[at]
                used += 1
            continue
        holders[used], holders[used + 1], holders[used + 2] = count, line & 0xFFFF, line >> 16
        for at in range(first, stop):
            levels[np.uint16(packed[at]) >> LEVEL_BITS] = np.uint16(packed[at]) & TOP_LEVEL
        for lane in range(_LANES):
            own, out = levels[lane * words : (lane + 1) * words], dense[line]
            for word in range(words):
                out[word] |= own[word] << 4 * lane
                own[word] = 0
        line, used = line + 1, used + 3
    entries[keys, 1] = 2 * used
    for bucket in range(1 << bits):
        directory[bucket + 1] += directory[bucket]
    return directory, entries, holders, dense


@kernel
def _find(
    directory: np.ndarray, entries: np.ndarray, holders: np.ndarray, keys: np.ndarray, holding: np.ndarray
) -> np.ndarray:
    # Short loops without branches, so that the processor waits for many cache misses at once.
    found = empty((len(keys), 2), np.uint32)
    buckets, one = np.uint64(len(directory) - 1), np.uint64(1)
    for at in range(len(keys)):
        bucket = (keys[at] * buckets) >> np.uint64(32)
        found[at, 0], found[at, 1] = directory[bucket], directory[bucket + one]
    for _ in range(2):
        for at in range(len(keys)):
            low, high = np.uint64(found[at, 0]), np.uint64(found[at, 1])
            middle = (low + high) >> one
            below = np.uint64((entries[middle, 0] < keys[at]) & (low < high))
            found[at, 0], found[at, 1] = low + (middle + one - low) * below, middle + (high - middle) * below
    last = np.uint64(len(entries) - 1)
    for at in range(len(keys)):
        entry, high = np.uint64(found[at, 0]), np.uint64(found[at, 1])
        while entry < high and entries[entry, 0] < keys[at]:
            entry += one
        held = np.uint64((entries[entry, 0] == keys[at]) & (entry < last))
        start = entries[entry, 1]
        found[at, 0], found[at, 1] = start * held, (entries[entry + held, 1] >> 1) - (start >> 1)
    for at in range(len(keys) if len(holders) else 0):
        start, count = found[at, 0], np.int64(found[at, 1])
        holding[at] += count + (holders[start >> 1] - count) * (start & 1)
    return found


@kernel
def _add(
    holders: np.ndarray,
    dense: np.ndarray,
    texts: np.ndarray,
    keys: np.ndarray,
    found: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    first: int,
) -> None:
    words, one = np.uint64(dense.shape[1]), np.uint64(1)
    cells, lanes = dense.reshape(-1), zeros(_LANES * dense.shape[1], np.uint16)
    for text in range(len(texts) - 1):
        # Where each view's dense lines start, with their weights, to be added four at a time.
        room = texts[text + 1] - texts[text] + 8
        lines, factors = zeros((VIEWS, room), np.uint64), zeros((VIEWS, room), np.uint16)
        waiting, own = zeros(VIEWS, np.int64), sums[text]
        for at in range(texts[text], texts[text + 1]):
            prefetch(holders, found[min(at + 16, len(found) - 1), 0] >> 1)
            view, start, weight = keys[at] % VIEWS, np.uint64(found[at, 0] >> 1), weights[at]
            if found[at, 0] & 1:
                lines[view, waiting[view]] = (holders[start + one] | holders[start + one + one] << 16) * words
                factors[view, waiting[view]] = weight
                waiting[view] += 1
            else:
                for posting in range(start, start + found[at, 1]):
                    slot = np.uint64(first + (holders[posting] >> LEVEL_BITS))
                    own[view, slot] += weight * (holders[posting] & TOP_LEVEL)
        for view in range(VIEWS):
            load = 0
            for at in range(0, waiting[view], 4):
                for early in range(0, dense.shape[1], _CACHE_LINE):
                    for ahead in range(at + 4, at + 8):
                        prefetch(cells, np.int64(lines[view, ahead]) + early)
                a, b, c, d = lines[view, at], lines[view, at + 1], lines[view, at + 2], lines[view, at + 3]
                p, q = factors[view, at], factors[view, at + 1]
                r, s = factors[view, at + 2], factors[view, at + 3]
                for word in range(words):
                    w, x, y, z = cells[a + word], cells[b + word], cells[c + word], cells[d + word]
                    for lane in range(_LANES):
                        by = 4 * lane
                        lanes[np.uint64(lane) * words + word] += (
                            p * (w >> by & 15) + q * (x >> by & 15) + r * (y >> by & 15) + s * (z >> by & 15)
                        )
                load += p + q + r + s
                if (load + 4 * 255) * TOP_LEVEL > 0xFFFF or at + 4 >= waiting[view]:
                    for row in range(len(lanes)):
                        own[view, np.uint64(first + row)] += lanes[row]
                        lanes[row] = 0
                    load = 0


@kernel
def _unpacked(
    entries: np.ndarray, holders: np.ndarray, dense: np.ndarray, renumbered: np.ndarray
) -> np.ndarray:
    size = len(holders) + 1
    for entry in range(len(entries) - 1):
        size += holders[entries[entry, 1] >> 1] if entries[entry, 1] & 1 else 0
    packed, words, used = empty(size, np.uint64), dense.shape[1], np.uint64(0)
    for entry in range(len(entries) - 1):
        key, start = np.uint64(entries[entry, 0]) << np.uint64(32), entries[entry, 1] >> 1
        if entries[entry, 1] & 1:
            line = dense[holders[start + 1] | holders[start + 2] << 16]
            for lane in range(_LANES):
                rows = renumbered[lane * words : (lane + 1) * words]
                for word in range(len(rows)):
                    level = line[word] >> 4 * lane & 15
                    packed[used] = key | np.uint64(rows[word] << LEVEL_BITS | level)
                    used += np.uint64((level > 0) & (rows[word] >= 0))
        else:
            for posting in range(start, entries[entry + 1, 1] >> 1):
                row = renumbered[holders[posting] >> LEVEL_BITS]
                packed[used] = key | np.uint64(row << LEVEL_BITS | holders[posting] & TOP_LEVEL)
                used += np.uint64(row >= 0)
    return packed[:used]
