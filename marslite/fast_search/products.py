"""The five dot products that score a knot, and their updates.

Write l for the line, g for the hinge term at a knot and r for the residual. Once l and g are made
orthogonal to the model, a pair of hinges gains

    lr^2 / ll + (gr - gl lr / ll)^2 / (gg - gl^2 / ll)

where gl is the dot product of g and l, and so on. The line comes last in each row of an array, so
the last entries of gg and gr are ll and lr.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from marslite.basis import Array
from marslite.fast_search.sums import Hinges, Indicators
from marslite.search import CROWDED, TOLERANCE


class Products:
    """The dot products of one parent's candidates on some columns."""

    def __init__(
        self, columns: list[int], terms: Hinges | Indicators, b: Array, start: Array, qy: Array
    ) -> None:
        """`start` holds the parent b times the centred y, and then b q for the first terms q."""
        self.columns, self.terms = columns, terms
        v = terms.dot(start)
        self.gg, self.gl = terms.squares(b)
        self.gr, self.floor = v[0].copy(), TOLERANCE * self.gg
        self.floor[np.isnan(terms.knots) | (self.floor <= 0)] = np.inf
        self.crowded = self.floor  # a knot with no more novelty than this is crowded, or unusable
        self.spread: Callable[[], Array] | None = None  # put off, as most blocks never come first
        if isinstance(terms, Hinges):
            self.spread = partial(terms.spread, self.gg.copy(), v[1].copy(), start[1].sum())
        self.ll, self.lr, self.line_floor = self.gg[:, -1:], self.gr[:, -1:], self.floor[:, -1:]
        self.take_out(v[1:], qy)

    def take_out(self, v: Array, qy: Array) -> None:
        """Take new terms q out of g, l and r, given g.q and q.y for each."""
        by_column = v.swapaxes(0, 1)
        self.gr -= qy.dot(v.reshape(len(qy), -1)).reshape(self.gr.shape)
        self.gl -= (by_column[:, None, :, -1] @ by_column)[:, 0]
        v *= v
        self.gg -= np.add.reduce(v)


class Gains:
    """The formula at the top of this file, for one step. No candidate left gains more than `top`.

    Few candidates are ever asked for. So we do not sort them, and we deal with those of little
    novelty only when one of them comes first.
    """

    def __init__(self, block: Products, crowding: bool) -> None:
        if not crowding:
            block.crowded, block.spread = block.floor, None  # for good, which frees their memory
        ll = block.ll.copy()
        ll[ll <= block.line_floor] = np.inf  # a line that is not new then drops out of the formula
        self.block, self.ll, self.checked = block, ll, False
        slope = block.gl / ll
        self.gains = gains = block.gr - slope * block.lr
        gains *= gains
        gains /= np.maximum(block.gg - slope * block.gl, block.floor, out=slope)
        gains += block.lr * block.lr / ll
        self.place = int(gains.argmax())
        self.top = gains.item(self.place)

    def pop(self) -> tuple[int, float, bool] | None:
        """Remove the top candidate, and return its column, its knot and whether its line is new.

        If its gain is in doubt, correct all the gains and return None.
        """
        block, gains, k, found = self.block, self.gains, self.place, None
        if block.spread:
            block.crowded, block.spread = np.maximum(CROWDED * block.spread(), block.floor), None
        gl, ll = block.gl.item(k), self.ll.item(row := k // gains.shape[1])
        if self.checked or block.gg.item(k) - gl / ll * gl > block.crowded.item(k):
            found = block.columns[row], block.terms.knots.item(k), ll < np.inf
            gains.flat[k] = -np.inf
        else:
            novelty, self.checked = block.gg - block.gl / self.ll * block.gl, True
            gains[:, :-1][(novelty <= block.crowded)[:, :-1]] /= 2
            novelty[:, -1:] = block.ll  # the line is scored against the model alone
            gains[novelty <= block.floor] = -np.inf
        self.place = int(gains.argmax())
        self.top = gains.item(self.place)
        return found
