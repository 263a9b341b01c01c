"""Dot products between many sparse vectors: by matrix product for common keys, by postings for the rest."""

import numpy as np

from stylome import parallel
from stylome.allocation import empty, zeros
from stylome.jit import kernel
from stylome.prefetch import prefetch
from stylome.text import ragged
from stylome.text.hashing import table_size
from stylome.text.rows import Rows
from stylome.text.vocabulary import Vocabulary

# Where a matrix product, some 40 times faster a cell, starts to beat walking the postings.
_DENSE_SHARE = 0.14
_BLOCK_ELEMENTS, _GRAM_ROWS, _PAIRS_AT_ONCE = 1 << 21, 512, 10_000
_MANY_ROWS, _MOST_CELLS = 256, 1 << 25
# Up to so many rows, reading only their own keys' values beats a matrix product, which copies them all.
_FEW_ROWS = 8
# How many keys ahead a key's entry is fetched, and then its postings; and the postings in a cache line.
_FAR, _NEAR, _LINE = 24, 8, 16


class Index:
    """Rows arranged for taking their dot products with any others. `dense` is `(n_common_keys, n_rows)`."""

    def __init__(self, rows: Rows, vocabulary: Vocabulary | None = None) -> None:
        """`vocabulary` is that of these rows' keys, if it is at hand."""
        self.vocabulary, columns = (
            (vocabulary, vocabulary.columns(rows.keys)) if vocabulary else Vocabulary.of(rows.keys)
        )
        common = self.vocabulary.counts >= max(2, _DENSE_SHARE * len(rows))
        self.places = np.where(common, np.cumsum(common) - 1, -1).astype(np.int32)
        self.offsets = ragged.offsets_of(np.where(common, 0, self.vocabulary.counts))
        self.dense = np.zeros((int(common.sum()), len(rows)), np.float32)
        self.holders, self.values = _invert(
            rows.offsets, columns, rows.values, self.places, self.offsets, self.dense
        )

    def __len__(self) -> int:
        return self.dense.shape[1]

    def products(self, rows: Rows) -> np.ndarray:
        """A float32 matrix: each of `rows` against each indexed row."""
        products = np.zeros((len(rows), len(self)), np.float32)
        dense = np.zeros((len(rows), len(self.dense)), np.float32)

        def walk(block: tuple[int, int]) -> None:
            part, span = rows.part(*block), slice(*block)
            columns = self.vocabulary.columns(part.keys)
            postings = (self.offsets, self.holders, self.values)
            _walk(part.offsets, columns, part.values, self.places, *postings, dense[span], products[span])

        parallel.each(walk, parallel.blocks(rows.offsets, _BLOCK_ELEMENTS))
        if len(rows) <= _FEW_ROWS:
            _add_used(dense, self.dense, products)
        else:
            with parallel.threaded_blas(len(rows) * self.dense.size):
                products += dense @ self.dense
        return products

    def projected(self, rows: Rows, matrix: np.ndarray) -> np.ndarray:
        """`products(rows) @ matrix`. For many rows it is cheaper to apply the matrix to the index first."""
        repeated = self.vocabulary.counts > 1
        if len(rows) < max(_MANY_ROWS, 4 * matrix.shape[1]) or repeated.sum() * matrix.shape[1] > _MOST_CELLS:
            return self.products(rows) @ matrix
        from scipy.sparse import csr_array

        postings = csr_array(
            (self.values, self.holders.view(np.int32), self.offsets), (len(repeated), len(self))
        )
        columns = self.vocabulary.columns(rows.keys)
        asked = csr_array(
            (rows.values * (columns >= 0), columns.clip(0), rows.offsets), (len(rows), len(repeated))
        )
        weights = postings[repeated] @ matrix
        weights[self.places[repeated] >= 0] = self.dense @ matrix
        return asked[:, repeated] @ weights + (asked[:, ~repeated] @ postings[~repeated]) @ matrix

    def combined(self, shares: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """The value at each of `keys` in the sum of the indexed rows, each times its share."""
        columns = self.vocabulary.columns(keys)
        known = columns[columns >= 0]
        offsets, postings = ragged.ranges(self.offsets[known], self.offsets[known + 1])
        sums = ragged.row_sums(self.values[postings] * shares[self.holders[postings]], offsets)
        combined = np.zeros(len(keys))
        combined[columns >= 0] = sums + np.append(self.dense @ shares, 0)[self.places[known]]
        return combined

    def gram(self) -> np.ndarray:
        """Each indexed row against each, at half the cost of `products`."""
        gram, rows = np.empty((len(self), len(self)), np.float32), self.dense.T
        ends, spans = _by_row(self.offsets, self.holders, len(self))

        def fill(first: int) -> None:
            stop = min(first + _GRAM_ROWS, len(self))
            np.matmul(rows[first:stop], rows[:stop].T, out=gram[first:stop, :stop])
            _add_pairs(ends, spans, self.holders, self.values, gram, first, stop)

        parallel.each(fill, range(0, len(self), _GRAM_ROWS)[::-1])
        return gram


def paired_products(left: Rows, right: Rows, pairs: np.ndarray) -> np.ndarray:
    """float32 `(n_pairs,)`: for each (row of `left`, row of `right`), their dot product."""
    order = np.argsort(pairs[:, 0], kind="stable")
    products = np.empty(len(pairs), np.float32)
    sides = left.offsets, left.keys, left.values, right.offsets, right.keys, right.values

    def fill(first: int) -> None:
        own = order[first : first + _PAIRS_AT_ONCE]
        products[own] = _paired(*sides, pairs[own])

    parallel.each(fill, range(0, len(pairs), _PAIRS_AT_ONCE))
    return products


@kernel
def _paired(
    rows: np.ndarray,
    keys: np.ndarray,
    values: np.ndarray,
    other_rows: np.ndarray,
    other_keys: np.ndarray,
    other_values: np.ndarray,
    pairs: np.ndarray,
) -> np.ndarray:
    """Each left row goes into a hash table once. A slot with the value 0 is free."""
    products = zeros(len(pairs), np.float32)
    held, weights, mask = zeros(1, np.uint32), zeros(1, np.float32), np.uint32(0)
    for pair in range(len(pairs)):
        left, right = pairs[pair, 0], pairs[pair, 1]
        if pair == 0 or left != pairs[pair - 1, 0]:
            size = 4 * table_size(rows[left + 1] - rows[left])
            held, weights, mask = zeros(size, np.uint32), zeros(size, np.float32), np.uint32(size - 1)
            for at in range(rows[left], rows[left + 1]):
                slot = keys[at] & mask
                while weights[slot] != 0:
                    slot = np.uint32(slot + 1) & mask
                held[slot], weights[slot] = keys[at], values[at]
        for at in range(other_rows[right], other_rows[right + 1]):
            slot = other_keys[at] & mask
            while (weights[slot] != 0) & (held[slot] != other_keys[at]):
                slot = np.uint32(slot + 1) & mask
            products[pair] += weights[slot] * other_values[at]
    return products


@kernel
def _invert(
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    offsets: np.ndarray,
    dense: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    holders, held = empty(offsets[-1], np.uint32), empty(offsets[-1], np.float32)
    free, last = offsets.copy(), len(columns) - 1
    for row in range(len(rows) - 1):
        for at in range(rows[row], rows[row + 1]):
            far, near = np.int64(columns[min(at + _FAR, last)]), columns[min(at + _NEAR, last)]
            prefetch(places, far)
            prefetch(free, far)
            prefetch(holders, free[near])
            prefetch(held, free[near])
            prefetch(dense, max(0, places[near]) * dense.shape[1] + row)
            column = columns[at]
            if places[column] >= 0:
                dense[places[column], row] = values[at]
            else:
                holders[free[column]], held[free[column]] = row, values[at]
                free[column] += 1
    return holders, held


@kernel
def _walk(
    rows: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    places: np.ndarray,
    offsets: np.ndarray,
    holders: np.ndarray,
    held: np.ndarray,
    dense: np.ndarray,
    products: np.ndarray,
) -> None:
    last = len(columns) - 1
    for row in range(len(rows) - 1):
        sums = products[row]
        for at in range(rows[row], rows[row + 1]):
            far, near = np.int64(columns[min(at + _FAR, last)]), offsets[columns[min(at + _NEAR, last)]]
            prefetch(places, far)
            prefetch(offsets, far)
            for line in range(3):
                prefetch(holders, near + _LINE * line)
                prefetch(held, near + _LINE * line)
            column, value = columns[at], values[at]
            if column < 0:
                continue
            if places[column] >= 0:
                dense[row, places[column]] = value
            else:
                for posting in range(np.uint64(offsets[column]), np.uint64(offsets[column + 1])):
                    sums[holders[posting]] += value * held[posting]


@kernel
def _add_used(left: np.ndarray, right: np.ndarray, products: np.ndarray) -> None:
    """Add `left @ right`, passing over the zeros of `left`. Four rows at once keep the memory busy."""
    used, weights = zeros(len(right) + 4, np.int64), empty(len(right) + 4, np.float32)
    for row in range(len(left)):
        sums, count = products[row], 0
        for column in range(len(right)):
            used[count], weights[count] = column, left[row, column]
            count += weights[count] != 0
        for at in range(count, count + 4):
            weights[at] = 0
        for at in range(0, count, 4):
            a, b, c, d = right[used[at]], right[used[at + 1]], right[used[at + 2]], right[used[at + 3]]
            of_a, of_b, of_c, of_d = weights[at], weights[at + 1], weights[at + 2], weights[at + 3]
            for cell in range(len(sums)):
                sums[cell] += of_a * a[cell] + of_b * b[cell] + of_c * c[cell] + of_d * d[cell]


@kernel
def _by_row(offsets: np.ndarray, holders: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    # Regrouped by row, so that the sums being added to stay in the nearest cache.
    ends = zeros(size + 1, np.int64)
    for holder in holders:
        ends[holder + 1] += 1
    for row in range(size):
        ends[row + 1] += ends[row]
    spans = empty((len(holders), 2), np.uint32)
    for column in range(len(offsets) - 1):
        for posting in range(offsets[column], offsets[column + 1]):
            at = ends[holders[posting]]
            spans[at, 0], spans[at, 1] = offsets[column], posting
            ends[holders[posting]] += 1
    return ends, spans


@kernel
def _add_pairs(
    ends: np.ndarray,
    spans: np.ndarray,
    holders: np.ndarray,
    held: np.ndarray,
    gram: np.ndarray,
    first: int,
    stop: int,
) -> None:
    """To the rows first..stop as far as the diagonal, which are then mirrored."""
    for row in range(first, stop):
        sums = gram[row]
        for at in range(ends[row - 1] if row else 0, ends[row]):
            ahead = spans[min(at + 4, len(spans) - 1)]
            for line in range(np.int64(ahead[0]), np.int64(ahead[1]) + _LINE, _LINE):
                prefetch(holders, line)
                prefetch(held, line)
            value = held[spans[at, 1]]
            for posting in range(np.uint64(spans[at, 0]), np.uint64(spans[at, 1]) + np.uint64(1)):
                sums[holders[posting]] += value * held[posting]
    for column in range(stop):
        for row in range(max(first, column + 1), stop):
            gram[column, row] = gram[row, column]
