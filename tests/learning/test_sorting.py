import numpy as np
import pytest

from genizah_mart.learning.sorting import argsort_rows

LARGEST = np.finfo(float).max


@pytest.mark.parametrize(
    "pool",
    [
        [0.0, -0.0, 5e-324, -5e-324, 2e-308, np.nan, LARGEST, -LARGEST, 1, -1],
        1 + np.arange(500) * 2.0**-52,  # All differ only in their last bits.
        [0.3, 0.1 + 0.2, *range(200)],
        [1e30, *range(200)],
        [np.nan],
    ],
)
@pytest.mark.parametrize("length", [700, 5000])  # Keys of 32 bits, and of 64.
def test_the_order_is_exact_however_close_the_numbers(pool, length):
    values = np.random.default_rng(0).choice(pool, (3, length))
    order = argsort_rows(values)
    np.testing.assert_array_equal(np.take_along_axis(values, order, 1), np.sort(values))
    np.testing.assert_array_equal(np.sort(order), np.tile(np.arange(length), (3, 1)))
