"""The order of the indicators depends on the data, not on its spelling or its row order."""

import numpy as np
import pandas as pd
import pytest

from marslite._data.sample import read_sample


def levels(cells, y, weights=None):
    return read_sample(list(cells), y, weights).schema.columns[0].levels


def test_levels_go_by_falling_count_then_by_weighted_mean():
    assert levels("abccc", [2, 1, 9, 9, 9]) == ("c", "b", "a")
    assert levels("aabb", [0, 10, 4, 4]) == ("b", "a")
    assert levels("aabb", [0, 10, 4, 4], weights=[9, 1, 1, 1]) == ("a", "b")


@pytest.mark.parametrize("seed", range(30))
def test_ties_survive_respelling_shuffling_and_a_change_of_units(seed):
    rng = np.random.default_rng(seed)
    codes = [rng.permutation(np.arange(16) % 4) for _ in range(2)]  # all counts tie
    x, y = rng.random(16), rng.choice([0.1, 0.2, 0.3], 16)  # and so do many means

    def encoded(rows, y):
        g, h = (rng.permutation(list("pqrs"))[code] for code in codes)
        return read_sample(pd.DataFrame({"g": g, "h": h, "x": x}).iloc[rows], y[rows]).X

    rows = rng.permutation(16)
    np.testing.assert_array_equal(encoded(rows, 7 * y + 100), encoded(np.arange(16), y)[rows])
