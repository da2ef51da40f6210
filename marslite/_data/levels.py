"""Put each column's categories in an order that depends on neither spelling nor row order.

The order matters because the forward pass gives a tie to the earlier indicator.
"""

import numpy as np

from marslite.basis import Array, Index

# Means are compared to this many decimals of y's range, so that rounding error decides nothing.
MEAN_DECIMALS = 8


def order_levels(
    columns: list[Array], categorical: list[int], y: Array, weights: Array | None
) -> dict[int, Index]:
    """Order the levels by falling count, then by mean y, then by the rest of their rows.

    The `categorical` ones among the columns hold level numbers 0, 1, .. For each of them, the
    result lists those numbers in their new order. NaN is a gap.
    """
    weights = np.ones(len(y)) if weights is None else weights
    unit_y = (y - y.min()) / (np.ptp(y) or 1)
    counts = {j: int(np.nanmax(columns[j])) + 1 for j in categorical}
    codes = {j: np.nan_to_num(columns[j], nan=counts[j]).astype(np.intp) for j in categorical}
    ranks = {}
    for j, code in codes.items():
        means = np.bincount(code, weights * unit_y) / np.bincount(code, weights)
        ranks[j] = _rank(np.column_stack([-np.bincount(code), means.round(MEAN_DECIMALS)]))

    orders = {}
    for j, code in codes.items():
        rows = np.flatnonzero((np.bincount(ranks[j])[ranks[j]] > 1)[code])  # of tied levels
        # Describe those rows without any level's name, and compare the sorted descriptions.
        described = np.column_stack([x[rows] for x in (y, weights, *columns)])
        described[np.isnan(described)] = np.inf
        for k in categorical:
            described[:, 2 + k] = ranks[k][codes[k][rows]]
        row_ranks = _rank(described)
        by_level = row_ranks[np.lexsort((row_ranks, code[rows]))]
        profiles = np.split(by_level, np.bincount(code[rows], minlength=len(ranks[j])).cumsum())
        keys = [(rank, profiles[level].tolist()) for level, rank in enumerate(ranks[j])]
        orders[j] = np.array(sorted(range(len(keys)), key=keys.__getitem__))
        ranks[j] = np.argsort(orders[j])  # settled, so it can break the later columns' ties
    return {j: order[order < counts[j]] for j, order in orders.items()}  # a gap is no level


def _rank(rows: Array) -> Index:
    """Number the rows in dictionary order. Equal rows share a number."""
    order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    ranks = np.zeros(len(rows), dtype=np.intp)
    ranks[order[1:]] = (ordered[1:] != ordered[:-1]).any(axis=1).cumsum()
    return ranks
