"""Pull least-squares coefficients a little towards zero, by ridge regression (chapter 10).

A search picks the terms that look best, so their coefficients come out too large. Among products it
has so many to pick from that this is worth undoing.
"""

import numpy as np

from marslite._model.families import TINY, Fit
from marslite.basis import Array
from marslite.projection import Triangle

# For terms that were fixed in advance, the best ridge is about the noise variance over the mean
# squared slope. Ours were searched for, and real tables do well with 2 to 6 times that.
SEARCHED = 3


def shrink(triangle: Array, subset: tuple[int, ...], n_rows: int, ridge: float | None) -> Fit:
    """Minimise RSS + ridge * (the sum of the squared standardised slopes), for a subset of terms.

    By default the data chooses `ridge`, which falls to zero as the noise does.
    """
    plain = Triangle(triangle[:, [*subset, -1]])
    R, size = plain.R, len(subset)
    spread = np.linalg.norm(R[1:], axis=0)[:size] / abs(R[0, 0])  # R[0] holds the terms' means
    if ridge is None:
        noise, slopes = R[-1, -1] ** 2 / max(1, n_rows - size), spread * plain.coef
        ridge = float(SEARCHED * noise * (size - 1) / (slopes @ slopes + TINY))
    # The penalty is the squared error on made-up rows, each asking for one slope to be zero.
    coef = Triangle(np.vstack([R, np.eye(size, size + 1) * np.sqrt(ridge) * spread[:, None]])).coef
    residual = R[:, -1] - R[:, :-1] @ coef
    return Fit(coef, float(residual @ residual), ridge)
