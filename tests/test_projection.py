import numpy as np
import pytest

from marslite.projection import Triangle


@pytest.mark.parametrize("gap", [1, 1e-2, 1e-5, 1e-9])
@pytest.mark.parametrize("scale", [1, 1e120, 1e-120])
def test_removing_terms_gives_the_fit_made_without_them(gap, scale):
    rng = np.random.default_rng(0)
    data = rng.normal(size=(60, 13)).cumsum(axis=1)
    data[:, 7] = data[:, 2] + gap * data[:, 7]
    data[:, 1:12:2] *= scale
    fit, left = Triangle(data), list(range(13))
    for term in 7, 11, 1, 5, 2, 10, 3, 4, 9, 8, 6:
        fit = fit.without(left.index(term))
        left.remove(term)
        afresh = Triangle(data[:, left])
        np.testing.assert_allclose(fit.coef, afresh.coef, rtol=1e-10)
        np.testing.assert_allclose(fit.novelty, afresh.novelty, rtol=1e-11)
        np.testing.assert_allclose(fit.leading_rss(), afresh.leading_rss(), rtol=1e-12)
