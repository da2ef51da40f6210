"""The dot products of one parent's candidates with any vector, without building a candidate.

Write b for the parent on its active rows, g for a hinge term and l for a line. The results have a
row for each column searched, and in it an entry for each knot and then one for the line.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array, Index
from marslite.fast_search.grid import BLOCK, Grid
from marslite.search import LINEAR


class Hinges:
    """The hinges b h(t - x) and the line b (median - x), for several columns x and every knot t.

    A column whose short side is the upper one is mirrored (x becomes -x), so that the lower hinge
    is always the one that we need. `rows` holds the bins between knots side by side, filled up
    with a spare row on which b is zero, so that summing all bins is adding a few whole arrays.
    """

    def __init__(self, grid: Grid, fetch: Callable[[], Array]) -> None:
        """`fetch` returns the values of the grid's first column on the active rows."""
        rows, x, cuts, knots, width = grid
        p, m = x.shape
        median = (x[:, (m - 1) // 2] + x[:, m // 2])[:, None] / 2
        self.mirrored = mirrored = x[:, -1:] - median <= median - x[:, :1]
        sign, self.low = np.where(mirrored, -1, 1), np.where(mirrored, x[:, -1:], x[:, :1])
        cuts = np.where(mirrored, m - cuts[:, ::-1], cuts)
        self.knots = np.where(mirrored, knots[:, -2::-1], knots[:, 1:])

        self.knots[:, -1], self.median = LINEAR, median

        depth = np.arange(width)[:, None, None]
        first = m * np.arange(p)[:, None] + (m - 1) * mirrored + sign * cuts[:, :-1]
        places = first + sign * depth
        self.rows, sizes = rows.take(places, mode="wrap"), cuts[:, 1:] - cuts[:, :-1]
        lanes, bins = np.nonzero(sizes < width)
        short = self.rows[:, lanes, bins]
        self.rows[:, lanes, bins] = np.where(depth[:, 0] < sizes[lanes, bins], short, m)
        # A longer column has a block to itself, and is measured anew each time to save memory.
        self.fetch, self.kept = fetch, self._from_low(x, places) if m <= BLOCK else None

    def _from_low(self, x: Array, places: Index) -> tuple[Array, Array]:
        """Measure x in the bins, and the knots t, from the low end.

        Then a hinge's sums hold no x that is larger than the hinge's own height, and subtracting
        one from another loses few digits.
        """
        t = np.fmax(abs(self.knots - self.low), 0)  # and 0 where there is no knot
        t[:, -1:] = abs(self.median - self.low)
        x -= self.low
        return np.abs(x, out=x).take(places, mode="wrap"), t

    def _bins(self) -> tuple[Index, Array, Array]:
        rows = self.rows.astype(np.intp)
        return rows, *(self.kept or self._from_low(self.fetch()[None], rows))

    def dot(self, bq: Array) -> Array:
        """Return g.q for every knot, and then l.q, for each row b q of `bq`."""
        rows, x, t = self._bins()
        # A complex number only carries the two running sums together, in the time of one.
        below = np.empty((len(bq), *t.shape), complex)
        at_once = max(1, BLOCK // rows.size)
        for k in range(0, len(bq), at_once):
            in_bins = bq[k : k + at_once].take(rows, axis=1, mode="wrap")
            below.real[k : k + at_once] = np.add.reduce(in_bins, axis=1)
            below.imag[k : k + at_once] = np.einsum("qijk,ijk->qjk", in_bins, x)
        below.cumsum(axis=2, out=below)
        v: Array = t * below.real
        v -= below.imag  # t sum(b q) - sum(b x q)
        return v

    def squares(self, b: Array, g1: Array, b1: float) -> tuple[Array, Array, Array]:
        """Return gg and gl (both end with ll), and each upper hinge's spread about its mean.

        g1 and b1 are the dot products of g and b with the intercept, scaled to length 1.
        """
        rows, x, t = self._bins()
        bb = (b * b).take(rows, mode="wrap")
        bbx = bb * x
        in_bins = bb.sum(axis=0), bbx.sum(axis=0), np.einsum("ijk,ijk->jk", bbx, x)
        s0, s1, s2 = (sums.cumsum(axis=1) for sums in in_bins)  # over the rows below t
        gb, gx = t * s0 - s1, t * s1 - s2
        gg, gl = t * gb - gx, t[:, -1:] * gb - gx
        # The upper hinge is g in a mirrored column, and otherwise its reflection: g - b (t - x).
        reflection = t * (t * s0[:, -1:] - 2 * s1[:, -1:]) + s2[:, -1:] - gg
        reflection -= (g1[:, -1:] + (t - t[:, -1:]) * b1 - g1) ** 2
        spread = np.where(self.mirrored, gg - g1 * g1, reflection)
        # The line takes in the far side too, so its sum of squares comes straight from the rows.
        line = np.subtract(x, t[:, -1:], out=bbx)
        bb *= line
        gg[:, -1] = gl[:, -1] = np.einsum("ijk,ijk->j", bb, line)
        return gg, gl, spread


class Indicators:
    """The lines b x, for columns x of zeros and ones. Only the rows with a one are visited."""

    def __init__(self, ones: list[NDArray[np.int32]]) -> None:
        """Take the active rows on which each column is one. There must be some."""
        self.rows = np.concatenate(ones)
        self.starts: Index = np.cumsum([0, *map(len, ones[:-1])])
        self.knots = np.full((len(ones), 1), LINEAR)

    def dot(self, bq: Array) -> Array:
        """Return l.q, for each row b q of `bq`."""
        sums = [np.add.reduceat(row.take(self.rows, mode="wrap"), self.starts) for row in bq]
        return np.array(sums)[..., None]
