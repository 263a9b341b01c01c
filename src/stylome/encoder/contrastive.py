"""Symmetric InfoNCE (van den Oord et al., 2018) for a linear map of sparse features, by RMSProp."""

from dataclasses import dataclass

import numpy as np

from stylome import progress
from stylome.allocation import empty, zeros
from stylome.encoder.model import unit
from stylome.jit import kernel

_BATCH, _FEWEST_WRITERS = 512, 10
_RATE, _DECAY, _WARM_UP = 0.012, 0.15, 0.05
_INVERSE_TEMPERATURE = 17.0
_DROPOUT, _STYLE_ONLY_SHARE = 0.3, 0.15
_MOST_STRETCHES = 9
_MEMORY = 0.995
# Below 1, so that small kinds of text are seen more often than their size alone would have it.
_SIZE_POWER = 0.62


@dataclass(eq=False, repr=False)
class Examples:
    """Stretches of text as feature columns with their values, each writer's together and in order.

    `offsets` is `(2, n_stretches + 1)`: for style features and for wording. `cuts[writer]` has the stretches
    at which their texts can be parted without parting a work.
    """

    offsets: np.ndarray
    columns: np.ndarray
    values: np.ndarray
    bounds: np.ndarray
    cuts: list[np.ndarray]
    kinds: np.ndarray

    def pairs(self, writers: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """`(2 * n, 2)`: first and stop of a sample of each writer, then of one from their other texts."""
        cuts = [self.cuts[writer] for writer in writers]
        parted = np.array(
            [own[int(at * len(own))] for own, at in zip(cuts, random.random(len(cuts)), strict=True)]
        )
        firsts, stops = np.append(self.bounds[writers], parted), np.append(parted, self.bounds[writers + 1])
        wanted = np.exp(random.uniform(0, np.log(_MOST_STRETCHES + 1), len(firsts))).astype(np.int64)
        sizes = np.minimum(wanted, stops - firsts)
        starts = random.integers(firsts, stops - sizes + 1)
        return np.column_stack([starts, starts + sizes])

    def by_feature(
        self, samples: np.ndarray, idf: np.ndarray, parts: int = 2, dropout: float = 0.0, seed: int = 0
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The samples' matrix in CSC form: offsets, rows and values."""
        return _by_feature(self.offsets[:parts], self.columns, self.values, samples, idf, dropout, seed)


def train(
    examples: Examples, writers: np.ndarray, weights: np.ndarray, idf: np.ndarray, steps: int, seed: int
) -> None:
    """Improve `weights` in place. A batch has writers of one kind of text, so that the kind is no clue."""
    random, amounts = np.random.default_rng(seed), np.diff(examples.bounds)
    kinds = [writers[examples.kinds[writers] == kind] for kind in np.unique(examples.kinds[writers])]
    kinds = [own for own in kinds if len(own) >= _FEWEST_WRITERS]
    shares = np.array([amounts[own].sum() for own in kinds]) ** _SIZE_POWER
    # Weight decay shrinks `scale` instead of every weight.
    squares, scale = np.zeros(len(weights), np.float32), 1.0
    with progress.stage("Training the encoder", steps) as advance:
        for step in range(steps):
            own = kinds[random.choice(len(kinds), p=shares / shares.sum())]
            chances = amounts[own] ** 0.7
            batch = random.choice(own, min(_BATCH, len(own)), replace=False, p=chances / chances.sum())
            parts = 1 if random.random() < _STYLE_ONLY_SHARE else 2
            matrix = examples.by_feature(examples.pairs(batch, random), idf, parts, _DROPOUT, step + 1)
            gradient = _gradient(projected(*matrix, weights, 2 * len(batch)) * np.float32(scale))
            rate = _RATE * min((step + 1) / steps / _WARM_UP, (1 - step / steps) / (1 - _WARM_UP))
            scale *= 1 - rate * _DECAY
            _descend(*matrix, gradient, weights, squares, rate / scale, 1 - _MEMORY ** (step + 1))
            advance(1)
    weights *= scale


def _gradient(sums: np.ndarray) -> np.ndarray:
    """Of the loss at `sums`, whose second half has the same writers as its first."""
    size, vectors = len(sums) // 2, unit(sums)
    odds = np.exp(_INVERSE_TEMPERATURE * (vectors[:size] @ vectors[size:].T))
    errors = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
    errors[np.diag_indices(size)] -= 2
    errors *= _INVERSE_TEMPERATURE / np.sqrt(size * _BATCH)
    pulls = np.vstack([errors @ vectors[size:], errors.T @ vectors[:size]])
    pulls -= vectors * (pulls * vectors).sum(axis=1, keepdims=True)
    return pulls / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-6)


@kernel
def _by_feature(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    samples: np.ndarray,
    idf: np.ndarray,
    dropout: float,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    most = 0
    for part in offsets:
        most += (part[samples[:, 1]] - part[samples[:, 0]]).sum()
    rows, kept, sums = empty(most, np.uint16), empty(most + 1, np.uint32), empty(most, np.float32)
    totals, starts = zeros(len(idf), np.float32), zeros(len(idf) + 1, np.int64)
    used, state = np.int64(0), np.uint64(seed)
    for row in range(len(samples)):
        found = used
        for part in offsets:
            for at in range(part[samples[row, 0]], part[samples[row, 1]]):
                kept[found] = columns[at]
                found += totals[columns[at]] == 0
                totals[columns[at]] += values[at]
        for at in range(used, found):
            column = kept[at]
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            survives = state >> np.uint64(48) >= dropout * 65536
            rows[used], kept[used], sums[used] = row, column, totals[column] * np.sqrt(idf[column])
            totals[column] = 0
            starts[column + 1] += survives
            used += survives
    starts = np.cumsum(starts)
    free, sorted_rows, sorted_sums = starts.copy(), empty(used, np.uint16), empty(used, np.float32)
    for at in range(used):
        sorted_rows[free[kept[at]]], sorted_sums[free[kept[at]]] = rows[at], sums[at]
        free[kept[at]] += 1
    return starts, sorted_rows, sorted_sums


@kernel
def projected(
    starts: np.ndarray, rows: np.ndarray, values: np.ndarray, weights: np.ndarray, size: int
) -> np.ndarray:
    """A CSC matrix of `size` rows times `weights`. By feature, so that each weight row is read once."""
    sums = zeros((size, weights.shape[1]), np.float32)
    for column in range(len(weights)):
        weight = weights[column]
        for entry in range(starts[column], starts[column + 1]):
            own, value = sums[rows[entry]], values[entry]
            for at in range(len(weight)):
                own[at] += value * weight[at]
    return sums


@kernel
def _descend(
    starts: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    gradients: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    rate: float,
    filled: float,
) -> None:
    """One step, with one running mean square for each feature. `filled` corrects its start from 0."""
    total = empty(weights.shape[1], np.float32)
    for column in range(len(weights)):
        squares[column] *= _MEMORY
        if starts[column] == starts[column + 1]:
            continue
        total[:] = 0
        for entry in range(starts[column], starts[column + 1]):
            own, value = gradients[rows[entry]], values[entry]
            for at in range(len(total)):
                total[at] += value * own[at]
        square = np.float32(0)
        for at in range(len(total)):
            square += total[at] * total[at]
        squares[column] += (1 - _MEMORY) * square / len(total)
        step, weight = np.float32(rate / (np.sqrt(squares[column] / filled) + 1e-3)), weights[column]
        for at in range(len(total)):
            weight[at] -= step * total[at]
