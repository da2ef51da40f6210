"""Each check of chapter 16 rejects the mistakes that a reader is likely to make."""

import numpy as np
import pytest

from marslite.exercises import ch16


def eigenvectors(X, y):
    return np.linalg.eigh(X.T * (y - y.mean()) @ X)[1]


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
    "largest eigenvalue last": (ch16.check_direction, lambda X, y: eigenvectors(X, y)[:, 0]),
    "not its rows": (ch16.check_direction, lambda X, y: eigenvectors(X, y)[-1]),
    "subtract the mean": (ch16.check_direction, lambda X, y: np.linalg.eigh(X.T * y @ X)[1][:, -1]),
    "return the eigenvector": (ch16.check_direction, lambda X, y: np.zeros(3)),
}


@pytest.mark.parametrize("advice", MISTAKES)
def test_a_mistake_gets_its_advice(advice, capsys):
    check, answer = MISTAKES[advice]
    check(answer)
    assert advice in capsys.readouterr().out


@pytest.mark.parametrize("sign", [1, -1])
def test_a_direction_may_point_either_way(sign, capsys):
    ch16.check_direction(lambda X, y: sign * eigenvectors(X, y)[:, -1])
    assert capsys.readouterr().out == "Correct.\n"
