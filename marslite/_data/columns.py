"""Learn what each training column holds: its levels and their shares, or its range and median."""

import numpy as np

from marslite._data.levels import order_levels
from marslite._data.schema import Column
from marslite._data.tables import Table
from marslite.basis import Array, Index

# Two values are one if they differ by less than both of these.
ROUNDING = 1e-12  # of their size: what arithmetic leaves, as in 0.1 + 0.2 or in 5000.4 - 5000.1
NARROW = 1e-8  # of the mean step between rows, so that a large offset merges nothing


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
    low, below, above, high = map(ordered.item, (0, (n - 1) // 2, n // 2, -1))
    steps, narrow = ordered[1:] - ordered[:-1], NARROW * (high - low) / n
    if np.count_nonzero(steps[steps < narrow]):
        x = _without_rounding(x, np.unique(ordered), narrow)
    return x, Column(name, (), low, high, below / 2 + above / 2, len(x) - n)


def _without_rounding(x: Array, values: Array, narrow: float) -> Array:
    """Make values equal that differ only by rounding error, as 0.3 and 0.1 + 0.2 do.

    A hinge between them would be 1e-16 high, and its coefficient would blow up a new row.
    """
    size = np.maximum(abs(values[1:]), np.median(abs(values)))  # 0 has the error of its neighbours
    kept = values[np.r_[True, np.diff(values) >= np.minimum(ROUNDING * size, narrow)]]
    return np.where(np.isnan(x), x, kept[np.searchsorted(kept, x, side="right") - 1])
