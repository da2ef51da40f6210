"""Which values of a column may become knots.

Chapter 8 explains the two spans. The numbered rules, which place the knots exactly where earth
does, are in appendix B. To try a change here, pass `search=PlainSearch` to `forward_pass`. To keep
it, make it also in `SortedColumns.grid` (`fast_search/grid.py`), which a test compares with this.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marslite.basis import Array, Index
from marslite.settings import Settings

ALPHA = 0.05  # Friedman's spans aim to keep the chance of fitting a run of noise below this
FEW_VALUES = 10  # a rating or a count has so few values that a grid could skip the one that bends
PRODUCT_SPAN = 3  # products overfit more easily, so their end span is this many times as wide


def candidate_knots(
    x: ArrayLike,
    active: ArrayLike | None = None,
    *,
    n_columns: int = 1,
    min_span: int | None = None,
    end_span: int | None = None,
    textbook: bool = False,
) -> Array:
    """Return the knots that the forward pass tries on the column x, in ascending order.

    `active` marks the rows where the parent is above zero (by default all: the intercept).
    The default spans widen with `n_columns`, the number of columns in the whole table.

    Examples
    --------
    >>> import numpy as np
    >>> from marslite.knots import candidate_knots
    >>> candidate_knots(np.arange(30))
    array([ 7., 10., 13., 16., 19., 22.])
    """
    x = np.asarray(x, dtype=float)
    active = np.ones(len(x), bool) if active is None else np.asarray(active, dtype=bool)
    settings = Settings(min_span=min_span, end_span=end_span, textbook=textbook)
    if textbook or not active.any():
        return np.unique(x[active])  # chapter 4. The ends add nothing that the line does not
    if active.all() and settings.default_spans and len(np.unique(x)) <= FEW_VALUES:
        return few_value_knots(x)
    return grid_knots(x, active, *spans(len(x), int(active.sum()), n_columns, settings))


def spans(n_rows: int, n_active: int, n_columns: int, settings: Settings) -> tuple[int, int]:
    """Return the end span and the min span, by Friedman's formulas unless they were given.

    The end span is the number of rows at each end of a column that get no knot (rule 1), and
    the min span is the number of rows from one knot to the next (rule 2). Given spans are not
    widened for a product, but no end span may cover the whole column.
    """
    end_span = math.floor(3 + math.log2(n_columns / ALPHA))
    if n_active < n_rows:  # a product: only the intercept is active on every row
        end_span *= PRODUCT_SPAN
    end_span = min(settings.end_span or end_span, n_rows // 2 - 1)
    min_span = math.floor(math.log2(n_active * n_columns / -math.log(1 - ALPHA)) / 2.5)
    return max(1, end_span), max(1, settings.min_span or min_span)


def rows_skipped(n_rows: int, end_span: int, min_span: int) -> int:
    """Return how many positions the grid skips at the top of a column, so that it is centred.

    Take 31 rows, an end span of 7 and a min span of 3. Positions 7 to 23 may have a knot. Those 17
    make five whole spans, and 2 are left over, or spare. The highest knot moves down by half of
    them (rule 3), from 23 to 22. `grid_knots` starts counting at 29, so to land on 22 it must skip
    1 position: 28, 25, 22, and so on. Under a product, or with ties at the top, the same skip does
    not centre anything, and we keep it only to match earth.
    """
    between = max(0, n_rows - 2 * end_span)  # positions between the two end spans
    spare = between % min_span
    if spare == 0 and between > 0:  # earth then counts a whole span as spare
        spare = min_span
    anchor = end_span + spare // 2  # this many rows lie above one knot of the grid
    return (anchor - 1) % min_span  # the first position counted has one row above it


def grid_knots(x: Array, active: NDArray[np.bool_], end_span: int, min_span: int) -> Array:
    """Walk down the sorted column, and put a knot just below one active row in every min span.

    The upper hinge is zero on the knot's own row, and the first row that it lifts is the next one
    up. So earth asks that row to be active, where chapter 5 asked the knot's own, and we follow it.
    If x is 0 to 5 and the parent is active at 1, 4 and 5, we count 4, 3 and 0. "Below" means one
    position earlier, so among equal values it can be the same x.
    """
    # Sort by x. Among equal values, inactive rows go first, so the table's order does not matter.
    order = np.lexsort((active, x))
    x, active = x[order], active[order]
    top = x[active].max()  # never a knot, however many rows share it (rule 4)
    positions = [i for i in reversed(range(len(x) - 1)) if active[i + 1] and x[i] < top]
    grid = positions[rows_skipped(len(x), end_span, min_span) :: min_span]

    active_below = np.cumsum(active, dtype=np.intp)  # position i itself counts as below
    active_above = active.sum() - active_below
    allowed = clear_of_the_ends(np.arange(len(x)), active_below, active_above, end_span)
    return np.unique([x[i] for i in grid if allowed[i]])


def clear_of_the_ends(
    position: Index, below: Index, above: Index, end_span: int
) -> NDArray[np.bool_]:
    """Say which positions the end span allows (rule 1), given the active rows on each side.

    At the low end earth counts all rows, active or not. We also ask for a third as many active
    ones, which matters only for a product.
    """
    return (above >= end_span) & (position >= end_span) & (below >= end_span // PRODUCT_SPAN)


def few_value_knots(x: Array) -> Array:
    """Return the values that have two rows strictly on each side (exercise B.2)."""
    return np.array([t for t in np.unique(x) if np.sum(x < t) >= 2 and np.sum(x > t) >= 2])
