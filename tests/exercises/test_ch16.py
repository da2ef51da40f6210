"""Each check of chapter 16 rejects the mistakes that a reader is likely to make."""

import numpy as np
import pytest

from marslite.exercises import ch16


def always_upper(factor, n_columns):
    return [-factor.knot, *np.eye(n_columns)[factor.column]]


def overshoots(b, y, price):
    return (b @ y - np.sign(b @ y) * price) / (b @ b)


MISTAKES = {
    "that is least squares": (ch16.check_lasso_of_one, lambda b, y, price: b @ y / (b @ b)),
    "that is ridge": (ch16.check_lasso_of_one, lambda b, y, price: b @ y / (b @ b + price)),
    "from either side": (ch16.check_lasso_of_one, lambda b, y, price: (b @ y - price) / (b @ b)),
    "not past it": (ch16.check_lasso_of_one, overshoots),
    "both signs change": (ch16.check_as_unit, always_upper),
    "subtracts its knot": (ch16.check_as_unit, lambda f, p: np.abs(always_upper(f, p))),
    "not its position": (ch16.check_best_angle, lambda X, y, angles: 1),
    "the cosine goes with": (ch16.check_best_angle, lambda X, y, angles: 60),
    "into radians": (ch16.check_best_angle, lambda X, y, angles: 150),
    "the sharp hinge": (ch16.check_rounded_exactly, lambda x, t, r: np.maximum(x - t, 0)),
    "beyond the reach": (ch16.check_rounded_exactly, lambda x, t, r: (x - t + r) ** 2 / (4 * r)),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistake_gets_its_advice(advice, capsys):
    check, answer = MISTAKES[advice]
    check(answer)
    assert advice in capsys.readouterr().out
