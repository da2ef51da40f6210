"""The knots of `marslite.knots`, for many columns at once."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array, Index
from marslite.knots import FEW_VALUES, clear_of_the_ends, rows_skipped, spans
from marslite.settings import Settings

BLOCK = 120_000  # a parent's columns are searched about this many values at a time: a cacheful
SORT_BLOCK = 20_000  # short columns are sorted together, about this many values at a time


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
        self.X, self.order = X, np.empty((len(columns), len(X)), np.int32)
        self.x = np.empty(self.order.shape) if len(X) <= BLOCK else None  # not kept if long
        self.n_values = np.empty(len(columns), int)
        at_once = max(1, SORT_BLOCK // len(X))
        for some in (slice(k, k + at_once) for k in range(0, len(columns), at_once)):
            self.order[some], x = _sort(X.T[columns[some]])
            self.n_values[some] = [1 + np.count_nonzero(row[1:] > row[:-1]) for row in x]
            if self.x is not None:
                self.x[some] = x

    def values(self, columns: list[int]) -> Array:
        """Return a copy of these columns, sorted."""
        if self.x is None:
            return np.array([self.X[:, j].take(self.order[self.place[j]]) for j in columns])
        return self.x[[self.place[j] for j in columns]]

    @cached_property
    def run_ends(self) -> NDArray[np.int32]:
        """For each sorted value, the position just after its run of equal values."""
        result = np.empty_like(self.order)
        for column, k in self.place.items():
            x = self.values([column])[0]
            ends = np.append(1 + np.flatnonzero(x[1:] > x[:-1]), len(x))
            result[k] = np.repeat(ends, np.diff(ends, prepend=0))
        return result

    def grid(self, columns: list[int], number: NDArray[np.int32], m: int) -> Grid:
        """Lay out the knots. `number` numbers the m active rows, and is -1 on the others."""
        chosen, n = np.array([self.place[column] for column in columns]), len(number)
        lane = np.arange(len(columns))[:, None]  # a column's row in the arrays that we return
        start, tied = n * lane, self.n_values[chosen].min() < n
        x = whole = self.values(columns)
        rows = self.order[chosen]
        if m < n:
            rows = number.take(rows, mode="wrap")
            places = np.flatnonzero(rows >= 0).reshape(-1, m)  # of the active rows, in whole.flat
            rows, x = rows.take(places, mode="wrap"), whole.take(places, mode="wrap")

        def position(cuts: Index) -> Index:
            """Find the row of the whole sorted column that is just below each cut."""
            if m == n:
                return cuts - 1
            above = np.minimum(cuts, m - 1) + m * lane
            place: Index = places.take(above)
            if tied:  # the active rows of a run of equal values move to its end
                ends = start + self.run_ends[chosen[:, None], place - start]
                place = ends - (places.ravel().searchsorted(ends) - above)
            return place - start - 1

        end_span, min_span = spans(n, m, self.n_columns, self.settings)
        width, top = 1 if self.settings.textbook else min_span, x[:, -1:]
        first = np.full(lane.shape, m - 1 - rows_skipped(n, end_span, min_span))
        if tied:  # the count starts after the rows that would put a knot on the top value
            at_top = (x == top).sum(axis=1, keepdims=True)
            first -= at_top - (whole.take(start + position(m - at_top), mode="clip") < top)
        cuts = np.minimum(np.maximum(first % width + np.arange(-width, m + width, width), 0), m)
        few = (self.n_values[chosen] <= FEW_VALUES) & (m == n and self.settings.default_spans)
        if few.any():
            cuts = _cut_between_values(cuts, x, few)

        if self.settings.textbook:
            knots, keep = x[lane, cuts - 1], cuts > 0
        else:
            below = position(cuts)
            knots = whole.take(start + below, mode="clip")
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


def _sort(x: Array) -> tuple[Index, Array]:
    """Return the order that sorts each row of x, and the sorted rows.

    np.sort is over twice as fast as np.argsort. Positive floats sort as their bits do, so we sort
    those, with each value's position in place of its last bits. Values that this cannot tell apart
    are put right afterwards.
    """
    last_bits = (1 << x.shape[1].bit_length()) - 1
    order = (x - x.min(axis=1, keepdims=True)).view(np.int64)
    order &= ~last_bits
    order |= np.arange(x.shape[1])
    order.sort()
    order &= last_bits
    ordered = np.array([row.take(places) for row, places in zip(x, order, strict=True)])
    for j in np.flatnonzero((ordered[:, 1:] < ordered[:, :-1]).any(axis=1)):
        finer = ordered[j].argsort(kind="stable")
        order[j], ordered[j] = order[j, finer], ordered[j, finer]
    return order.astype(np.intp, copy=False), ordered
