"""The knots of `marslite.knots`, for many columns at once."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marslite.basis import Array, Index
from marslite.knots import FEW_VALUES, clear_of_the_ends, rows_skipped, spans
from marslite.settings import Settings

BLOCK = 120_000  # a parent's columns are searched about this many values at a time: a cacheful
SORT_BLOCK = 20_000  # short columns are sorted together, about this many values at a time
SPARSE = 1 / 2, 1 / 4, 1 / 8  # columns are graded by the share of rows that are not at one end

Rows = NDArray[np.intp | np.int32]  # the second is slower to index with, but smaller


class Grid(NamedTuple):
    """One parent's active rows, sorted by each of some columns and cut into bins."""

    rows: Rows  # numbered among the active rows
    x: Array
    cuts: Index  # rows before each cut: none to all, at most `width` apart; 1-D if columns agree
    knots: Array  # the knot at each cut, or NaN
    width: int


class SortedColumns:
    """Some of the columns of X, each sorted once for all parents."""

    def __init__(
        self, X: Array, columns: list[int], settings: Settings, linear: Collection[int]
    ) -> None:
        self.settings, self.linear, self.n_columns = settings, set(linear), X.shape[1]
        self.place = {column: k for k, column in enumerate(columns)}
        shape = len(columns), len(X)
        self.X, self.order = X, np.empty(shape, np.intp if X.size <= BLOCK else np.int32)
        self.x = np.empty(shape) if len(X) <= BLOCK else None  # not kept if long
        self.few_values = FEW_VALUES if settings.default_spans else 0
        self.n_values, self.sparseness = dict.fromkeys(columns, len(X)), dict.fromkeys(columns, 0)
        at_once = max(1, SORT_BLOCK // len(X))
        for some in (slice(k, k + at_once) for k in range(0, len(columns), at_once)):
            self.order[some], x = _sort(X.T.take(columns[some], axis=0))
            for k in np.flatnonzero((x[:, 1:] <= x[:, :-1]).any(axis=1)):
                j, row, order = columns[some][k], x[k], self.order[some][k]
                if np.count_nonzero(row[1:] < row[:-1]):  # values that `_sort` could not tell apart
                    finer = row.argsort(kind="stable")
                    order[:], row[:] = order[finer], row[finer]
                self.n_values[j] = 1 + int(np.count_nonzero(row[1:] > row[:-1]))
                others = int(min(np.count_nonzero(row != row[end]) for end in (0, -1)))
                self.sparseness[j] = sum(others < share * len(X) for share in SPARSE)
            if self.x is not None:
                self.x[some] = x

    def blocks(self, columns: list[int], m: int) -> Iterator[list[int]]:
        """Split columns of m rows into blocks. If there is much to do, each is of one grade."""
        grades = self.sparseness if 2 * m * len(columns) > BLOCK else dict.fromkeys(columns, 0)
        for grade in {grades[j] for j in columns}:
            alike = [j for j in columns if grades[j] == grade]
            n_blocks = min(len(alike), 1 + m * len(alike) // BLOCK)
            yield from (alike[k::n_blocks] for k in range(n_blocks))

    def values(self, columns: list[int]) -> Array:
        """Return a copy of these columns, sorted."""
        if self.x is None:
            return np.array([self.X[:, j].take(self.order[self.place[j]]) for j in columns])
        return self.x.take([self.place[j] for j in columns], axis=0)

    @cached_property
    def run_ends(self) -> NDArray[np.int32]:
        """For each sorted value, the position just after its run of equal values."""
        result = np.empty(self.order.shape, np.int32)
        for column, k in self.place.items():
            x = self.values([column])[0]
            edges = np.concatenate([[0], 1 + (x[1:] > x[:-1]).nonzero()[0], [len(x)]])
            result[k] = edges[1:].repeat(edges[1:] - edges[:-1])
        return result

    def grid(self, columns: list[int], number: Rows, m: int) -> Grid:
        """Lay out the knots. `number` numbers the m active rows, and is -1 on the others."""
        chosen, n = np.array([self.place[column] for column in columns]), len(number)
        lane = np.arange(len(columns))[:, None]  # a column's row in the arrays that we return
        few = [m == n and self.n_values[j] <= self.few_values for j in columns]
        start, tied = n * lane, any(few) or any(self.n_values[j] < n for j in columns)
        x = whole = self.values(columns)
        rows = self.order.take(chosen, axis=0)
        if m < n:
            rows = number.take(rows, mode="wrap")
            places = (rows.ravel() >= 0).nonzero()[0].reshape(-1, m)  # active rows, in whole.flat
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
        first = m - 1 - rows_skipped(n, end_span, min_span)
        if tied:  # the count starts after the rows that would put a knot on the top value
            at_top = (x == top).sum(axis=1, keepdims=True)
            first -= at_top - (whole.take(start + position(m - at_top), mode="clip") < top)
        cuts = np.minimum(np.maximum(first % width + np.arange(-width, m + width, width), 0), m)
        if any(few):
            cuts = _cut_between_values(cuts, x, few)

        if self.settings.textbook:
            knots, keep = x[lane, cuts - 1], cuts > 0
        else:
            below = position(cuts)
            knots = whole.take(start + below, mode="clip")
            keep = clear_of_the_ends(below, cuts, m - cuts, end_span) & (knots < top) & (cuts > 0)
            if any(few):
                second, second_last = x[:, [min(1, m - 1)]], x[:, [m - 2]]
                keep[few] = ((second < knots) & (knots < second_last) & (cuts > 0))[few]
        if tied:  # keep one of each run of equal knots
            keep[:, 1:] &= ~(keep[:, :-1] & (knots[:, 1:] == knots[:, :-1]))
        knots = np.where(keep, knots, np.nan)
        if not self.linear.isdisjoint(columns):
            knots[[column in self.linear for column in columns]] = np.nan
        return Grid(rows, x, cuts, knots, min(width, m))


def _cut_between_values(cuts: Index, x: Array, few: list[bool]) -> Index:
    """Add a cut wherever x rises, in the columns that have few values."""
    extra = np.zeros((len(x), FEW_VALUES), np.intp)
    for j in np.flatnonzero(few):
        rises = 1 + np.flatnonzero(x[j, 1:] > x[j, :-1])
        extra[j, : len(rises)] = rises
    return np.sort(np.hstack([cuts, extra]))


def _sort(x: Array) -> tuple[Index, Array]:
    """Return the order that sorts each row of x, and the sorted rows, but for their last bits.

    np.sort is over twice as fast as np.argsort. Positive floats sort as their bits do, so we sort
    those, with each value's position in place of its last bits.
    """
    last_bits = (1 << x.size.bit_length()) - 1
    order = (x - x.min(axis=1, keepdims=True)).view(np.int64)
    order &= ~last_bits
    order |= np.arange(x.size).reshape(x.shape)
    order.sort()
    order &= last_bits
    ordered = x.take(order, mode="wrap")
    order -= np.arange(0, x.size, x.shape[1])[:, None]
    return order.astype(np.intp, copy=False), ordered
