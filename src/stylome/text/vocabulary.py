"""Distinct keys, numbered in the order in which they first appear."""

import numpy as np

from stylome.allocation import empty, zeros
from stylome.jit import inlined, kernel
from stylome.prefetch import prefetch
from stylome.saving import State

_FIRST_SLOTS = 1 << 12
_AHEAD = 24
_HALF = np.uint64(32)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Vocabulary:
    """`keys[column]` is a key, and `counts[column]` how often it appeared."""

    keys: np.ndarray
    counts: np.ndarray
    _slots: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray) -> tuple["Vocabulary", np.ndarray]:
        """The vocabulary of `keys`, and the column of each."""
        vocabulary = cls()
        vocabulary._slots, columns, distinct, counts = _number(keys)
        vocabulary.keys, vocabulary.counts = distinct.copy(), counts.copy()
        return vocabulary, columns

    @classmethod
    def restored(cls, state: State, name: str) -> "Vocabulary":
        """From its `keys`, stored as `name`. Counts serve only for fitting, and are not kept."""
        keys = state.array(name, np.uint32, None)
        vocabulary = cls.of(keys)[0]
        state.require(len(vocabulary) == len(keys), name)
        return vocabulary

    def __len__(self) -> int:
        return len(self.keys)

    def columns(self, keys: np.ndarray) -> np.ndarray:
        """The column of each key; -1 for one that is not here."""
        return _find(self._slots, keys)


@inlined
def _home(slots: np.ndarray, key: np.uint32) -> np.uint64:
    return ((np.uint64(key) * _SCATTER) >> _HALF) & np.uint64(len(slots) - 1)


@inlined
def _slot_of(slots: np.ndarray, keys: np.ndarray, at: int) -> np.uint64:
    """That of `keys[at]`. Each slot holds a key above its column plus one, or 0 while free."""
    prefetch(slots, np.int64(_home(slots, keys[min(at + _AHEAD, len(keys) - 1)])))
    key, mask = keys[at], np.uint64(len(slots) - 1)
    slot = _home(slots, key)
    while slots[slot] != 0 and slots[slot] >> _HALF != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _number(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    columns = empty(len(keys), np.int32)
    distinct, counts = empty(len(keys), np.uint32), empty(len(keys), np.int32)
    size, used, at = _FIRST_SLOTS, 0, 0
    while True:
        slots = zeros(size, np.uint64)
        for column in range(used):
            slots[_slot_of(slots, distinct, column)] = np.uint64(distinct[column]) << _HALF | np.uint64(
                column + 1
            )
        while at < len(keys) and 5 * used < 2 * size:
            slot = _slot_of(slots, keys, at)
            if slots[slot] == 0:
                slots[slot] = np.uint64(keys[at]) << _HALF | np.uint64(used + 1)
                distinct[used], counts[used] = keys[at], 0
                used += 1
            columns[at] = np.uint32(slots[slot]) - 1
            counts[np.uint32(columns[at])] += 1
            at += 1
        if at == len(keys):
            return slots, columns, distinct[:used], counts[:used]
        size *= 4


@kernel
def _find(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    columns = empty(len(keys), np.int32)
    for at in range(len(keys)):
        columns[at] = np.int64(np.uint32(slots[_slot_of(slots, keys, at)])) - 1
    return columns
