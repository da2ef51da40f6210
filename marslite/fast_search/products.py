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

TINY = np.finfo(float).tiny


class Products:
    """The dot products of one parent's candidates on some columns."""

    def __init__(
        self, columns: list[int], terms: Hinges | Indicators, b: Array, start: Array
    ) -> None:
        """`start` holds the parent b times the unit intercept, and b times the centred y."""
        self.columns, self.terms = columns, terms
        g1, gr = terms.dot(start)
        self.crowded: Array | None = None  # the novelty below which a knot is crowded
        if isinstance(terms, Indicators):
            gg = gl = terms.dot(b[None] ** 2)[0]
        else:
            gg, gl, spread = terms.squares(b, g1, start[0].sum())
            self.crowded = CROWDED * spread
            self.crowded[:, -1] = -np.inf
        self.floor = TOLERANCE * gg
        self.floor[np.isnan(terms.knots)] = np.inf
        self.gg, self.gl, self.gr = gg - g1 * g1, gl - g1 * g1[:, -1:], gr.copy()
        self.ll, self.lr, self.line_floor = self.gg[:, -1:], self.gr[:, -1:], self.floor[:, -1:]

    def update(self, bq: Array, qy: Array) -> None:
        """Take new terms q out of g, l and r, given b q and q.y for each."""
        v = self.terms.dot(bq)
        self.gr -= qy.dot(v.reshape(len(qy), -1)).reshape(self.gr.shape)
        self.gl -= np.einsum("qjk,qj->jk", v, v[..., -1])
        v *= v
        self.gg -= np.add.reduce(v)

    def line_is_new(self, row: int) -> bool:
        """Say whether the model still lacks the line of the column in this row."""
        return bool(self.ll.item(row) > self.line_floor.item(row))

    def gains(self, crowding: bool) -> Array:
        """Apply the formula at the top of this file. Where there is no candidate, give -inf."""
        inverse = (self.ll > self.line_floor) / np.maximum(self.ll, TINY)  # 0 if l is not new
        slope = self.gl * inverse
        slope[:, -1] = 0  # so that the line is scored against the model alone
        novelty = self.gg - slope * self.gl
        unusable = novelty <= self.floor
        novelty[unusable] = np.inf
        gains: Array = self.gr - slope * self.lr
        gains *= gains
        gains /= novelty
        gains[:, :-1] += gains[:, -1:].copy()
        if crowding and self.crowded is not None:
            gains[novelty <= self.crowded] /= 2
        else:
            self.crowded = None  # it is never needed again
        gains[unusable] = -np.inf
        return gains
