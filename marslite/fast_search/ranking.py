"""Keep each parent's dot products from step to step, and rank the candidates by them."""

from collections.abc import Collection, Iterator

import numpy as np

from marslite.basis import Array
from marslite.fast_search.grid import BLOCK, SortedColumns
from marslite.fast_search.products import Block, Gains, Products
from marslite.fast_search.sums import Family, Hinges, Indicators
from marslite.projection import Projection
from marslite.search import Candidate, Parents, less_fee
from marslite.settings import Settings

TERMS_AT_ONCE = 4  # a new parent meets the model's terms at least this many at a time


class FastSearch:
    """Sort each column once, and bring each parent up to date as terms enter the model."""

    def __init__(self, X: Array, settings: Settings, linear: Collection[int]) -> None:
        X = np.asfortranarray(X)  # each column in one piece
        self.X, self.settings = X, settings
        maybe = [j for j, top in enumerate(X[:8].T.tolist()) if {0, 1}.issuperset(top)]
        ones = {j: np.flatnonzero(X[:, j] != 0) for j in maybe}
        self.ones = {j: rows for j, rows in ones.items() if (X[rows, j] == 1).all()}
        others = [j for j in range(X.shape[1]) if j not in self.ones]
        self.sorted = SortedColumns(X, others, settings, linear)
        self.products: list[Products] = []
        self.n_parents = self.n_terms = 0  # how many we have met

    def ranked(self, parents: Parents, fit: Projection, crowding: bool) -> Iterator[Candidate]:
        """Yield the candidates that would add something to `fit`, highest score first."""
        for each in () if crowding else self.products:
            for block in each.blocks:
                block.put_off = block.crowded = None  # for good, which frees their memory
        _update(self.products, fit, self.n_terms, TERMS_AT_ONCE)
        for parent, columns in list(parents.items())[self.n_parents :]:
            if columns:
                self._add(Family(parent, fit.root * parent(self.X)), columns, fit, crowding)
        self.n_parents, self.n_terms = len(parents), fit.size

        ranks = list(map(Gains, self.products))
        scores = [less_fee(gains.top(), gains.of.parent, fit, self.settings) for gains in ranks]
        while scores and (score := max(scores)) > -np.inf:
            gains = ranks[k := scores.index(score)]
            if found := gains.pop():
                yield Candidate(score, *found)
            scores[k] = less_fee(gains.top(), gains.of.parent, fit, self.settings)

    def _add(self, family: Family, columns: list[int], fit: Projection, crowding: bool) -> None:
        at_once = max(TERMS_AT_ONCE, TERMS_AT_ONCE * BLOCK // (len(family.b) * len(columns)))
        k = min(fit.size, at_once)
        start, qy = family.times(np.concatenate([fit.centred[None], fit.Q[:k]])), fit.qy[:k]
        new = [Products(block, start, qy, crowding) for block in self._blocks(family, columns)]
        del start  # to save memory
        _update(new, fit, k, at_once)
        for each in new:
            if not (self.products and self.products[-1].join(each)):
                self.products.append(each)

    def _blocks(self, family: Family, columns: list[int]) -> Iterator[Block]:
        # Numbering the active rows among themselves keeps the sums' reads close together.
        number, m = np.full(len(self.X), -1, self.sorted.order.dtype), len(family.b) - 1
        number[family.active[:m]] = np.arange(m)
        for some in self.sorted.blocks([j for j in columns if j not in self.ones], m):
            hinges = Hinges(self.sorted.grid(some, number, m), self.X[:, some[0]], family.active)
            yield Block(family, some, hinges)

        numbered = ((j, number[self.ones[j]]) for j in columns if j in self.ones)
        if ones := {j: active for j, rows in numbered if len(active := rows[rows >= 0])}:
            yield Block(family, [*ones], Indicators([*ones.values()]))


def _update(products: list[Products], fit: Projection, seen: int, at_once: int) -> None:
    """Take out the model's terms after the first `seen`."""
    for first in range(seen, fit.size, at_once):
        new, family = slice(first, min(first + at_once, fit.size)), None
        for each in products:
            v = []
            for block in each.blocks:
                if block.family is not family:
                    family, bq = block.family, block.family.times(fit.Q[new])
                v.append(block.terms.dot(bq))
            each.take_out(np.concatenate(v, axis=1) if len(v) > 1 else v[0], fit.qy[new])
