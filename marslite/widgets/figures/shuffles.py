"""Errors over many shuffles of the rows into training and held-out ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array

Split = Sequence[NDArray[np.int_]]  # the training rows, and then the held-out rows


def fit_on(rows: NDArray[np.int_], B: Array, y: Array) -> Array:
    """Return coefficients fitted to some rows by plain `lstsq`, as the chapters fit them."""
    return np.asarray(np.linalg.lstsq(B[rows], y[rows])[0], dtype=float)


def split_errors(B: Array, y: Array, splits: Sequence[Split]) -> Array:
    """Return a row for each split, with its training error and its held-out error."""
    squares = [(y - B @ fit_on(split[0], B, y)) ** 2 for split in splits]
    both = zip(squares, splits, strict=True)
    return np.array([[squared[part].mean() for part in split] for squared, split in both])


def typical_errors(B: Array, y: Array, splits: Sequence[Split]) -> list[float]:
    """Return the median training error and the median held-out error."""
    return [float(error) for error in np.median(split_errors(B, y, splits), axis=0)]
