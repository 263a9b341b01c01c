"""Sparse vectors keyed by hash: the shape of every count and feature vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stylome.saving import State
from stylome.text import ragged


@dataclass(eq=False, repr=False)
class Rows:
    """Row `i` has the uint32 `keys` and float32 `values` at `offsets[i]:offsets[i + 1]`; no key twice."""

    offsets: np.ndarray
    keys: np.ndarray
    values: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def row(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        span = slice(self.offsets[number], self.offsets[number + 1])
        return self.keys[span], self.values[span]

    def part(self, first: int, stop: int) -> "Rows":
        """Consecutive rows, without a copy."""
        offsets = self.offsets[first : stop + 1]
        span = slice(offsets[0], offsets[-1])
        return Rows(offsets - offsets[0], self.keys[span], self.values[span])

    def select(self, rows: Sequence[int] | np.ndarray) -> "Rows":
        rows = np.asarray(rows, np.int64)
        offsets, elements = ragged.ranges(self.offsets[rows], self.offsets[rows + 1])
        return Rows(offsets, self.keys[elements], self.values[elements])

    def dense(self) -> np.ndarray:
        """The matrix of rows that all have the same keys, without a copy."""
        return self.values.reshape(len(self), len(self.values) // max(1, len(self)))

    def with_values(self, values: np.ndarray) -> "Rows":
        return Rows(self.offsets, self.keys, values.astype(np.float32, copy=False))

    @staticmethod
    def stacked(parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        return Rows(
            ragged.joined_offsets([part.offsets for part in parts]),
            np.concatenate([part.keys for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    @staticmethod
    def from_dense(matrix: np.ndarray) -> "Rows":
        """Each column's number is its key."""
        rows, columns = matrix.shape
        keys = np.tile(np.arange(columns, dtype=np.uint32), rows)
        return Rows(np.arange(rows + 1) * columns, keys, np.ascontiguousarray(matrix, np.float32).ravel())

    def state(self) -> dict[str, np.ndarray]:
        return {"offsets": self.offsets, "keys": self.keys, "values": self.values}

    @staticmethod
    def restored(state: State, count: int | None, low: float, high: float) -> "Rows":
        """`count` rows, or any number of them, with values from `low` to `high`."""
        keys = state.array("keys", np.uint32, None)
        offsets = state.array("offsets", int, None if count is None else count + 1, low=0, high=len(keys))
        is_sorted = len(offsets) and (np.diff(offsets) >= 0).all()
        state.require(is_sorted and offsets[0] == 0 and offsets[-1] == len(keys), "offsets")
        cells = np.sort(ragged.owners(offsets).astype(np.int64) << 32 | keys)
        state.require(np.diff(cells).all(), "keys")
        return Rows(offsets, keys, state.array("values", np.float32, len(keys), low=low, high=high))
