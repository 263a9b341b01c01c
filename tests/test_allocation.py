import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from stylome.allocation import empty, zeros


@njit
def arrays(rows, columns):
    return zeros((rows, 3, np.int32(columns)), np.uint16), empty(np.uint32(5), np.float64)


@given(st.integers(0, 40), st.integers(0, 40))
def test_they_are_laid_out_as_numpys(rows, columns):
    cleared, unset = arrays(rows, columns)
    np.testing.assert_array_equal(cleared, np.zeros((rows, 3, columns), np.uint16), strict=True)
    assert (cleared.flags.c_contiguous, unset.shape, unset.dtype) == (True, (5,), np.float64)
    cleared[:] = 1  # For a later example that is given the same memory.


@pytest.mark.parametrize(
    ("shape", "error"), [((-1, -1), ValueError), ((1 << 62, 8), ValueError), ((1 << 58, 1), MemoryError)]
)
def test_an_impossible_size_is_an_error(shape, error):
    with pytest.raises(error):
        arrays(*shape)
