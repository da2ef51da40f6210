"""The dot products of one parent's candidates with any vector, without building a candidate.

Write b for the parent on its active rows, g for a hinge term and l for a line. The results have a
row for each column searched, and in it an entry for each knot and then one for the line.
"""

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array, Index
from marslite.fast_search.grid import Grid
from marslite.search import LINEAR


class Hinges:
    """The hinges b h(t - x) and the line b (median - x), for several columns x and every knot t.

    A column whose short side is the upper one is mirrored (x becomes -x), so that the lower hinge
    is always the one that we need. `rows` and `x` hold the bins between knots side by side, filled
    up with a spare row on which b is zero, so that summing all bins is adding a few whole arrays.
    """

    def __init__(self, grid: Grid, b: Array) -> None:
        rows, x, cuts, knots, width = grid
        p, m = x.shape
        median = (x[:, (m - 1) // 2] + x[:, m // 2])[:, None] / 2
        self.mirrored = mirrored = x[:, -1:] - median <= median - x[:, :1]
        sign, low = np.where(mirrored, -1, 1), np.where(mirrored, x[:, -1:], x[:, :1])
        cuts = np.where(mirrored, m - cuts[:, ::-1], cuts)
        self.knots = np.where(mirrored, knots[:, ::-1], knots)[:, 1:].copy()

        # From here on we measure from the low end. Then a hinge's sums hold no x that is larger
        # than the hinge's own height, and subtracting one from another loses few digits.
        self.knots[:, -1:] = median
        self.t = np.fmax(sign * (self.knots - low), 0)  # and 0 where there is no knot
        self.knots[:, -1] = LINEAR
        x -= low
        np.abs(x, out=x)

        depth = np.arange(width)[:, None, None]
        first = m * np.arange(p)[:, None] + np.where(mirrored, m - 1, 0) + sign * cuts[:, :-1]
        places = first + sign * depth
        self.x, self.rows = x.take(places, mode="clip"), rows.take(places, mode="clip")
        spare = depth >= cuts[:, 1:] - cuts[:, :-1]
        self.rows[spare], self.x[spare] = m, 0
        self.b = b

    def dot(self, bq: Array) -> Array:
        """Return g.q for every knot, and then l.q, for each row b q of `bq`."""
        in_bins = bq.take(self.rows, axis=1, mode="clip")
        below = running_sums(in_bins.sum(axis=1), np.einsum("qijk,ijk->qjk", in_bins, self.x))
        v: Array = self.t * below.real
        v -= below.imag  # t sum(b q) - sum(b x q)
        return v

    def squares(self) -> tuple[Array, Array, Array]:
        """Return gg and gl (both end with ll), and the sum of squares of each g's reflection."""
        t, x, bb = self.t, self.x, (self.b * self.b).take(self.rows, mode="clip")
        bbx = bb * x
        below = running_sums(bb.sum(axis=0), bbx.sum(axis=0))
        s0, s1, s2 = below.real, below.imag, np.einsum("ijk,ijk->jk", bbx, x).cumsum(axis=1)
        gb, gx = t * s0 - s1, t * s1 - s2
        gg, gl = t * gb - gx, t[:, -1:] * gb - gx
        reflection = t * (t * s0[:, -1:] - 2 * s1[:, -1:]) + s2[:, -1:] - gg
        # The line takes in the far side too, so its sum of squares comes straight from the rows.
        line = np.subtract(x, t[:, -1:], out=bbx)
        bb *= line
        gg[:, -1] = gl[:, -1] = np.einsum("ijk,ijk->j", bb, line)
        return gg, gl, reflection


class Indicators:
    """The lines b x, for columns x of zeros and ones. Only the rows with a one are visited."""

    def __init__(self, ones: list[NDArray[np.int32]], b: Array) -> None:
        """Take the active rows on which each column is one. There must be some."""
        self.rows, self.b = np.concatenate(ones), b
        self.starts: Index = np.cumsum([0, *map(len, ones[:-1])])
        self.knots = np.full((len(ones), 1), LINEAR)

    def dot(self, bq: Array) -> Array:
        """Return l.q, for each row b q of `bq`."""
        return np.add.reduceat(bq.take(self.rows, axis=1), self.starts, axis=1)[..., None]


def running_sums(first: Array, second: Array) -> NDArray[np.complex128]:
    """Accumulate two arrays in the time of one, as the real and imaginary parts of the result."""
    both = np.empty(first.shape, complex)
    both.real, both.imag = first, second
    return both.cumsum(axis=-1, out=both)
