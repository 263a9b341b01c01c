"""What scholars draw from distances: a two-dimensional map, and stylo's network."""

import numpy as np

_NEIGHBOURS = 3
_LANDMARKS = 1000
_BLOCK = 512

Edge = tuple[int, int, int]


def map_of(distances: np.ndarray) -> np.ndarray:
    """Classical multidimensional scaling. In a large collection, landmarks fix the axes for the rest."""
    landmarks = np.unique(np.linspace(0, len(distances) - 1, _LANDMARKS).astype(int))
    squares = distances[:, landmarks].astype(np.float64) ** 2
    squares -= squares[landmarks].mean(axis=0)
    products = (squares.mean(axis=1, keepdims=True) - squares) / 2
    spreads, axes = np.linalg.eigh(products[landmarks])
    points = np.zeros((len(distances), 2))
    for column, (spread, axis) in enumerate(zip(spreads[:-3:-1], axes.T[:-3:-1], strict=True)):
        if spread > 1e-12:
            points[:, column] = products @ axis * np.sign(axis[np.abs(axis).argmax()]) / np.sqrt(spread)
    return points


def nearest(distances: np.ndarray, count: int = _NEIGHBOURS) -> np.ndarray:
    """For each text, the `count` others nearest to it, the nearest first."""
    count = min(count, len(distances) - 1)
    found = np.empty((len(distances), count), np.int64)
    for first in range(0, len(distances), _BLOCK):
        block = distances[first : first + _BLOCK].copy()
        rows = np.arange(len(block))
        block[rows, first + rows] = np.inf
        for rank in range(count):
            found[first + rows, rank] = block.argmin(axis=1)
            block[rows, found[first + rows, rank]] = np.inf
    return found


def edges(runs: list[np.ndarray]) -> list[Edge]:
    """From `nearest` in each run: a text gives 3, 2 and 1 to its neighbours, summed in both directions."""
    weights: dict[tuple[int, int], int] = {}
    for run in runs:
        for text, neighbours in enumerate(run.tolist()):
            for rank, other in enumerate(neighbours):
                for pair in ((text, other), (other, text)):
                    weights[pair] = weights.get(pair, 0) + _NEIGHBOURS - rank
    return [(*pair, weight) for pair, weight in sorted(weights.items())]
