import dataclasses
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose

import marslite
from marslite.basis import basis_matrix
from marslite.datasets import load_ozone, load_titanic, make_friedman
from marslite.limits import memory_needed

X, y = load_ozone()


def test_weighted_least_squares():
    w = np.random.default_rng(0).uniform(0.1, 3, len(y))
    w /= w.mean()
    model = marslite.fit(X, y, weights=w, degree=2, ridge=0)
    B = basis_matrix(model.terms, X)
    assert_allclose(model.coef, np.linalg.solve(B.T * w @ B, B.T * w @ y), rtol=1e-7)
    assert model.rss == pytest.approx(w @ (y - model.predict(X)) ** 2)
    assert model.r2 == pytest.approx(1 - model.rss / (w @ (y - np.average(y, weights=w)) ** 2))


def test_each_step_records_the_fit_after_it():
    forward = marslite.fit(X, y, degree=2).forward
    size, before = 1, forward.tss
    for step in forward.steps:
        size += len(step.terms)
        rss = np.linalg.lstsq(basis_matrix(forward.terms[:size], X), y)[1][0]
        assert (step.rss, step.gain) == pytest.approx((rss, before - rss))
        before = rss


def test_small_steps_at_the_end_are_undone(capsys):
    X, y = make_friedman(2000, noise=0.5)
    model = marslite.fit(X, y, degree=2, max_terms=99, trace=True)
    assert "min_gain" in model.forward.stop_reason
    assert len(capsys.readouterr().out.splitlines()) == len(model.forward.steps) + 2
    assert model.backward.rss[-1] == pytest.approx(model.forward.steps[-1].rss)


def test_every_size_on_the_path():
    model = marslite.fit(X, y)
    for size in model.backward.sizes:
        resized = model.resize(size)
        assert len(resized.terms) == size
        assert resized.rss == pytest.approx(((y - resized.predict(X)) ** 2).sum())
    with pytest.raises(ValueError, match="from 1 to the 20 grown terms"):
        model.resize(21)


def test_prune_false_keeps_the_grown_terms():
    model = marslite.fit(X, y, prune=False)
    assert model.terms == model.forward.terms
    assert len(model.terms) == 20


def test_importance_of_an_unpruned_model_whose_gcv_is_infinite():
    model = marslite.fit(X[:20], y[:20], prune=False, textbook=True)
    assert model.gcv == np.inf
    assert np.isfinite(model.importance().to_numpy()).all()


def test_a_higher_penalty_selects_fewer_terms():
    assert len(marslite.fit(X, y, penalty=20).terms) < 12 < len(marslite.fit(X, y, penalty=0).terms)


@pytest.mark.parametrize(("table", "linear"), [(X, ["temp"]), (X, "temp"), (X.to_numpy(), [3])])
def test_a_linear_column_gets_no_knot(table, linear):
    terms = marslite.fit(table, y, degree=2, linear=linear).forward.terms
    assert {f.kind for term in terms for f in term.factors if f.column == 3} == {"linear"}


def test_allowed_sees_the_names_of_the_users_columns():
    model = marslite.fit(*load_titanic(), degree=3, allowed=lambda c: len(c) == 1 or "sex" in c)
    products = [model.term_columns(term) for term in model.forward.terms if term.degree > 1]
    assert products
    assert all("sex" in names for names in products)
    assert "temp" not in marslite.fit(X, y, allowed=lambda c: "temp" not in c).used_columns


def test_a_category_is_one_column_in_importance():
    table, survived = load_titanic()
    assert sorted(marslite.fit(table, survived).importance().index) == sorted(table.columns)


def test_predict_across_chunks():
    model = marslite.fit(X, y, degree=2)
    assert_allclose(model.predict(np.tile(X, (120, 1))), np.tile(model.predict(X), 120))


@pytest.mark.parametrize("copy", [lambda m: m, lambda m: pickle.loads(pickle.dumps(m))])
def test_a_model_cannot_be_changed(copy):
    model = copy(marslite.fit(X, y))
    with pytest.raises(dataclasses.FrozenInstanceError):
        model.terms = ()
    with pytest.raises(ValueError, match="read-only"):
        model.coef[0] = 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"degree": 0}, "degree must be"),
        ({"degree": 1.5}, "degree must be"),
        ({"degree": None}, "degree must be"),
        ({"degree": True}, "degree must be"),
        ({"max_terms": 0}, "max_terms must be"),
        ({"max_terms": "21"}, "max_terms must be"),
        ({"penalty": -1}, "penalty must be"),
        ({"penalty": np.nan}, "penalty must be"),
        ({"penalty": np.inf}, "penalty must be"),
        ({"min_gain": 1}, "min_gain must be"),
        ({"min_span": 0}, "min_span must be"),
        ({"end_span": -2}, "end_span must be"),
        ({"prune": "no"}, "prune must be"),
        ({"trace": 3}, "trace must be"),
        ({"textbook": True, "min_span": 3}, "no min_span"),
        ({"linear": ["tmp"]}, "linear, 'tmp' is not one of the columns"),
        ({"allowed": ["temp"]}, "allowed must be a function"),
        ({"allowed": lambda names: None}, "returned None"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        marslite.fit(X, y, **options)


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_a_scale_that_cannot_be_squared_is_refused(scale):
    with pytest.raises(ValueError, match="'temp' has a range"):
        marslite.fit(X.assign(temp=X.temp * scale), y)
    with pytest.raises(ValueError, match="y has a range"):
        marslite.fit(X, y * scale)


def test_a_fit_past_the_memory_limit_is_refused_with_remedies():
    with pytest.raises(ValueError, match=r"limit is 8 GB.*degree=1, or max_terms=\d+, or a sample"):
        marslite.fit(*make_friedman(100_000, 100), degree=2, max_terms=1001)


@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"degree": 2, "textbook": True}])
def test_the_memory_estimate_is_within_a_factor_of_two(options):
    table, response = make_friedman(20_000)
    tracemalloc.start()
    model = marslite.fit(table, response, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / 2 < memory_needed(20_000, 10, model.settings) < 2 * peak


def test_importing_marslite_loads_no_plotting_and_no_extras():
    code = "import sys, marslite; print({'matplotlib', 'sklearn', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_importance_is_negative_for_a_column_that_only_raises_gcv():
    noise = np.random.default_rng(0).normal(size=len(y))
    model = marslite.fit({"noise": noise}, y, linear="noise", penalty=20, min_gain=0, prune=False)
    assert model.importance().loc["noise"].tolist() == [1, -100, 100]


def test_the_levels_of_a_category_need_far_less_memory_than_numeric_columns():
    settings = marslite.settings.Settings(degree=2)
    assert memory_needed(100_000, 55, settings, 50) < 5e8 < memory_needed(100_000, 55, settings) / 3
