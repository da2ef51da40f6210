"""Take a fitted model apart: its terms' values, and what each column or pair contributes.

The functions of `marslite.effects`, and `refit`, can be imported from here too.
"""

import math
from typing import Any

import numpy as np
import pandas as pd

from marslite.backward import least_squares
from marslite.basis import basis_matrix
from marslite.effects import knots, medians, partial_dependence, segments, slice_values
from marslite.gcv import gcv
from marslite.model import CHUNK, Model
from marslite.refitting import refit
from marslite.search import TOLERANCE
from marslite.tables import read_table

__all__ = [
    "anova",
    "basis",
    "contributions",
    "groups",
    "knots",
    "medians",
    "partial_dependence",
    "refit",
    "segments",
    "slice_values",
]


def basis(model: Model, X: Any) -> pd.DataFrame:
    """Return the basis matrix: the value of each selected term on each row of X.

    The columns are named after the terms. If two terms print alike, the later one gains a prime.

    Examples
    --------
    >>> from marslite import fit
    >>> model = fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5])
    >>> basis(model, {"x": [1, 7]})
       intercept  h(x-3)  h(3-x)
    0        1.0     0.0     2.0
    1        1.0     4.0     0.0
    """
    names: list[str] = []
    for name in map(str, model.terms):
        while name in names:
            name += "'"
        names.append(name)
    values = basis_matrix(model.terms, model.schema.encode(X))
    return pd.DataFrame(values, _index(model, X), names, copy=False)


def groups(model: Model) -> dict[tuple[str, ...], list[int]]:
    """Group the positions of the terms by the columns that they use.

    The intercept comes first, then single columns, then pairs, each in training order.

    Examples
    --------
    >>> from marslite import fit
    >>> groups(fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5]))
    {(): [0], ('x',): [1, 2]}
    """
    found: dict[tuple[str, ...], list[int]] = {}
    for position, term in enumerate(model.terms):
        found.setdefault(model.term_columns(term), []).append(position)
    order = sorted(found, key=lambda names: (len(names), [model.columns.index(n) for n in names]))
    return {names: found[names] for names in order}


def contributions(model: Model, X: Any) -> pd.DataFrame:
    """Split each prediction into the intercept and a part for each column or group of columns.

    A part is the sum of the terms that use exactly those columns. It is not centred: it is zero
    where its hinges are, so compare it between rows, and not with zero.

    Returns
    -------
    DataFrame
        With X's index, and columns named like "intercept", "temp" and "humidity:temp". Each row
        sums to the prediction. If your own names would make two of these alike, every column
        name is put in quotes.

    Examples
    --------
    >>> from marslite import fit
    >>> from marslite.datasets import load_ozone
    >>> X, y = load_ozone()
    >>> model = fit(X[["humidity", "temp"]], y, degree=2, max_terms=5)
    >>> parts = contributions(model, X)
    >>> list(parts)
    ['intercept', 'temp', 'humidity:temp']
    >>> np.allclose(parts.sum(axis=1), model.predict(X))
    True
    """
    matrix, grouped = model.schema.encode(X), groups(model)
    parts = np.zeros((len(grouped), len(matrix)))
    for start in range(0, len(matrix), CHUNK):
        rows = slice(start, start + CHUNK)
        for part, positions in zip(parts, grouped.values(), strict=True):
            for i in positions:
                part[rows] += model.coef[i] * model.terms[i](matrix[rows])
    return pd.DataFrame(parts.T, _index(model, X), _labels(list(grouped)), copy=False)


def anova(model: Model) -> pd.DataFrame:
    """Return Friedman's ANOVA table: how much each column or group of columns matters.

    It describes the training rows, with their weights, and needs only the model.

    Returns
    -------
    DataFrame
        A row for each group, named as in `contributions`. `std` is the standard deviation of
        its contribution (dividing by n). `gcv_without` is the GCV when its `n_terms` terms are
        removed and the other coefficients are fitted again: compare it with `model.gcv`.

    Examples
    --------
    >>> from marslite import fit
    >>> from marslite.datasets import load_ozone
    >>> anova(fit(*load_ozone())).loc["temp"].round(2).to_dict()
    {'std': 2.69, 'gcv_without': 15.71, 'n_terms': 1.0}
    """
    R, selected = model.forward.triangle, model.backward.subsets[len(model.terms) - 1]
    grouped, rows = groups(model), []
    for positions in list(grouped.values())[1:]:
        inside = [selected[i] for i in positions]
        others = tuple(i for i in selected if i not in inside)
        # R's first row is the direction of the intercept, so leaving it out subtracts the mean.
        spread = np.linalg.norm(R[1:, inside] @ model.coef[positions]) / math.sqrt(model.n_rows)
        rss = max(least_squares(R, others)[1], TOLERANCE * model.forward.tss)
        score = gcv(rss, model.n_rows, len(others), model.backward.penalty)
        rows.append((spread, score, len(positions)))
    index = pd.Index(_labels(list(grouped))[1:], name="columns")
    return pd.DataFrame(rows, index, ["std", "gcv_without", "n_terms"])


def _labels(grouped: list[tuple[str, ...]]) -> list[str]:
    labels = [":".join(names) or "intercept" for names in grouped]
    if len(set(labels)) == len(labels):
        return labels
    return [":".join(map(repr, names)) or "intercept" for names in grouped]


def _index(model: Model, X: Any) -> pd.Index | None:
    return read_table(X, wanted=model.columns).index
