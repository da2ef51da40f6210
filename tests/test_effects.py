"""Slices, partial dependence and segments, against plain calls of predict."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from marslite import fit
from marslite.averaging import fit_average
from marslite.datasets import load_ozone, load_titanic
from marslite.explain import (
    contributions,
    knots,
    medians,
    partial_dependence,
    segments,
    slice_values,
)

X, y = load_titanic()
MODEL = fit(X, y, degree=3)


@pytest.mark.parametrize("names", [["age"], ["pclass"], ["sex", "age"], ["sibsp", "age"]])
def test_slices_and_averages_agree_with_predict(names):
    w = np.arange(len(X)) % 3
    row = medians(MODEL, X) | {"pclass": "2nd"}
    sliced = slice_values(MODEL, X, names, at={"pclass": "2nd"}).reset_index()
    averaged = partial_dependence(MODEL, X, names, weights=w)
    for k, point in enumerate(sliced[names].to_dict("records")):
        assert_allclose(sliced["prediction"][k], MODEL.predict(row | point))
        assert_allclose(averaged.iloc[k], np.average(MODEL.predict(X.assign(**point)), weights=w))


def test_the_default_grid_is_the_whole_curve():
    curve, ages = slice_values(MODEL, X, "age"), np.linspace(X.age.min(), X.age.max(), 99)
    fine = slice_values(MODEL, X, "age", grid={"age": ages})
    assert_allclose(np.interp(ages, curve.index, curve), fine)


def test_a_category_has_a_most_common_level_and_no_knots():
    assert medians(MODEL, X)["pclass"] == "3rd"
    assert knots(MODEL)["pclass"] == []
    assert list(slice_values(MODEL, X, "pclass").index) == ["1st", "2nd", "3rd"]


@pytest.mark.parametrize("options", [{}, {"linear": ["temp"]}, {"textbook": True}])
def test_segments_give_the_contributions_even_beyond_the_data(options):
    X, y = load_ozone()
    model = fit(X, y, **options)
    wide = 2 * X - X.mean()
    parts = contributions(model, wide)
    for name in X:
        table = segments(model, name)
        piece = table.iloc[np.searchsorted(table["to"], wide[name])]
        line = piece["intercept"] + piece["slope"] * wide[name].to_numpy()
        assert_allclose(line, parts.get(name, 0), atol=1e-10)


def test_an_arrays_columns_go_by_number():
    x = np.arange(9)
    assert_allclose(segments(fit(x, abs(x - 3)), 0)["slope"], [-1, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: segments(MODEL, "age"), "'age' interacts with"),
        (lambda: segments(MODEL, "sex"), "holds categories"),
        (lambda: slice_values(MODEL, X, "Age"), "'Age' is not one of"),
        (lambda: slice_values(MODEL, X, ["age", "age"]), "once"),
        (lambda: slice_values(MODEL, X, "age", at={"Sex": "male"}), "'Sex' is not one of"),
        (lambda: slice_values(MODEL, X, "age", scale="logit"), "scale must be"),
        (lambda: slice_values(MODEL, X, "age", at={"parch": [1, 2]}), "one value"),
        (lambda: slice_values(MODEL, X, "age", grid={"parch": [1]}), "not being varied"),
        (lambda: partial_dependence(MODEL, X[:0], "age"), "no rows"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_one_row_gives_the_slice_through_that_row():
    row = X.iloc[7]
    assert_allclose(partial_dependence(MODEL, row, "age"), slice_values(MODEL, X, "age", at=row))


def test_a_fine_grid_takes_no_memory_for_the_other_columns():
    table = np.random.default_rng(0).random((30, 500))
    model, grid = fit(table, table[:, 7], max_terms=3), np.linspace(0, 1, 10_000)
    tracemalloc.start()
    curve = partial_dependence(model, table, 7, grid={7: grid})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(curve, grid, atol=1e-9)
    assert peak < 50 * grid.nbytes


GAPS = X.assign(age=X["age"].mask(y * (X.index % 3) > 0), sex=X["sex"].mask(X.index % 11 == 0))


@pytest.mark.parametrize("scale", ["response", "link"])
@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("make", [fit, lambda *a, **k: fit_average(*a, n_models=3, **k)])
def test_families_gaps_and_averages_agree_with_predict(make, family, scale):
    model, w = make(GAPS, y, family=family, degree=2), 1 + X.index % 3
    grid, names = {"age": [3, 40, None]}, ["age", "sex"]
    sliced = slice_values(model, GAPS, names, grid=grid, scale=scale)
    averaged = partial_dependence(model, GAPS, names, grid=grid, scale=scale, weights=w)
    assert len(sliced) == 9 and sliced.name == getattr(model.family, f"{scale}_scale")
    for k, point in enumerate(sliced.index.to_frame().to_dict("records")):
        assert_allclose(sliced.iloc[k], model.predict(medians(model, GAPS) | point, scale))
        each = model.predict(GAPS.assign(**point), scale)
        assert_allclose(averaged.iloc[k], np.average(each, weights=w))


def test_the_default_grid_follows_a_probability_and_ends_with_the_gap():
    model, ages = fit(GAPS, y, family="binomial"), np.linspace(1, 70, 99)
    curve, fine = (slice_values(model, GAPS, "age", grid=g) for g in (None, {"age": ages}))
    assert np.isnan(curve.index[-1]) and curve.iloc[-1] > 0.9
    assert_allclose(np.interp(ages, curve.index[:-1], curve.iloc[:-1]), fine, atol=0.005)


def test_an_ordered_category_keeps_its_order():
    order = ["3rd", "1st", "2nd"]
    table = X.assign(pclass=pd.Categorical(X["pclass"], order, ordered=True))
    assert list(slice_values(fit(table, y), table, "pclass").index) == order


def test_a_column_that_is_mostly_gaps_is_held_at_a_gap_and_unused_ones_may_be_absent():
    table = X.assign(pool=np.where(X.index % 20, None, "big"))
    model = fit(table, y).resize(2)
    assert np.isnan(medians(model, table)["pool"])
    assert medians(model, table[["sex"]]) == {"sex": "male"}
