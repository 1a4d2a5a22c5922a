import numpy as np
import pytest

from genizah_mart.finder.clauses import distinct_rows


@pytest.mark.parametrize("n", [0, 1, 7, 5000])
def test_distinct_rows_are_numpys_in_order_of_appearance(n):
    rows = np.random.default_rng(n).integers(-1, 12, (n, 3), np.int32)
    firsts, places = distinct_rows(*rows.T)
    assert firsts.tolist() == sorted(np.unique(rows, axis=0, return_index=True)[1])
    assert np.array_equal(rows[firsts][places], rows)
