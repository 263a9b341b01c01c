"""The hash behind every token and n-gram. Stored libraries and models depend on it staying as it is."""

import numpy as np

from stylome.jit import inlined

SEED = np.uint64(0x243F6A8885A308D3)
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@inlined
def extend(state: np.uint64, symbol: np.uint32) -> np.uint64:
    return (state ^ np.uint64(symbol)) * _MULTIPLIER


@inlined
def finish(state: np.uint64) -> np.uint32:
    return np.uint32(((state ^ (state >> _HALF)) * _MULTIPLIER) >> _HALF)


@inlined
def table_size(entries: int) -> int:
    """A power of two that keeps an open-addressing table at most half full."""
    size = 16
    while size < 2 * entries:
        size *= 2
    return size
