"""Keep each parent's dot products from step to step, and rank the candidates by them."""

import heapq
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

import numpy as np

from marslite.basis import Array, Term
from marslite.fast_search.grid import BLOCK, SortedColumns
from marslite.fast_search.products import Products
from marslite.fast_search.sums import Hinges, Indicators
from marslite.projection import Projection
from marslite.search import Candidate, Parents, less_fee
from marslite.settings import Settings

TERMS_AT_ONCE = 4  # a new parent meets the model's terms at least this many at a time


class FastSearch:
    """Sort each column once, and bring each parent up to date as terms enter the model."""

    def __init__(self, X: Array, settings: Settings, linear: Collection[int]) -> None:
        self.X, self.settings = X, settings
        maybe = np.flatnonzero(((X[:8] == 0) | (X[:8] == 1)).all(axis=0)).tolist()
        ones = {j: np.flatnonzero(X[:, j] != 0) for j in maybe}
        self.ones = {j: rows for j, rows in ones.items() if (X[rows, j] == 1).all()}
        others = [j for j in range(X.shape[1]) if j not in self.ones]
        self.sorted = SortedColumns(X, others, settings, linear)
        self.families: dict[Term, Family] = {}

    def ranked(self, parents: Parents, fit: Projection, crowding: bool) -> Iterator[Candidate]:
        """Yield the candidates that would add something to `fit`, highest score first."""
        queues = []
        for parent, columns in parents.items():
            if columns:
                family = self.families.get(parent) or self._new_family(parent, columns, fit)
                family.update(fit)
                queues += [self._best_first(parent, b, fit, crowding) for b in family.blocks]
        return heapq.merge(*queues, key=lambda candidate: -candidate.score)

    def _best_first(
        self, parent: Term, block: Products, fit: Projection, crowding: bool
    ) -> Iterator[Candidate]:
        """Yield a block's candidates in order. Few are ever asked for, so we do not sort them."""
        gains = block.gains(crowding)
        while True:
            row, k = divmod(int(gains.argmax()), gains.shape[1])
            if (gain := gains.item(row, k)) == -np.inf:
                return
            score, knot = less_fee(gain, parent, fit, self.settings), block.terms.knots.item(row, k)
            yield Candidate(score, parent, block.columns[row], knot, block.line_is_new(row))
            gains[row, k] = -np.inf

    def _new_family(self, parent: Term, columns: list[int], fit: Projection) -> "Family":
        family = self.families[parent] = Family(fit.root * parent(self.X))
        b, m = family.b, len(family.b) - 1
        # Numbering the active rows among themselves keeps the sums' reads close together.
        number = np.full(fit.n_rows, -1, np.int32)
        number[family.active[:m]] = np.arange(m)
        start = family.times(np.array([fit.Q[0], fit.centred]))

        numeric = [j for j in columns if j not in self.ones]
        n_blocks = min(len(numeric), 1 + m * len(numeric) // BLOCK)
        for some in (numeric[k::n_blocks] for k in range(n_blocks)):
            fetch: Any = partial(self.X[:, some[0]].take, family.active)
            hinges = Hinges(self.sorted.grid(some, number, m), fetch)
            family.blocks.append(Products(some, hinges, b, start))

        numbered = ((j, number[self.ones[j]]) for j in columns if j in self.ones)
        ones = {j: active for j, rows in numbered if len(active := rows[rows >= 0])}
        if ones:
            family.blocks.append(Products(list(ones), Indicators(list(ones.values())), b, start))
        return family


class Family:
    """The candidates of one parent b, in blocks of columns."""

    def __init__(self, b: Array) -> None:
        self.active = np.append(np.flatnonzero(b > 0), 0)  # with a spare row, for `Hinges`
        self.b = b[self.active]
        self.b[-1] = 0
        if len(self.b) > BLOCK:
            self.active = self.active.astype(np.int32)  # slower to index with, but smaller
        self.blocks: list[Products] = []
        self.seen = 1  # how many of the model's terms have been taken out: so far, the intercept

    def times(self, vectors: Array) -> Array:
        """Multiply each vector by b, on the active rows."""
        result = vectors.take(self.active, axis=1, mode="wrap")
        result *= self.b
        return result

    def update(self, fit: Projection) -> None:
        """Take out the terms that entered the model since the last call."""
        at_once = max(TERMS_AT_ONCE, BLOCK // len(self.b))
        for first in range(self.seen, fit.size, at_once):
            new = slice(first, min(first + at_once, fit.size))
            bq = self.times(fit.Q[new])
            for block in self.blocks:
                block.update(bq, fit.qy[new])
        self.seen = fit.size
