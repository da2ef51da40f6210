import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from marslite import load
from marslite.datasets import load_ozone
from marslite.intervals import conformal_half_width, fit_intervals


def test_coverage_is_the_level_even_for_an_overfitted_model_with_uneven_noise():
    rng = np.random.default_rng(0)

    def draw(n):
        X = rng.uniform(-1, 1, (n, 4))
        return X, abs(X[:, 0]) + (1.2 + X[:, 1]) * rng.standard_t(3, n)

    honest, naive = [], []
    for _ in range(300):
        (X, y), (new_X, new_y) = draw(36), draw(300)
        intervals = fit_intervals(X, y, level=0.8, prune=False, textbook=True, max_terms=11)
        ends = intervals.predict(new_X)
        honest.append(np.mean((ends["lower"] <= new_y) & (new_y <= ends["upper"])))
        reused = conformal_half_width(y - intervals.model.predict(X), 0.8)
        naive.append(np.mean(abs(new_y - ends["prediction"]) <= reused))
    # The 8th of 9 errors covers 0.8, and the simulation's standard error is 0.007.
    assert np.mean(honest) == pytest.approx(0.8, abs=0.025)
    assert np.mean(naive) < 0.7


@pytest.mark.parametrize(
    ("n", "level", "k"), [(9, 0.9, 9), (19, 0.95, 19), (99, 0.55, 55), (10, 0.5, 6)]
)
def test_the_rank(n, level, k):
    assert conformal_half_width(-np.arange(n, 0, -1), np.float64(level)) == k


def test_refusals():
    with pytest.raises(ValueError, match="at least 19 calibration rows, and there are 18"):
        fit_intervals(np.arange(75), np.arange(75), level=0.95, calibration=0.25)
    for options in {"level": 90}, {"level": np.nan}, {"calibration": 1}:
        with pytest.raises(ValueError, match="between 0 and 1"):
            fit_intervals(*load_ozone(), **options)
    assert fit_intervals(np.arange(75), np.arange(75), level=0.95).n_calibration == 19
    with pytest.raises(ValueError, match="at least 9 calibration groups, and there are 5"):
        fit_intervals(np.arange(70), np.arange(70), groups=np.arange(70) % 10)
    with pytest.raises(ValueError, match="no interval"):
        fit_intervals(np.arange(70), np.arange(70) % 2, family="binomial")
    with pytest.raises(ValueError, match="finite"):
        conformal_half_width([np.nan] * 20)


def test_tables_are_read_as_fit_reads_them():
    X, y = load_ozone()
    ends = fit_intervals(X, y).predict(X.iloc[7:9, ::-1])
    assert ends.index.tolist() == [7, 8]
    more = pd.concat([X, X.head(1) * np.nan])
    padded = fit_intervals(more, [*y, 0], weights=[1] * len(y) + [0])
    assert_frame_equal(padded.predict(X.iloc[7:9]), ends)


@pytest.mark.filterwarnings("error")
def test_rows_with_rare_levels_and_gaps_get_intervals():
    X, y = load_ozone()
    X["site"] = [f"site {k}" if k < 20 else "main" for k in range(len(X))]
    X.loc[::9, "temp"] = np.nan
    intervals = fit_intervals(X, y)
    assert intervals.n_calibration == 82 and intervals.predict(X).notna().all(axis=None)


def gems(n, seed):
    """Prices that grow faster than size, with noise in proportion."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"size": rng.lognormal(-0.4, 0.55, n), "grade": rng.choice(list("abc"), n)})
    grade = X["grade"].map({"a": 0.7, "b": 1, "c": 1.4})
    return X, 4000 * X["size"] ** 1.7 * grade * rng.lognormal(0, 0.15, n)


@pytest.mark.parametrize("settings", [{}, {"degree": 2}, {"family": "poisson"}])
def test_every_fifth_of_the_prices_is_covered_and_no_limit_is_negative(settings):
    X, y = gems(8000, 1)
    ends = fit_intervals(*gems(8000, 0), **settings).predict(X)
    by_fifth = y.between(ends["lower"], ends["upper"]).groupby(pd.qcut(y, 5)).mean()
    assert by_fifth.between(0.8, 0.98).all(), by_fifth
    assert (ends["lower"] >= 0).all() and (ends.diff(axis=1).iloc[:, 1:] >= 0).all(axis=None)


def test_one_width_for_all_rows():
    X, y = load_ozone()
    intervals = fit_intervals(X, y - 10, adaptive=False)
    ends = intervals.predict(X)
    np.testing.assert_allclose(ends["upper"] - ends["lower"], 2 * intervals.half_width)
    assert intervals.half_width == pytest.approx(7.079, abs=1e-3)


def test_groups_keep_the_promise_for_a_new_group():
    rng = np.random.default_rng(0)

    def draw(n):
        groups = np.repeat(np.arange(n), rng.integers(4, 12, n))
        return rng.normal(size=(n, 4))[groups], rng.normal(size=n)[groups], groups

    covered = {True: [], False: []}
    for _ in range(40):
        (X, y, groups), (new_X, new_y, _) = draw(40), draw(200)
        for grouped, found in covered.items():
            ends = fit_intervals(X, y, level=0.8, groups=groups if grouped else None).predict(new_X)
            found.append(np.mean((ends["lower"] <= new_y) & (new_y <= ends["upper"])))
    assert 0.76 < np.mean(covered[True]) < 0.9 and np.mean(covered[False]) < 0.7


@pytest.mark.parametrize("y", [np.zeros(60), np.arange(60.0)])
def test_an_exact_fit_has_no_width(y):
    ends = fit_intervals(np.arange(60), y).predict(np.arange(60))
    np.testing.assert_allclose(ends, np.tile(y[:, None], 3), atol=1e-9)


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_saved_intervals_are_the_same(tmp_path, family):
    X, y = gems(400, 0)
    X.loc[::9, "size"] = -999
    intervals = fit_intervals(X, y, family=family, missing=-999)
    intervals.save(tmp_path / "intervals.json")
    again = load(tmp_path / "intervals.json")
    assert_frame_equal(again.predict(X), intervals.predict(X), check_exact=True)
    assert repr(again) == repr(intervals) and intervals.schema.column("size").gaps == 45


def test_a_linear_column_gets_no_knot_in_the_widths_either():
    X, y = gems(400, 0)
    noise = fit_intervals(X, y, linear=["size"]).noise
    assert {f.kind for term in noise.terms for f in term.factors} == {"linear"}


def test_the_widths_use_no_column_that_is_not_allowed():
    X, y = gems(400, 0)
    assert "size" in fit_intervals(X, y).used_columns
    assert "size" not in fit_intervals(X, y, allowed=lambda names: "size" not in names).used_columns
