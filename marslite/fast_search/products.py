"""The five dot products that score a knot, and their updates.

Write l for the line, g for the hinge term at a knot and r for the residual. Once l and g are made
orthogonal to the model, a pair of hinges gains

    lr^2 / ll + (gr - gl lr / ll)^2 / (gg - gl^2 / ll)

where gl is the dot product of g and l, and so on. Each array holds one column after another: its
knots, and then its line. So at a line, gg and gr are ll and lr.
"""

import numpy as np

from marslite.basis import Array, Term
from marslite.fast_search.sums import Family, Hinges, Indicators
from marslite.search import CROWDED, CROWDED_CREDIT, TOLERANCE

JOINED = 16_000  # blocks are joined up to this many knots: past that, arithmetic outweighs calls


class Block:
    """One parent's candidates on some columns."""

    def __init__(self, family: Family, columns: list[int], terms: Hinges | Indicators) -> None:
        self.family, self.columns, self.terms = family, columns, terms
        self.put_off: tuple[Array, Array, float] | None = None  # for `spread`, which few will need
        self.crowded: Array | None = None  # a knot with no more novelty than this is crowded


class Products:
    """The dot products of a block. Small blocks are joined, to share each call into NumPy."""

    def __init__(self, block: Block, start: Array, qy: Array, crowding: bool) -> None:
        """`start` holds the parent b times the centred y, and then b q for the first terms q."""
        self.blocks, self.parent, terms = [block], block.family.parent, block.terms
        self.lengths = np.array([terms.knots.shape[1]] * len(block.columns))
        self.lines = np.add.accumulate(self.lengths) - 1
        v = terms.dot(start)
        self.gg, self.gl = terms.squares(block.family.b)
        self.gr, self.floor = v[0].copy(), TOLERANCE * self.gg
        self.floor[np.isnan(terms.knots.ravel()) | (self.floor <= 0)] = np.inf
        if crowding and isinstance(terms, Hinges):
            block.put_off = self.gg.copy(), v[1].copy(), start[1].sum()
        self.take_out(v[1:], qy)

    def join(self, other: "Products") -> bool:
        """Take over the blocks of `other`, if both are small and both pay a product's fee."""
        if not self.parent.degree or len(self.gg) + len(other.gg) > JOINED:
            return False
        self.blocks += other.blocks
        other.lines += len(self.gg)
        for name in "lengths", "lines", "gg", "gl", "gr", "floor":
            setattr(self, name, np.concatenate([getattr(self, name), getattr(other, name)]))
        return True

    def take_out(self, v: Array, qy: Array) -> None:
        """Take new terms q out of g, l and r, given g.q and q.y for each."""
        ones, lq = np.array([1.0] * len(qy)), v.take(self.lines, 1).repeat(self.lengths, 1)
        self.gr -= qy.dot(v)
        self.gl -= ones.dot(np.multiply(lq, v, lq))
        self.gg -= ones.dot(np.square(v, v))


class Gains:
    """The formula at the top of this file, for one step.

    Few candidates are ever asked for. So we do not sort them, and we deal with those of little
    novelty only when one of them comes first.
    """

    def __init__(self, of: Products) -> None:
        self.of = of
        self.checked: set[Block] = set()
        self.ll, lr = ll, lr = of.gg[of.lines], of.gr[of.lines]
        ll[ll <= of.floor[of.lines]] = np.inf  # a line that is not new drops out of the formula
        slope = of.gl / ll.repeat(of.lengths)
        self.gains = gains = of.gr - slope * lr.repeat(of.lengths)
        gains *= gains
        gains /= np.maximum(of.gg - slope * of.gl, of.floor, out=slope)
        gains += (lr * lr / ll).repeat(of.lengths)

    def top(self) -> float:
        """Find the top candidate, and return a gain that none exceeds."""
        self.place = int(self.gains.argmax())
        return float(self.gains.item(self.place))

    def pop(self) -> tuple[Term, int, float, bool] | None:
        """Remove the candidate that `top` found, and return it as a `Candidate` without the score.

        If its gain is in doubt, correct all the gains in its block and return None.
        """
        of, k, start, lane = self.of, self.place, 0, 0
        for block in of.blocks:
            if k < start + (knots := block.terms.knots).size:
                break
            start, lane = start + knots.size, lane + len(knots)
        part, row = slice(start, start + knots.size), (k - start) // knots.shape[1]
        if block.put_off and isinstance(block.terms, Hinges):
            block.crowded = np.maximum(CROWDED * block.terms.spread(*block.put_off), of.floor[part])
        block.put_off, crowded = None, of.floor[part] if block.crowded is None else block.crowded
        gl, ll = of.gl.item(k), self.ll.item(lane + row)
        if block in self.checked or of.gg.item(k) - gl / ll * gl > crowded.item(k - start):
            self.gains[k] = -np.inf
            return block.family.parent, block.columns[row], knots.item(k - start), ll < np.inf
        gains, gg, length = self.gains[part], of.gg[part], knots.shape[1]
        novelty = gg - of.gl[part] / self.ll[lane : lane + len(knots)].repeat(length) * of.gl[part]
        halved, lines = novelty <= crowded, slice(length - 1, None, length)
        halved[lines], novelty[lines] = False, gg[lines]  # a line is scored against the model alone
        gains[halved] *= CROWDED_CREDIT
        gains[novelty <= of.floor[part]] = -np.inf
        self.checked.add(block)
        return None
