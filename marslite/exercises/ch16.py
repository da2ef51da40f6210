"""Checks for the exercises of chapter 16, on the relatives of MARS."""

from collections.abc import Callable
from typing import Any

import numpy as np

from marslite.basis import Factor
from marslite.exercises import check, close, require
from marslite.exercises.judging import diagnose


@check
def check_lasso_of_one(lasso_of_one: Callable[..., Any]) -> None:
    """Check exercise 16.1."""
    b = np.array([-2.0, -1, 0, 3])  # b @ b is 14
    for slope, price, want in [(2, 7, 1.5), (-2, 7, -1.5), (2, 35, 0), (-2, 35, 0)]:
        mistakes = {
            "that is least squares, which ignores the price": slope,
            "that is ridge, which squares the coefficient": slope * 14 / (14 + price),
            "the price can pull a coefficient to zero, but not past it": (
                slope - np.sign(slope) * price / 14
            ),
            "the price pulls towards zero from either side": slope - price / 14,
        }
        advice = "move b @ y towards zero by the price, then divide by b @ b"
        diagnose(lasso_of_one(b, slope * b, price), want, mistakes, advice)


@check
def check_as_unit(as_unit: Callable[..., Any]) -> None:
    """Check exercise 16.2."""
    upper, lower = Factor(2, "x2", "upper", 5.0), Factor(0, "x0", "lower", -1.5)
    mistakes = {"h(x - t) subtracts its knot": [5.0, 0, 0, 1, 0]}
    advice = "return the constant, and then one weight for each column"
    diagnose(as_unit(upper, 4), [-5, 0, 0, 1, 0], mistakes, advice)
    mistakes = {"a lower hinge is h(t - x), so both signs change": [1.5, 1, 0]}
    diagnose(as_unit(lower, 2), [-1.5, -1, 0], mistakes, "the lower hinge is wrong")


@check
def check_direction(direction: Callable[..., Any]) -> None:
    """Check exercise 16.3."""
    X = np.random.default_rng(0).normal(size=(200, 3))
    y = np.abs(X @ [0.6, 0, -0.8]) + 5
    vectors = np.linalg.eigh(X.T * (y - y.mean()) @ X)[1]
    got = np.asarray(direction(X, y), dtype=float)
    require(got.shape == (3,), "return one weight for each column")
    slips = {
        "eigh puts the largest eigenvalue last": vectors[:, 0],
        "the eigenvectors are the columns of eigh's matrix, not its rows": vectors[-1],
        "subtract the mean of y first": np.linalg.eigh(X.T * y @ X)[1][:, -1],
    }
    for advice, wrong in slips.items():
        require(not np.allclose(np.abs(got), np.abs(wrong)), advice)
    want = vectors[:, -1] * (1 if got @ vectors[:, -1] > 0 else -1)  # either sign will do
    close(got, want, "return the eigenvector of M that has the largest eigenvalue")
