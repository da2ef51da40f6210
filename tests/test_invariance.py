"""Changes to the data that must not change the model."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import marslite
from marslite.datasets import load_ozone, make_friedman


@pytest.fixture(params=[("ozone", 1), ("ozone", 2), ("friedman", 2), ("friedman", 3)], ids=str)
def problem(request):
    name, degree = request.param
    X, y = load_ozone() if name == "ozone" else make_friedman(250, 6)

    def fitted(X, y, **options):
        return marslite.fit(X, y, degree=degree, **options).predict(X)

    return X.to_numpy(float), y.to_numpy(float), fitted


def test_shuffled_rows(problem):
    X, y, fitted = problem
    order = np.random.default_rng(0).permutation(len(y))
    assert_allclose(fitted(X[order], y[order]), fitted(X, y)[order], atol=1e-9)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e6), (1e-6, 0), (1e6, 0)])
def test_other_units(problem, scale, shift):
    X, y, fitted = problem
    expected = fitted(X, y)
    assert_allclose((fitted(X, scale * y + shift) - shift) / scale, expected, atol=1e-6)
    for j in range(X.shape[1]):
        changed = X.copy()
        changed[:, j] = scale * X[:, j] + shift
        assert_allclose(fitted(changed, y), expected, atol=1e-6)


def test_rounding_error_in_tied_values(problem):
    X, y, fitted = problem
    X = (X / np.ptp(X, axis=0) * 6).round() / 10  # few values, unless rounding error adds more
    before = np.random.default_rng(0).uniform(0, 20, X.shape).round(1)
    assert_allclose(fitted((before + X) - before, y), fitted(X, y), atol=1e-6)


@pytest.mark.parametrize("doses", [(0, 0.1, 0.2, 0.3, 0.1 + 0.2), (3, 2, 1, 0, 0.3 - 0.1 - 0.2)])
def test_no_hinge_lies_between_a_value_and_its_rounding_error(doses):
    x = np.tile(doses, 20)
    y = np.tile([0, 1, 2, 3, 9], 20)  # only a hinge 1e-16 high could follow the last step
    model = marslite.fit(np.r_[x, np.nan], np.r_[y, 0])
    assert_allclose(model.predict(doses[3:]), 6)
    assert abs(model.coef).max() < 100


def test_a_total_that_varies_only_by_rounding_error_is_constant():
    total = np.tile([1, 0.7 + 0.2 + 0.1], 30)
    assert len(marslite.fit(total, np.tile([0, 5], 30)).terms) == 1


def test_a_gap_is_not_filled_with_a_value_that_was_merged():
    x = np.tile([0.1, 0.3, 0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2, np.nan], 20)
    assert marslite.fit(x, np.arange(120)).schema.columns[0].typical == 0.3


@pytest.mark.parametrize("unit", [1, 1e-3])
def test_a_finely_measured_column_with_one_zero_keeps_its_values(unit):
    ticks = np.arange(1000.0).repeat(2)
    x, y = np.r_[0, unit * (1.7e12 + ticks)], np.r_[0, np.maximum(ticks - 500, 0)]
    assert marslite.fit(x, y).r2 > 0.999


@pytest.mark.parametrize("offset", [1e15, -1e15])
def test_small_steps_on_a_large_offset_are_not_rounding_error(offset):
    x = np.arange(60.0) % 9
    assert_allclose(marslite.fit(offset + x, abs(x - 3)).predict(offset + x), abs(x - 3), atol=1e-9)


@pytest.mark.parametrize("scale", [1e-300, 7, 1e307])
def test_scaled_weights(problem, scale):
    X, y, fitted = problem
    w = np.random.default_rng(0).uniform(0.2, 3, len(y))
    assert_allclose(fitted(X, y, weights=scale * w), fitted(X, y, weights=w), atol=1e-9)


def test_a_zero_weight_is_a_dropped_row(problem):
    X, y, fitted = problem
    w = np.random.default_rng(0).integers(3, size=len(y))
    kept = w > 0
    assert_allclose(fitted(X, y, weights=w)[kept], fitted(X[kept], y[kept], weights=w[kept]))


@pytest.mark.parametrize("seed", range(12))
def test_shuffled_rows_when_the_forward_pass_uses_up_the_rows(seed):
    rng = np.random.default_rng(seed)
    X, y, order = rng.random((50, 50)), rng.normal(size=50), rng.permutation(50)
    assert marslite.fit(X[order], y[order]).forward.terms == marslite.fit(X, y).forward.terms
