"""Find the rows where a model would have to extrapolate."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from marslite._data.cells import Cells
from marslite._data.labels import meaning
from marslite._data.schema import Column, Schema
from marslite._data.tables import read_table
from marslite._model.term_sum import as_model


def outside_range(model: Any, X: Any) -> pd.DataFrame:
    """Mark the cells of X that are unlike any in training: out of range, a new level or a new gap.

    Each column is judged alone. A row can be inside every range and still be far from the
    training rows, as a very tall and very light person would be.

    Parameters
    ----------
    model : a model, an average or a fitted estimator
    X : DataFrame, dict of columns or array

    Returns
    -------
    DataFrame
        True or False for each row of X and each training column that it has. `.any(axis=1)` marks
        the rows, and `.sum()` counts them by column. Only `model.used_columns` affect a
        prediction.

    Examples
    --------
    >>> from marslite import fit
    >>> from marslite.extrapolation import outside_range
    >>> model = fit({"age": [20, 30, 40], "sex": ["f", "m", "f"]}, [1, 2, 3])
    >>> outside_range(model, {"age": [40, 41], "sex": ["x", "m"]})
         age    sex
    0  False   True
    1   True  False
    """
    if hasattr(model, "schema_"):  # a classifier of many classes has no single model
        schema, terms = model.schema_, model.terms_
    else:
        schema, terms = as_model(model).schema, as_model(model).terms
    table, used, outside = read_table(X, wanted=schema.labels), schema.used_by(terms), {}
    for column, j in schema.match(table, {*used, *(table.labels or schema.labels)}):
        try:
            outside[column.name] = _outside(schema, column, table.cells(j, column.title))
        except (TypeError, ValueError):
            if column.name in used:
                raise
            outside[column.name] = np.ones(len(table), dtype=bool)  # not even of the same kind
    return pd.DataFrame(outside, index=range(len(table)) if table.index is None else table.index)


def _outside(schema: Schema, column: Column, cells: Cells) -> NDArray[np.bool_]:
    if not column.levels:
        x = cells.numbers(schema.missing)
        return np.where(np.isnan(x), not column.gaps, (x < column.low) | (x > column.high))
    codes, names = cells.levels()
    numbers = {meant for meant in map(meaning, column.levels) if isinstance(meant, float)}
    new = [name not in column.levels and meaning(name) not in numbers for name in names]
    return np.array([*new, not column.gaps])[codes]
