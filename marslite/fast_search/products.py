"""The five dot products that score a knot, and their updates.

Write l for the line, g for the hinge term at a knot and r for the residual. Once l and g are made
orthogonal to the model, a pair of hinges gains

    lr^2 / ll + (gr - gl lr / ll)^2 / (gg - gl^2 / ll)

where gl is the dot product of g and l, and so on. The line comes last in each row of an array, so
the last entries of gg and gr are ll and lr.
"""

import numpy as np

from marslite.basis import Array
from marslite.fast_search.sums import Hinges, Indicators
from marslite.search import CROWDED, TOLERANCE

BLOCK = 60_000  # sums are made from about this many numbers at a time, so that they stay in cache


class Products:
    """The dot products of one parent's candidates on some columns."""

    def __init__(self, columns: list[int], terms: Hinges | Indicators, start: Array) -> None:
        """`start` holds the parent times the unit intercept, and times the centred y."""
        self.columns, self.terms = columns, terms
        g1, self.gr = terms.dot(start)
        if isinstance(terms, Indicators):
            self.gg = terms.dot(terms.b[None] ** 2)[0]
            self.gl, self.crowded = self.gg.copy(), np.zeros(self.gg.shape)
        else:
            self.gg, self.gl, reflection = terms.squares()
            # Crowding compares novelty with the spread of the upper hinge about its mean. That
            # hinge is g in a mirrored column, and otherwise its reflection: g less b (t - x).
            reflection -= (g1[:, -1:] + (terms.t - terms.t[:, -1:]) * start[0].sum() - g1) ** 2
            self.crowded = CROWDED * np.where(terms.mirrored, self.gg - g1 * g1, reflection)
        self.floor = np.where(np.isnan(terms.knots), np.inf, TOLERANCE * self.gg)
        self.gr = self.gr.copy()
        self.gg -= g1 * g1
        self.gl -= g1 * g1[:, -1:]

    def update(self, bq: Array, qy: Array) -> None:
        """Take new terms q out of g, l and r, given b q and q.y for each."""
        at_once = max(1, BLOCK // self.terms.rows.size)
        for k in range(0, len(qy), at_once):
            v = self.terms.dot(bq[k : k + at_once])
            self.gg -= np.einsum("qjk,qjk->jk", v, v)
            self.gl -= np.einsum("qjk,qj->jk", v, v[..., -1])
            self.gr -= np.einsum("qjk,q->jk", v, qy[k : k + at_once])

    def line_is_new(self, row: int) -> bool:
        """Say whether the model still lacks the line of the column in this row."""
        return bool(self.gg[row, -1] > self.floor[row, -1])

    def gains(self, crowding: bool) -> Array:
        """Apply the formula at the top of this file. Where there is no candidate, give -inf."""
        new = self.gg[:, -1:] > self.floor[:, -1:]
        ll = np.where(new, self.gg[:, -1:], np.inf)  # a line that is not new drops out
        lr = self.gr[:, -1:]
        slope, line_gain = self.gl / ll, lr * lr / ll
        novelty = self.gg - slope * self.gl
        unusable = novelty <= self.floor
        novelty[unusable] = np.inf
        scores = (self.gr - slope * lr) ** 2 / novelty + line_gain
        if crowding:
            scores[novelty <= self.crowded] /= 2
        scores[unusable] = -np.inf
        scores[:, -1:] = np.where(new, line_gain, -np.inf)
        return scores
