"""How the prediction changes with one column or two: knots, segments, slices and averages."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from marslite._data.sample import read_rows
from marslite._data.schema import Column
from marslite._data.tables import listing, read_table
from marslite._model.term_sum import TermSum, as_model
from marslite.basis import Array
from marslite.explain.background import (
    Background,
    ByName,
    Name,
    find_columns,
    shown_values,
    typical_row,
)

CURVED = 60  # even steps along a column, where a probability or a count curves between the knots


def knots(model: Any) -> dict[str, list[float]]:
    """Return the sorted knots of each used column. A category or a straight line has none.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> explain.knots(fit(*datasets.load_ozone()))["doy"]
    [96.0, 158.0]
    """
    model = as_model(model)
    found: dict[str, set[float]] = {name: set() for name in model.used_columns}
    for factor in (f for term in model.terms for f in term.factors if f.kind != "linear"):
        found[model.schema.encoded[factor.column].source.name].add(float(factor.knot))
    return {name: sorted(values) for name, values in found.items()}


def segments(model: Any, column: Name) -> pd.DataFrame:
    """Return the straight pieces of the effect of a numeric column that does not interact.

    Between `from` and `to`, the column adds `intercept + slope * x` to the sum of the terms.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> explain.segments(fit(*datasets.load_ozone()), "doy").round(3)
        from     to  slope  intercept
    0   -inf   96.0  0.111    -10.609
    1   96.0  158.0  0.041     -3.902
    2  158.0    inf -0.043      9.318
    """
    model, instead = as_model(model), "Use slice_values or partial_dependence."
    found = model.schema.column(column)
    if found.levels:
        raise ValueError(f"Column {found.name!r} holds categories, so it has no slopes. {instead}")
    name, number = found.name, model.schema.encoded.index(next(found.encoded()))
    own = [(c, t) for c, t in zip(model.coef, model.terms, strict=True) if number in t.columns]
    if others := sorted({*model.schema.used_by(term for _, term in own)} - {name}):
        raise ValueError(f"Column {name!r} interacts with {listing(others)}. {instead}")
    rows = []
    for start, stop in pairwise([-np.inf, *knots(model).get(name, []), np.inf]):
        slope = intercept = 0.0
        for coef, term in own:
            (factor,) = term.factors
            active = {"upper": start >= factor.knot, "lower": stop <= factor.knot, "linear": True}
            rate = (-coef if factor.kind == "lower" else coef) * active[factor.kind]
            slope, intercept = slope + rate, intercept - rate * factor.knot
        rows.append((start, stop, slope, intercept))
    return pd.DataFrame(rows, columns=["from", "to", "slope", "intercept"])


def medians(model: Any, X: Any) -> dict[str, Any]:
    """Return each column's median in X, or its commonest level, or NaN if that is a gap.

    Examples
    --------
    >>> from marslite import explain, fit
    >>> X = {"age": [30, 40, 80], "sex": ["m", "f", "f"]}
    >>> explain.medians(fit(X, [1, 2, 3]), X)
    {'age': 40.0, 'sex': 'f'}
    """
    model = as_model(model)
    present = {*(read_table(X, wanted=model.columns).labels or model.columns), *model.used_columns}
    row = typical_row(read_rows(model, X, columns=present)).values
    return {name: shown_values(model.schema.column(name), x)[0] for name, x in row.items()}


def corners(model: TermSum, column: Column, steps: int) -> Array:
    """Return a column's levels, or its knots and even steps across its range; then any gap."""
    if column.levels:
        values = np.array([column.levels.index(level) for level in column.shown], dtype=float)
    else:
        even = np.linspace(column.low, column.high, steps + 1)
        values = np.union1d(even, knots(model).get(column.name, []))
    return np.append(values, [np.nan] * bool(column.gaps))


def slice_values(
    model: Any,
    X: Any,
    columns: Any,
    *,
    at: ByName = None,
    grid: ByName = None,
    scale: str = "response",
) -> pd.Series:
    """Return the prediction as one column or a pair varies, with the others at their `medians`.

    The result is indexed by the values tried. For a pair, `.unstack()` makes it a table.

    Parameters
    ----------
    at : dict
        Values for other columns, in place of their medians in X. It may be a whole row, such as
        `X.iloc[7]`: the slice then passes through that row.
    grid : dict
        The values to try, for each varied column. The default is every level, or enough of the
        training range to give the whole curve, and then NaN if the column had gaps.
    scale : "response" or "link"
        Probabilities and mean counts, or log odds and logs. The result's name says which.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> X, y = datasets.load_ozone()
    >>> explain.slice_values(fit(X, y), X, "temp").round(1).to_dict()
    {25.0: 13.4, 58.0: 13.4, 93.0: 23.2}
    """
    return _tabulate(Background.read(as_model(model), X, at=at, scale=scale), columns, grid)


def partial_dependence(
    model: Any,
    X: Any,
    columns: Any,
    *,
    weights: Any = None,
    grid: ByName = None,
    scale: str = "response",
) -> pd.Series:
    """Return the mean prediction over X's rows when one column or a pair is set to each value.

    The mean is exact, and uses `weights` if you give them. The rest is as in `slice_values`.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> X, y = datasets.load_ozone()
    >>> explain.partial_dependence(fit(X, y), X, "temp").round(1).to_dict()
    {25.0: 9.5, 58.0: 9.5, 93.0: 19.3}
    """
    background = Background.read(as_model(model), X, partial=True, weights=weights, scale=scale)
    return _tabulate(background, columns, grid)


def _tabulate(background: Background, names: Any, grid: ByName) -> pd.Series:
    model, steps = background.model, 1 if background.straight else CURVED
    columns = [model.schema.column(name) for name in find_columns(model, names)]
    if len(columns) > 2:
        raise ValueError(f"Vary one column or two, not {len(columns)}. Hold the others with at=.")
    if grid is not None and not isinstance(grid, Mapping):
        raise TypeError("grid must be a dict from column names to lists of values.")
    grids = {column.name: corners(model, column, steps) for column in columns}
    shown = {c.name: pd.Index(shown_values(c, grids[c.name]), name=c.name) for c in columns}
    for key, values in (grid or {}).items():
        if (name := model.schema.column(key).name) not in grids:
            raise ValueError(f"grid has values for {name!r}, which is not being varied.")
        shown[name] = pd.Index(values if np.ndim(values) else [values], name=name)
        grids[name] = model.schema.read({name: shown[name]}, [name]).values[name]
    first, *rest = shown.values()
    index = pd.MultiIndex.from_product([first, *rest]) if rest else first
    return pd.Series(background.effect(grids).ravel(), index, name=background.name)
