"""The ridge solver's kernels, on sparse rows. Eight fits go side by side, in one vector register.

All their arrays are contiguous float32 with a column for each fit. A `table` has a row for each feature:
its weights, then its prior variances, in one cache line.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from stylome.jit import kernel

FITS = 8


def _add_scaled(typing: Any, target: Any, at: Any, scale: Any, source: Any, start: Any, factors: Any) -> Any:
    """`target.flat[at:][:8] += scale * source.flat[start:][:8] * factors`, which numba does not vectorise."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector, zero = ir.VectorType(ir.FloatType(), FITS), ir.IntType(32)(0)

        def address(number: int, offset: Any) -> Any:
            data = context.make_array(signature.args[number])(context, builder, arguments[number]).data
            return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())

        def load(place: Any) -> Any:
            return builder.load(place, align=4)

        scales = builder.insert_element(vector(None), arguments[2], zero)
        scales = builder.shuffle_vector(scales, scales, ir.VectorType(zero.type, FITS)(None))
        term, place = builder.fmul(scales, load(address(3, arguments[4]))), address(0, arguments[1])
        if factors is not types.none:
            term = builder.fmul(term, load(address(5, zero)))
        builder.store(builder.fadd(load(place), term), place, align=4)

    return types.void(target, types.int64, types.float32, source, types.int64, factors), generate


_add: Any = intrinsic(_add_scaled)


@kernel
def add_rows(
    offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, factors: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(len(factors)):
        for at in range(offsets[row], offsets[row + 1]):
            _add(sums, columns[at] * FITS, values[at], factors, row * FITS, None)


@kernel
def row_products(
    offsets: np.ndarray, columns: np.ndarray, values: np.ndarray, table: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row times the table's first half, and its squares times the second."""
    products = np.zeros((len(offsets) - 1, FITS), np.float32)
    squares = np.zeros_like(products)
    for row in range(len(products)):
        for at in range(offsets[row], offsets[row + 1]):
            place, value = columns[at] * 2 * FITS, values[at]
            _add(products, row * FITS, value, table, place, None)
            _add(squares, row * FITS, value * value, table, place + FITS, None)
    return products, squares


@kernel
def descend(
    offsets: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    table: np.ndarray,
    order: np.ndarray,
    targets: np.ndarray,
    costs: np.ndarray,
    with_mean: np.ndarray,
    with_self: np.ndarray,
    mean_with_mean: np.ndarray,
    hinge: bool,
) -> np.ndarray:
    """The dual weights. Rows are centred through their products with the mean row, and so stay sparse."""
    dual, steps = np.zeros_like(targets), np.empty(FITS, np.float32)
    total, along_mean = np.zeros(FITS), np.zeros(FITS)
    for row in order:
        steps[:] = 0
        for at in range(offsets[row], offsets[row + 1]):
            _add(steps, 0, values[at], table, columns[at] * 2 * FITS, None)
        for fit in range(FITS):
            cost, offset = costs[row, fit], mean_with_mean[fit] - with_mean[row, fit]
            residual = targets[row, fit] - (steps[fit] - along_mean[fit] + total[fit] * offset)
            square = with_self[row, fit] - with_mean[row, fit] + offset
            step = (cost * residual - dual[row, fit]) / (cost * square + 1)
            if hinge and (dual[row, fit] + step) * targets[row, fit] < 0:
                step = -dual[row, fit]
            steps[fit] = step
            dual[row, fit] += step
            total[fit] += step
            along_mean[fit] += step * with_mean[row, fit]
        for at in range(offsets[row], offsets[row + 1]):
            place = columns[at] * 2 * FITS
            _add(table, place, values[at], table, place + FITS, steps)
    return dual
