import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.metrics import log_loss, mean_poisson_deviance
from sklearn.model_selection import KFold, LeaveOneGroupOut, TimeSeriesSplit

from marslite import fit
from marslite.datasets import load_mcycle, load_ozone
from marslite.selection import select_size

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("splitter", [KFold(4), TimeSeriesSplit(3)])
def test_the_table_is_that_of_refitting_every_size_in_every_fold(splitter):
    X, y = load_ozone()
    w = np.arange(len(y)) % 3
    selection = select_size(X, y, splitter, weights=w, min_gain=0.01)
    errors, totals, grown = [], [], set()
    for train, test in splitter.split(X):
        model = fit(X.iloc[train], y.iloc[train], weights=w[train], min_gain=0.01)
        grown.add(n := len(model.forward.terms))
        misses = [y - model.resize(min(k, n)).predict(X) for k in selection.table.index]
        errors.append([np.average(m.iloc[test] ** 2, weights=w[test]) for m in misses])
        totals.append(w[test].sum())
    assert len(grown) > 1 and min(grown) < len(selection.table)
    expected = np.average(errors, axis=0, weights=totals)
    assert_allclose(selection.table["error"], expected)
    assert (
        selection.model.terms
        == fit(X, y, weights=w, min_gain=0.01).resize(expected.argmin() + 1).terms
    )


def test_the_standard_error_is_the_usual_one_for_equal_folds():
    X, y = load_ozone()
    splits = list(KFold(5).split(X))
    tables = [select_size(X, y, [split]).table for split in splits]
    assert tables[0]["standard_error"].isna().all()
    expected = pd.concat([table["error"] for table in tables], axis=1).sem(axis=1)
    assert_allclose(select_size(X, y, splits).table["standard_error"], expected)


def test_a_number_of_folds_shuffles_sorted_rows_and_ignores_those_of_weight_zero():
    X, y = load_mcycle()
    selection = select_size(X, y)
    assert selection.table["error"].min() < 0.35 * y.var()
    padded = select_size(np.r_[np.nan, X.iloc[:, 0]], np.r_[np.nan, y], weights=[0] + [1] * len(y))
    assert_frame_equal(padded.table, selection.table)


def test_groups_keep_copies_of_a_row_from_rewarding_noise():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 8)
    X, y = rng.normal(size=(40, 5))[groups], rng.normal(size=40)[groups]
    assert select_size(X, y).size > 8
    assert select_size(X, y, groups=groups).size == 1
    # Any size can win by luck on 40 groups, but none can seem to explain the noise.
    by_splitter = select_size(X, y, LeaveOneGroupOut(), groups % 4).table["error"].min()
    assert select_size(X, y).table["error"].min() < 0.5 * y.var() < 0.9 * y.var() < by_splitter


def test_a_level_unseen_in_its_fold_is_scored_too():
    x = np.arange(60.0)
    X, y = pd.DataFrame({"x": x, "g": ["rare"] + ["a", "b"] * 29 + ["a"]}), 2 * x
    y[0] = 21
    selection = select_size(X, y, [(np.arange(1, 40), np.r_[0, 40:60])])
    assert selection.table["error"].min() == pytest.approx(21) and selection.n_skipped == 0


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_family_is_scored_by_its_deviance(family):
    X, y = load_ozone()
    y = y > 10 if family == "binomial" else y
    train, test = np.arange(0, 330, 2), np.arange(1, 330, 2)
    selection = select_size(X, y, [(train, test)], family=family)
    fitted = fit(X.iloc[train], y[train], family=family).resize(3).predict(X.iloc[test])
    measure = mean_poisson_deviance if family == "poisson" else lambda *both: 2 * log_loss(*both)
    assert selection.table["error"][3] == pytest.approx(measure(y[test], fitted))
    assert selection.model.family.name == family and f"{family} deviance" in str(selection)


def test_a_rare_class_is_shared_among_the_folds():
    x = np.arange(100)
    for first in range(0, 30, 3):
        y = np.isin(x, range(first, first + 2))
        assert select_size(x, y, cv=2, family="binomial").table.notna().all(axis=None)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_fold_that_trains_on_no_event_is_named_as_the_cause(family):
    x = np.arange(100)
    with pytest.raises(
        ValueError, match=r"A split leaves y = 0 on all its 25 .* Only 3 of the 100"
    ):
        select_size(x, x > 96, TimeSeriesSplit(3), family=family)


def test_settings_and_flat_data():
    X, y = load_ozone()
    selection = select_size(X.to_numpy(), y, linear=range(9), max_terms=4)
    assert {f.kind for term in selection.model.terms for f in term.factors} == {"linear"}
    once = select_size(X.to_numpy(), y, linear=iter(range(9)), max_terms=4)
    assert_frame_equal(once.table, selection.table)
    assert select_size(X, np.ones(len(y))).size == 1
    with pytest.raises(TypeError, match="Leave out prune"):
        select_size(X, y, prune=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cv": []}, "holds no rows out"),
        ({"cv": [([0, 1, 2], [2, 3])]}, "rows that it trains on"),
        ({"cv": [([], [2, 3])]}, "no training rows"),
        ({"cv": [([0, 1], [99])]}, "row positions"),
        ({"cv": [([0, 1], [2])], "groups": [0, 1] * 5}, "both sides"),
        ({"groups": [None, *range(9)]}, "groups has missing"),
        ({"groups": [1, 2]}, "groups has 2"),
    ],
)
def test_bad_folds(options, message):
    with pytest.raises(ValueError, match=message):
        select_size(np.arange(10), np.arange(10), **options)
