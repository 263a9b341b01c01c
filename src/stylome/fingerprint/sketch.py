"""Filtered Space-Saving (Homem and Carvalho): the commonest items of a stream, in fixed memory."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from stylome.allocation import empty
from stylome.jit import inlined, kernel
from stylome.text.vocabulary import Vocabulary

_ENTRIES, _CELLS = 3, 9  # For each of the k items wanted.
_no_numbers = partial(np.zeros, 0)


@dataclass(frozen=True, eq=False, repr=False)
class Sketch:
    """For a monitored key, `count - error <= true count <= count`; any other is at most its filter cell.

    `cells` is empty until something has been left out, and until then the counts are exact.
    """

    k: int
    keys: np.ndarray = field(default_factory=partial(_no_numbers, np.uint32))
    counts: np.ndarray = field(default_factory=_no_numbers)
    errors: np.ndarray = field(default_factory=_no_numbers)
    cells: np.ndarray = field(default_factory=_no_numbers)

    def __len__(self) -> int:
        return len(self.keys)

    def updated(self, keys: np.ndarray, weights: np.ndarray) -> "Sketch":
        """The sketch after these uint32 items, each with a positive weight."""
        room = min(_ENTRIES * self.k, len(self) + len(keys))
        held, counts, errors = (np.resize(array, room) for array in (self.keys, self.counts, self.errors))
        cells = self._filter()
        stream = np.array(keys, np.uint32), np.array(weights, np.float64)
        used = _update(*stream, held, counts, errors, cells, len(self))
        arrays = held[:used], counts[:used], errors[:used], cells[: len(cells) * bool(cells.any())]
        return Sketch(self.k, *(array.copy() for array in arrays))

    def merged(self, other: "Sketch") -> "Sketch":
        """The sketch of both streams. An exact one may have any number of entries."""
        vocabulary, columns = Vocabulary.of(np.append(self.keys, other.keys))
        keys, room = vocabulary.keys, _ENTRIES * self.k
        counts, errors = self._bounds(keys, columns[: len(self)]) + other._bounds(keys, columns[len(self) :])
        if len(keys) <= room and not len(self.cells) + len(other.cells):
            return Sketch(self.k, keys, counts, errors)
        cells = self._filter() + other._filter()
        kept, trimmed = np.split(np.argpartition(-counts, min(room, len(keys)) - 1), [room])
        np.maximum.at(cells, keys[trimmed] % len(cells), counts[trimmed])
        return Sketch(self.k, keys[kept], counts[kept], errors[kept], cells)

    def with_counts(self, keys: np.ndarray, counts: np.ndarray) -> "Sketch":
        """For many distinct keys at once, this is several times faster than `updated`."""
        return self.merged(Sketch(self.k, keys, counts, np.zeros(len(keys))))

    def _filter(self) -> np.ndarray:
        return self.cells.copy() if len(self.cells) else np.zeros(_CELLS * self.k)

    def _bounds(self, keys: np.ndarray, own: np.ndarray) -> np.ndarray:
        """The count and error of each key. Those monitored here are at the places `own`."""
        bounds = np.zeros((2, len(keys)))
        if len(self.cells):
            bounds[:] = self.cells[keys % len(self.cells)]
        bounds[0, own], bounds[1, own] = self.counts, self.errors
        return bounds


@inlined
def _weaker(one: int, other: int, counts: np.ndarray, errors: np.ndarray) -> bool:
    return counts[one] < counts[other] or (counts[one] == counts[other] and errors[one] > errors[other])


@kernel
def _replay(winners: np.ndarray, entry: int, counts: np.ndarray, errors: np.ndarray) -> None:
    """Mend a tournament tree, whose root is the next entry to evict, after `entry` has grown."""
    node = (len(counts) + entry) // 2
    while node and winners[node] == entry:
        left, right = winners[2 * node], winners[2 * node + 1]
        winners[node] = right if _weaker(right, left, counts, errors) else left
        node //= 2


@kernel
def _update(
    items: np.ndarray,
    weights: np.ndarray,
    keys: np.ndarray,
    counts: np.ndarray,
    errors: np.ndarray,
    cells: np.ndarray,
    used: int,
) -> int:
    room, size = len(keys), np.uint32(len(cells))
    # The entries of each filter cell form a chain, which is how a key is found.
    heads, links = np.full(size, -1, np.int32), empty(room, np.int32)
    for entry in range(used):
        links[entry], heads[keys[entry] % size] = heads[keys[entry] % size], entry
    winners, full = empty(2 * room, np.int32), False
    for at in range(len(items)):
        key, weight, cell = items[at], weights[at], items[at] % size
        entry = heads[cell]
        while entry >= 0 and keys[entry] != key:
            entry = links[entry]
        if entry < 0:
            if used < room:
                entry = used
                used += 1
            else:
                for node in range(0 if full else 2 * room - 1, 0, -1):
                    if node >= room:
                        winners[node] = node - room
                    else:
                        left, right = winners[2 * node], winners[2 * node + 1]
                        winners[node] = right if _weaker(right, left, counts, errors) else left
                entry, full = winners[1], True
                if cells[cell] + weight < counts[entry]:
                    cells[cell] += weight
                    continue
                vacated = keys[entry] % size
                cells[vacated] = max(cells[vacated], counts[entry])
                before = heads[vacated]
                if before == entry:
                    heads[vacated] = links[entry]
                else:
                    while links[before] != entry:
                        before = links[before]
                    links[before] = links[entry]
            keys[entry], counts[entry], errors[entry] = key, cells[cell], cells[cell]
            links[entry], heads[cell] = heads[cell], entry
        counts[entry] += weight
        if full:
            _replay(winners, entry, counts, errors)
    return used
