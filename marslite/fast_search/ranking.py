"""Keep each parent's dot products from step to step, and rank the candidates by them."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import numpy as np

from marslite.basis import Array, Term
from marslite.fast_search.grid import BLOCK, SortedColumns
from marslite.fast_search.products import Gains, Products
from marslite.fast_search.sums import Hinges, Indicators
from marslite.projection import Projection
from marslite.search import Candidate, Parents, less_fee
from marslite.settings import Settings

TERMS_AT_ONCE = 4  # a new parent meets the model's terms at least this many at a time


class FastSearch:
    """Sort each column once, and bring each parent up to date as terms enter the model."""

    def __init__(self, X: Array, settings: Settings, linear: Collection[int]) -> None:
        self.X, self.settings = X, settings
        maybe = [j for j, top in enumerate(X[:8].T.tolist()) if {0, 1}.issuperset(top)]
        ones = {j: np.flatnonzero(X[:, j] != 0) for j in maybe}
        self.ones = {j: rows for j, rows in ones.items() if (X[rows, j] == 1).all()}
        others = [j for j in range(X.shape[1]) if j not in self.ones]
        self.sorted = SortedColumns(X, others, settings, linear)
        self.families: dict[Term, Family] = {}

    def ranked(self, parents: Parents, fit: Projection, crowding: bool) -> Iterator[Candidate]:
        """Yield the candidates that would add something to `fit`, highest score first."""
        blocks: list[tuple[Term, Gains]] = []
        for parent, columns in parents.items():
            if columns:
                family = self.families.get(parent) or self._new_family(parent, columns, fit)
                family.update(fit)
                blocks += [(parent, Gains(block, crowding)) for block in family.blocks]

        scores = [less_fee(gains.top, parent, fit, self.settings) for parent, gains in blocks]
        while (score := max(scores, default=-np.inf)) > -np.inf:
            parent, gains = blocks[k := scores.index(score)]
            if found := gains.pop():
                yield Candidate(score, parent, *found)
            scores[k] = less_fee(gains.top, parent, fit, self.settings)

    def _new_family(self, parent: Term, columns: list[int], fit: Projection) -> "Family":
        family = self.families[parent] = Family(fit.root * parent(self.X), len(columns))
        b, m = family.b, len(family.b) - 1
        # Numbering the active rows among themselves keeps the sums' reads close together.
        number = np.full(fit.n_rows, -1, self.sorted.order.dtype)
        number[family.active[:m]] = np.arange(m)
        family.seen = k = min(fit.size, family.at_once)
        start, qy = family.times(np.concatenate([fit.centred[None], fit.Q[:k]])), fit.qy[:k]

        for some in self.sorted.blocks([j for j in columns if j not in self.ones], m):
            fetch: Any = partial(self.X[:, some[0]].take, family.active)
            hinges = Hinges(self.sorted.grid(some, number, m), fetch)
            family.blocks.append(Products(some, hinges, b, start, qy))

        numbered = ((j, number[self.ones[j]]) for j in columns if j in self.ones)
        if ones := {j: active for j, rows in numbered if len(active := rows[rows >= 0])}:
            family.blocks.append(Products([*ones], Indicators([*ones.values()]), b, start, qy))
        return family


class Family:
    """The candidates of one parent b, in blocks of columns."""

    def __init__(self, b: Array, n_columns: int) -> None:
        self.active = np.concatenate([(b > 0).nonzero()[0], [0]])  # with a spare row, for `Hinges`
        self.b = b[self.active]
        self.b[-1] = 0
        if len(self.b) > BLOCK:
            self.active = self.active.astype(np.int32)  # slower to index with, but smaller
        self.blocks: list[Products] = []
        self.at_once = max(TERMS_AT_ONCE, TERMS_AT_ONCE * BLOCK // (len(self.b) * n_columns))
        self.seen = 0  # how many of the model's terms have been taken out

    def times(self, vectors: Array) -> Array:
        """Multiply each vector by b, on the active rows."""
        result = vectors.take(self.active, axis=1, mode="wrap")
        result *= self.b
        return result

    def update(self, fit: Projection) -> None:
        """Take out the terms that entered the model since the last call."""
        for first in range(self.seen, fit.size, self.at_once):
            new = slice(first, min(first + self.at_once, fit.size))
            bq = self.times(fit.Q[new])
            for block in self.blocks:
                block.take_out(block.terms.dot(bq), fit.qy[new])
        self.seen = fit.size
