"""Learn what each training column holds: its levels and their shares, or its range and median."""

import numpy as np

from marslite._data.levels import order_levels
from marslite._data.schema import Column
from marslite._data.tables import Table
from marslite.basis import Array, Index

ROUNDING = 1e-12  # the share of a value that arithmetic may leave wrong, as in 500.4 - 500.1


def learn_columns(
    table: Table, kept: Index, y: Array, weights: Array | None, missing: tuple[float, ...]
) -> tuple[dict[str, Array], tuple[Column, ...]]:
    """Return the values of the training columns, and what each of them holds."""
    names, ready = table.names, table.is_ready(kept, missing)
    values, shown = list(table.columns), {}
    for j, name in enumerate(() if ready else names):
        values[j], shown[j] = table.cells(j, f"Column {name!r}", kept).interpret(missing)
    categorical = [j for j in shown if shown[j]]
    orders = order_levels(values, categorical, y, weights) if categorical else {}
    columns = []
    for j, (name, x) in enumerate(zip(names, values, strict=True)):
        if j not in orders:
            values[j], column = _of_numbers(name, x, no_gaps=ready)
            columns.append(column)
            continue
        filled = ~np.isnan(x)
        x[filled] = codes = np.argsort(orders[j])[x[filled].astype(np.intp)]
        counts = np.bincount(codes, None if weights is None else weights[filled])
        levels, shares = tuple(shown[j][k] for k in orders[j]), (counts / counts.sum()).tolist()
        gaps = len(x) - len(codes)
        columns.append(Column(name, levels, gaps=gaps, shown=tuple(shown[j]), shares=tuple(shares)))
    return dict(zip(names, values, strict=True)), tuple(columns)


def _of_numbers(name: str, x: Array, no_gaps: bool) -> tuple[Array, Column]:
    """Return the values to fit, with their range and their median."""
    ordered = np.sort(x if no_gaps else x[~np.isnan(x)])
    if not (n := len(ordered)):
        return x, Column(name, high=0.0, gaps=len(x))
    low, high, steps = ordered.item(0), ordered.item(-1), ordered[1:] - ordered[:-1]
    small = steps[steps <= ROUNDING * max(-low, high)]
    if 0 < np.count_nonzero(small) < len(small):  # where no values tie, close ones are chance
        x = _without_rounding(x, np.unique(ordered))
        ordered = np.sort(x)  # with any gaps at the end, past the median
    median = ordered.item((n - 1) // 2) / 2 + ordered.item(n // 2) / 2
    return x, Column(name, (), low, high, median, len(x) - n)


def _without_rounding(x: Array, values: Array) -> Array:
    """Make those of x's `values` equal that differ only by rounding error, as 0.1 + 0.2 and 0.3 do.

    A hinge between them would be 1e-16 high, and its coefficient would blow up a new row.
    """
    # Zero has the error of a typical value, and whole numbers have none.
    error = np.minimum(ROUNDING * np.maximum(abs(values), np.median(abs(values))), 1)
    first = np.flatnonzero(np.r_[True, np.diff(values) >= error[1:]])  # of each run of close values
    last = np.r_[first[1:], len(values)] - 1
    narrow = values[last] - values[first] < error[first]  # a wider run is a finely measured column
    kept = np.union1d(values[first], values[np.repeat(~narrow, last - first + 1)])
    return np.where(np.isnan(x), x, kept[np.searchsorted(kept, x, side="right") - 1])
