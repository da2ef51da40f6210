"""The ridge that a default fit with products gets."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

import marslite
from marslite.basis import basis_matrix
from marslite.datasets import friedman, load_ozone, make_friedman

X, y = load_ozone(as_frame=False)
W = np.random.default_rng(0).uniform(0.1, 3, len(y))
W /= W.mean()


@pytest.mark.parametrize("settings", [{"degree": 2}, {"ridge": 20}])
@pytest.mark.parametrize("size", [2, 9])
def test_every_size_is_a_ridge_regression_on_its_standardised_terms(settings, size):
    model = marslite.fit(X, y, weights=W, **settings).resize(size)
    B = basis_matrix(model.terms[1:], X)
    Z = B / np.sqrt(np.cov(B.T, aweights=W, ddof=0).reshape(size - 1, -1).diagonal())
    ridge = model.fits[size].ridge
    assert ridge == settings.get("ridge", ridge) > 0
    assert_allclose(model.predict(X), Ridge(ridge).fit(Z, y, W).predict(Z))
    assert model.rss == pytest.approx(W @ (y - model.predict(X)) ** 2)


def test_shrinking_changes_neither_the_terms_nor_their_gcv():
    shrunk, plain = (marslite.fit(X, y, degree=2, ridge=ridge) for ridge in (None, 0))
    assert (shrunk.terms, shrunk.gcv) == (plain.terms, plain.gcv)
    assert plain.rss < shrunk.rss < 1.02 * plain.rss


@pytest.mark.parametrize(
    "settings", [{}, {"degree": 2, "max_share": 1}, {"degree": 2, "textbook": True}]
)
def test_earths_and_the_textbooks_fits_are_least_squares(settings):
    model = marslite.fit(X, y, **settings)
    assert_allclose(model.coef, np.linalg.lstsq(basis_matrix(model.terms, X), y)[0])


def test_a_fit_without_noise_is_not_shrunk():
    exact = X[:, 1] * X[:, 3]
    assert_allclose(marslite.fit(X, exact, degree=2).predict(X), exact, atol=1e-8)


def test_it_helps_on_small_noisy_tables():
    X_new = make_friedman(1000, seed=99)[0]

    def error(seed, ridge):
        model = marslite.fit(*make_friedman(80, noise=3, seed=seed), degree=2, ridge=ridge)
        return np.mean((model.predict(X_new) - friedman(X_new)) ** 2)

    assert sum(error(seed, None) < error(seed, 0) for seed in range(20)) >= 15


def test_a_saved_model_resizes_as_it_did(tmp_path):
    model = marslite.fit(X, y, degree=2)
    model.save(tmp_path / "model.json")
    assert_allclose(marslite.load(tmp_path / "model.json").resize(5).coef, model.resize(5).coef)
