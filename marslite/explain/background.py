"""Vary one column or two, while the others are held still or averaged over.

Values are as in `Sample.values`: a number or a level's position, and NaN for a gap.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from marslite._data.sample import Sample
from marslite._data.schema import Column
from marslite._model.families import GAUSSIAN
from marslite._model.term_sum import TermSum
from marslite.basis import Array, Term

Name = str | int  # a column's name, or the number of an array's column
ByName = Mapping[Any, Any] | None


@dataclass(frozen=True, eq=False)
class Background:
    """The encoded rows that supply the other columns: one for a slice, and many for an average."""

    model: TermSum
    rows: Array
    weights: Array | None
    scale: str

    @classmethod
    def at(cls, model: TermSum, sample: Sample, at: ByName, scale: str) -> Self:
        """Make the single row of a slice: the typical one, apart from the values in `at`."""
        if at is not None and not isinstance(at, Mapping | pd.Series):
            raise TypeError(f"at must be a dict from column names to values, not {at!r}.")
        row = typical_row(sample)
        for name, value in () if at is None else at.items():
            if np.ndim(value):
                raise ValueError(f"at must give one value for {name!r}, not {value!r}.")
            row[model.schema.position(name)] = read_values(model, name, [value])[0]
        return cls(model, model.schema.expand(row[None]), None, scale)

    @property
    def straight(self) -> bool:
        """Whether the result is the sum of the terms itself, and so is straight between knots."""
        return self.scale == "link" or self.model.family is GAUSSIAN

    @property
    def name(self) -> str:
        """What the result is called."""
        family, classes = self.model.family, self.model.schema.response.classes
        scale = family.link_scale if self.scale == "link" else family.response_scale
        return f"{scale} of {classes[1]}" if classes else scale

    @cached_property
    def _total(self) -> Array:
        self.model.evaluate(self.rows[:0], self.scale)  # refuses a scale that does not exist
        return self.model.evaluate(self.rows, "link")

    def effect(self, grids: Mapping[str, Array]) -> Array:
        """Return the mean result at every combination of the values, with an axis for each name.

        A term is a product of factors that vary and factors that do not, so no row is rebuilt.
        """
        schema, varied = self.model.schema, dict[int, Array]()
        for name, values in zip(grids, np.meshgrid(*grids.values(), indexing="ij"), strict=True):
            alone = replace(schema, columns=(schema.column(name),)).expand(values.reshape(-1, 1))
            start = schema.starts[schema.position(name)]
            varied |= {start + k: alone[:, [k]] for k in range(alone.shape[1])}
        by_row, by_point = [self._total.copy()], [np.ones(values.size)]
        for coef, term in zip(self.model.coef, self.model.terms, strict=True):
            if own := [
                replace(f, column=0)(varied[f.column]) for f in term.factors if f.column in varied
            ]:
                fixed = Term(tuple(f for f in term.factors if f.column not in varied))
                by_row[0] -= coef * term(self.rows)
                by_row.append(coef * fixed(self.rows))
                by_point.append(np.prod(own, axis=0))
        rows, points = np.array(by_row), np.array(by_point).T
        if self.straight:  # then the mean of the sums is the sum of the means
            return np.reshape(points @ np.average(rows, 1, self.weights), values.shape)
        means = [np.average(self.model.family.mean(p @ rows), 0, self.weights) for p in points]
        return np.reshape(means, values.shape)


def typical_row(sample: Sample) -> Array:
    """Return each column's median or commonest level, or a gap if gaps are commoner still."""
    row = np.full(len(sample.schema.columns), np.nan)
    for j, column in enumerate(sample.schema.columns):
        x = sample.values[:, j]
        gaps = np.isnan(x)
        counts = np.bincount(x[x >= 0].astype(int), minlength=1) if column.levels else (~gaps).sum()
        if gaps.sum() <= counts.max():
            row[j] = counts.argmax() if column.levels else np.median(x[~gaps])
    return row


def read_values(model: TermSum, name: Name, values: Any) -> Array:
    """Check the user's values for one column."""
    schema, found = model.schema, model.schema.column(name)
    return replace(schema, columns=(found,)).read({found.name: values})[:, 0]


def shown_values(column: Column, values: Array) -> list[Any]:
    """Return values as the user knows them: levels by name, and NaN for a gap."""
    return [column.levels[int(v)] if column.levels and v >= 0 else v for v in values.tolist()]


def find_columns(model: TermSum, names: Any) -> list[Column]:
    """Return the records of one column or several, none of which may be named twice."""
    found = [
        model.schema.column(n) for n in (names if pd.api.types.is_list_like(names) else [names])
    ]
    if not found or len(set(found)) < len(found):
        raise ValueError(f"Name one column or more, each of them once, not {names!r}.")
    return found
