"""Splines with knots fixed in advance, and their tensor products: what MARS improves on."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array

MAX_ENTRIES = 250_000_000  # 2 GB of floats: tensor products pass any limit very quickly


def truncated_power_basis(x: ArrayLike, knots: ArrayLike, degree: int = 3) -> Array:
    """Return the columns 1, x, ..., x^degree, and then h(x - t)^degree for each knot t.

    At degree 0 a knot's column is a step: 1 where x > t, and 0 elsewhere.

    Parameters
    ----------
    x : array_like of shape (n,)
        The values of one input.
    knots : array_like of shape (K,)
        Where the pieces join. With none, the result is the basis matrix of a polynomial.
    degree : int
        The spline degree: 1 for straight pieces, 3 for cubic ones.

    Returns
    -------
    ndarray of shape (n, degree + 1 + K)

    Examples
    --------
    >>> from marslite.splines import truncated_power_basis
    >>> truncated_power_basis([0, 1, 3], knots=[1], degree=2)
    array([[1., 0., 0., 0.],
           [1., 1., 1., 0.],
           [1., 3., 9., 4.]])
    """
    values = np.asarray(x, dtype=float)
    if values.ndim != 1:
        raise ValueError(f"x must be one column, as a 1-D array, but its shape is {values.shape}.")
    if degree < 0 or degree != int(degree):
        raise ValueError(f"degree must be a whole number of at least 0, not {degree}.")
    places = np.asarray(knots, dtype=float)
    if places.ndim > 1:
        raise ValueError(f"knots must be a flat list of numbers, but its shape is {places.shape}.")
    for name, numbers in [("x", values), ("knots", places)]:
        if not np.isfinite(numbers).all():
            raise ValueError(f"{name} holds a missing or infinite value. Remove or replace it.")
    past = values[:, None] - places
    bends = np.where(past > 0, past**degree, 0.0)
    return np.hstack([values[:, None] ** np.arange(degree + 1), bends])


def tensor_basis(bases: Sequence[ArrayLike]) -> Array:
    """Return every product of one column from each basis matrix. The last one varies fastest.

    A result of more than 250 million entries (2 GB) is refused.

    Parameters
    ----------
    bases : sequence of array_like
        A basis matrix for each input, all with the same n rows.

    Returns
    -------
    ndarray of shape (n, M)
        M is the product of the matrices' numbers of columns.

    Examples
    --------
    >>> import numpy as np
    >>> from marslite.splines import tensor_basis, truncated_power_basis
    >>> x = np.linspace(0, 1, 50)
    >>> cubic = truncated_power_basis(x, knots=[1 / 3, 2 / 3])
    >>> tensor_basis([cubic, cubic, cubic]).shape
    (50, 216)
    """
    matrices = [np.asarray(basis, dtype=float) for basis in bases]
    if not matrices or any(B.ndim != 2 or len(B) != len(matrices[0]) for B in matrices):
        raise ValueError("bases must be a list of 2-D basis matrices with the same number of rows.")
    n_rows, n_columns = len(matrices[0]), math.prod(B.shape[1] for B in matrices)
    if n_rows * n_columns > MAX_ENTRIES:
        raise ValueError(
            f"This tensor basis has {n_rows:,} rows and {n_columns:,} columns, more than the limit "
            f"of {MAX_ENTRIES:,} entries. Use fewer inputs, fewer knots or a lower spline degree."
        )
    product = np.ones((n_rows, 1))
    for B in matrices:
        width = product.shape[1] * B.shape[1]
        product = (product[:, :, None] * B[:, None, :]).reshape(n_rows, width)
    return product
