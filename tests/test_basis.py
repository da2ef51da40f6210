import numpy as np
import pytest

import marslite
from marslite.basis import Factor, Term, basis_matrix


@pytest.mark.parametrize(
    ("kind", "knot", "text"),
    [
        ("upper", 58, "h(x-58)"),
        ("upper", -10, "h(x+10)"),
        ("lower", 96, "h(96-x)"),
        ("lower", -0.5, "h(-0.5-x)"),
        ("lower", -0.0, "h(0-x)"),
        ("linear", 5320, "(x-5320)"),
        ("linear", 0, "x"),
        ("upper", 1 / 7, "h(x-0.142857)"),
        ("upper", 51.5000123, "h(x-51.5000123)"),
        ("upper", 1_700_000_123.25, "h(x-1700000123.25)"),
        ("upper", 1.5e40, "h(x-1.5e+40)"),
    ],
)
def test_how_a_factor_prints(kind, knot, text):
    assert str(Factor(0, "x", kind, knot, slack=1e-5)) == text


def test_a_term_multiplies_its_factors():
    term = Term() * Factor(0, "doy", "lower", 96) * Factor(1, "dpg", "upper", -10)
    assert str(term) == "h(96-doy)*h(dpg+10)"
    assert basis_matrix([Term(), term], [[90, -7], [97, 0], [90, -11]]).tolist() == [
        [1, 18],
        [1, 0],
        [1, 0],
    ]


def test_a_linear_factor_is_not_clipped():
    assert Factor(0, "x", "linear", 5)(np.array([[2.0]])) == -3


@pytest.mark.parametrize(("offset", "unit"), [(2024, 1 / 365), (1.7e9, 1e-3), (0, 1e-9), (-5, 1e7)])
def test_printed_knots_are_distinct_and_close_whatever_the_offset_and_range(offset, unit):
    day = np.random.default_rng(0).uniform(0, 10, 500)
    terms = marslite.fit(offset + day * unit, np.sin(day)).forward.terms
    factors = [term.factors[0] for term in terms[1:]]
    assert len({str(factor) for factor in factors}) == len(factors) > 4
    assert max(abs(factor.printed_knot - factor.knot) for factor in factors) < 1e-4 * unit
