import numpy as np
import pytest

from marslite.projection import Projection, Triangle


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
        np.testing.assert_allclose(fit.leading_rss, afresh.leading_rss, rtol=1e-12)


def test_leaving_rows_out_gives_the_fits_made_without_them():
    rng = np.random.default_rng(0)
    B, y, rows = np.column_stack([np.ones(30), rng.normal(size=(30, 4))]), rng.random(30), [3, 17]
    fit = Projection(y, None, capacity=3)
    for term in B.T[1:3]:
        fit.add(term, 0.0)
    found = fit.without_rows(np.array(rows), list(B.T[3:]))
    for size, (rss, misses) in zip((3, 5), found, strict=True):
        coef, expected, *_ = np.linalg.lstsq(np.delete(B[:, :size], rows, 0), np.delete(y, rows))
        assert rss == pytest.approx(expected[0])
        assert misses == pytest.approx(((y - B[:, :size] @ coef)[rows] ** 2).sum())
