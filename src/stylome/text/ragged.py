"""Rows of unequal length, kept as one flat array and the offsets that bound each row."""

from collections.abc import Sequence

import numpy as np


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: np.ndarray) -> np.ndarray:
    """The row of each element."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def ranges(firsts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Offsets and flat indices of the rows first..stop."""
    offsets = offsets_of(stops - firsts)
    return offsets, np.arange(offsets[-1]) + np.repeat(firsts - offsets[:-1], stops - firsts)


def row_sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The sum of each row; 0 for an empty one."""
    sums = np.zeros(len(offsets) - 1, np.float64 if values.dtype.kind == "f" else np.int64)
    filled = offsets[:-1] < offsets[1:]
    sums[filled] = np.add.reduceat(values[: offsets[-1]], offsets[:-1][filled], dtype=sums.dtype)
    return sums


def joined_offsets(parts: Sequence[np.ndarray]) -> np.ndarray:
    return offsets_of(np.concatenate([np.diff(part) for part in parts]))


def subdivided(offsets: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """The offsets once row `i` is cut into `parts[i]` equal rows."""
    bounds = offsets_of(parts)
    rows = owners(bounds)
    steps = np.diff(offsets)[rows] * (np.arange(len(rows)) - bounds[rows]) // parts[rows]
    return np.append(offsets[rows] + steps, offsets[-1])
