"""The knots of `marslite.knots`, for many columns at once."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array, Index
from marslite.knots import FEW_VALUES, clear_of_the_ends, rows_skipped, spans
from marslite.settings import Settings


class Grid(NamedTuple):
    """One parent's active rows, sorted by each of some columns and cut into bins."""

    rows: NDArray[np.int32]  # numbered among the active rows
    x: Array
    cuts: Index  # how many rows lie before each cut: from none to all, at most `width` apart
    knots: Array  # the knot at each cut, or NaN
    width: int


class SortedColumns:
    """Some of the columns of X, each sorted once for all parents."""

    def __init__(
        self, X: Array, columns: list[int], settings: Settings, linear: Collection[int]
    ) -> None:
        self.settings, self.linear, self.n_columns = settings, linear, X.shape[1]
        self.place = {column: k for k, column in enumerate(columns)}
        self.order = np.empty((len(columns), len(X)), np.int32)
        self.x = np.empty(self.order.shape)
        for k, column in enumerate(columns):
            self.order[k] = order = X[:, column].argsort()
            X[:, column].take(order, out=self.x[k], mode="clip")
        self.n_values = 1 + np.array([np.count_nonzero(x[1:] > x[:-1]) for x in self.x])

    @cached_property
    def run_ends(self) -> Index:
        """For each entry of x.flat, where its run of equal values ends."""
        last = np.ones(self.x.shape, bool)
        last[:, :-1] = self.x[:, 1:] > self.x[:, :-1]
        ends = np.flatnonzero(last) + 1
        return np.repeat(ends, np.diff(ends, prepend=0))

    def grid(self, columns: list[int], number: NDArray[np.int32], m: int) -> Grid:
        """Lay out the knots. `number` numbers the m active rows, and is -1 on the others."""
        chosen, n = np.array([self.place[column] for column in columns]), len(number)
        lane = np.arange(len(columns))[:, None]  # a column's row in the arrays that we return
        start, tied = n * chosen[:, None], self.n_values[chosen].min() < n
        if m == n:
            rows, x = self.order[chosen], self.x[chosen]
        else:
            rows = number.take(self.order[chosen])
            places = np.flatnonzero(rows >= 0).reshape(-1, m)
            rows = rows.take(places)
            places += start - n * lane  # of the active rows, in self.x.flat
            x = self.x.take(places)

        def position(cuts: Index) -> Index:
            """Find the row of the whole sorted column that is just below each cut."""
            if m == n:
                return cuts - 1
            above = np.minimum(cuts, m - 1) + m * lane
            place: Index = places.take(above)
            if tied:  # the active rows of a run of equal values move to its end
                ends = self.run_ends[place]
                place = ends - (places.ravel().searchsorted(ends) - above)
            return place - start - 1

        end_span, min_span = spans(n, m, self.n_columns, self.settings)
        width, top = 1 if self.settings.textbook else min_span, x[:, -1:]
        first = np.full(lane.shape, m - 1 - rows_skipped(n, end_span, min_span))
        if tied:  # the count starts after the rows that would put a knot on the top value
            at_top = (x == top).sum(axis=1, keepdims=True)
            first -= at_top - (self.x.take(start + position(m - at_top), mode="clip") < top)
        cuts = np.minimum(np.maximum(first % width + np.arange(-width, m + width, width), 0), m)
        few = (self.n_values[chosen] <= FEW_VALUES) & (m == n and self.settings.default_spans)
        if few.any():
            cuts = _cut_between_values(cuts, x, few)

        if self.settings.textbook:
            knots, keep = x[lane, cuts - 1], cuts > 0
        else:
            below = position(cuts)
            knots = self.x.take(start + below, mode="clip")
            keep = clear_of_the_ends(below, cuts, m - cuts, end_span) & (knots < top) & (cuts > 0)
            if few.any():
                second, second_last = x[:, [min(1, m - 1)]], x[:, [m - 2]]
                keep[few] = ((second < knots) & (knots < second_last) & (cuts > 0))[few]
        if tied or few.any():  # keep one of each run of equal knots
            keep[:, 1:] &= ~(keep[:, :-1] & (knots[:, 1:] == knots[:, :-1]))
        if self.linear:
            keep[[column in self.linear for column in columns]] = False
        return Grid(rows, x, cuts, np.where(keep, knots, np.nan), min(width, m))


def _cut_between_values(cuts: Index, x: Array, few: NDArray[np.bool_]) -> Index:
    """Add a cut wherever x rises, in the columns that have few values."""
    extra = np.zeros((len(x), FEW_VALUES), np.intp)
    for j in np.flatnonzero(few):
        rises = 1 + np.flatnonzero(x[j, 1:] > x[j, :-1])
        extra[j, : len(rises)] = rises
    return np.sort(np.hstack([cuts, extra]))
