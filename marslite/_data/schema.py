"""What training saw in each of the user's columns, and how a row becomes encoded columns."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from marslite._data.cells import Cells, Codes
from marslite._data.labels import find_levels, warn_of_gap
from marslite._data.response import Response
from marslite._data.tables import Table, check_unique, listing, read_table
from marslite.basis import Array

UNSEEN = -1  # in place of a level's position, for a level that training did not see


@dataclass(frozen=True)
class Column:
    """One of the user's columns, as seen in training.

    Attributes
    ----------
    name : str
        Its label as text, or x0, x1, .. for the columns of a bare array.
    levels, shown : tuple of str
        Its categories, in the order of their indicators and in the order for tables and plots.
        Empty if it holds numbers.
    shares : tuple of float
        How common each of `levels` is. A new level is predicted as this mixture of the old.
    low, high, typical : float
        The range and the median of its numbers. The median stands in for a gap.
    gaps : int
        The number of missing values. If there are any, the column has an indicator for them.
    """

    name: str
    levels: tuple[str, ...] = ()
    low: float = 0.0
    high: float = 1.0
    typical: float = 0.0
    gaps: int = 0
    shown: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()

    @property
    def title(self) -> str:
        """What a message calls it."""
        return f"Column {self.name!r}"

    @property
    def encoded(self) -> list[str]:
        """The names of its encoded columns: "age", "[sex=male]", "[age missing]"."""
        # A name that is a number gets brackets too, or h(3-58) could be read in two ways.
        number = self.name.lstrip("-").replace(".", "").isdigit()
        own = [f"[{self.name}={level}]" for level in self.levels]
        own = own or [f"[{self.name}]" if number else self.name]
        return own + [f"[{self.name} missing]"] * bool(self.gaps)

    def read(self, cells: Cells, missing: tuple[float, ...]) -> Array:
        """Return new cells as numbers or as positions in `levels`, with NaN at a gap."""
        if self.levels:
            codes, names = cells.levels()
            x = np.array([*find_levels(names, self.levels, self.title), np.nan])[codes]
        else:
            x = cells.numbers(missing)
        if self.gaps or not (gaps := np.isnan(x)).any():
            return x
        warn_of_gap(self.title, None if self.levels else self.typical)
        return np.where(gaps, UNSEEN if self.levels else self.typical, x)

    def expand(self, x: Array, encoded: Array) -> None:
        """Write its encoded columns into `encoded`, which holds zeros."""
        gaps = np.isnan(x)
        if self.levels:
            known = np.flatnonzero(x >= 0)
            encoded[known, x[known].astype(np.intp)] = 1
            encoded[x == UNSEEN, : len(self.levels)] = self.shares
        else:
            encoded[:, 0] = np.where(gaps, self.typical, x)
        if self.gaps:
            encoded[:, -1] = gaps


@dataclass(frozen=True)
class Schema:
    """The columns that a model was fitted on, and its response.

    Attributes
    ----------
    columns : tuple of Column
        In training order.
    named : bool
        Whether the training input carried column names.
    response : Response
        The family, and y's name and classes.
    missing : tuple of float
        The numbers that stand for a gap.

    Examples
    --------
    >>> from marslite import fit
    >>> schema = fit({"age": [30, 40, None], "sex": ["m", "f", "f"]}, [1, 2, 3]).schema
    >>> schema.names
    ('age', '[age missing]', '[sex=f]', '[sex=m]')
    >>> schema.encode({"sex": "m", "age": [32, None]})
    array([[32.,  0.,  0.,  1.],
           [35.,  1.,  0.,  1.]])
    """

    columns: tuple[Column, ...]
    named: bool
    response: Response
    missing: tuple[float, ...] = ()

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The names of the user's columns."""
        return tuple(column.name for column in self.columns)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of the encoded columns."""
        return tuple(name for column in self.columns for name in column.encoded)

    @cached_property
    def sources(self) -> tuple[int, ...]:
        """For each encoded column, the position in `columns` of the one it came from."""
        return tuple(j for j, column in enumerate(self.columns) for _ in column.encoded)

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Column j has the encoded columns from starts[j] up to starts[j + 1]."""
        return tuple(accumulate((len(column.encoded) for column in self.columns), initial=0))

    @property
    def note_on_levels(self) -> str:
        """A last sentence for a message about memory, if one column makes most of the encoded."""
        widest = max(self.columns, key=lambda column: len(column.levels))
        note = f" Much of the memory goes on the {len(widest.levels)} levels of {widest.name!r}."
        return note if 2 * len(widest.levels) > len(self.names) else ""

    def position(self, name: str | int) -> int:
        """Return the position of a column. An array's columns may be given by number."""
        label = str(name) if self.named or isinstance(name, str) else f"x{name}"
        if label not in self.labels:
            raise ValueError(f"{name!r} is not one of the model's columns: {listing(self.labels)}.")
        return self.labels.index(label)

    def column(self, name: str | int) -> Column:
        """Return the column of this name."""
        return self.columns[self.position(name)]

    def encode(self, X: Any, needed: Collection[str] | None = None) -> Array:
        """Check X, and return its encoded columns: those that terms are made of."""
        return self.expand(self.read(X, needed))

    def read(
        self, X: Any, needed: Collection[str] | None = None, rows: Codes | None = None
    ) -> Array:
        """Return `Column.read` of each column. Those not `needed` may be absent, and are 0."""
        table = read_table(X, wanted=self.labels)
        values = np.zeros((len(table if rows is None else rows), len(self.columns)), order="F")
        for j, place in self.match(table, self.labels if needed is None else needed).items():
            column = self.columns[j]
            values[:, j] = column.read(table.cells(place, column.title, rows), self.missing)
        return values

    def match(self, table: Table, needed: Collection[str]) -> dict[int, int]:
        """Say where in the table each needed column is: by name, or without names by position."""
        wanted, names = set(needed), self.labels if table.labels is None else table.labels
        if len(names) != table.width:
            hint = " A flat list or array is one column: write one row as [row]."
            raise ValueError(
                f"X has {table.width} column{'s' * (table.width != 1)} but the model was fitted on "
                f"{len(names)}: {listing(names)}. Pass those, in that order."
                f"{hint * (table.width == 1)}"
            )
        check_unique([name for name in names if name in wanted], "X")
        place = {name: k for k, name in enumerate(names)}
        if missing := [name for name in needed if name not in place]:
            raise ValueError(
                f"X is missing columns that the model uses: {listing(missing)}. It has "
                f"{listing(names) or 'none'}. Columns are matched by name: add or rename them, or "
                "pass a NumPy array with the columns in training order."
            )
        return {j: place[name] for j, name in enumerate(self.labels) if name in wanted}

    def expand(self, values: Array) -> Array:
        """Turn what `read` gives into encoded columns. Plain numbers come back as they are."""
        if not any(column.levels or column.gaps for column in self.columns):
            return values
        encoded = np.zeros((len(values), len(self.names)), order="F")
        for j, column in enumerate(self.columns):
            column.expand(values[:, j], encoded[:, self.starts[j] : self.starts[j + 1]])
        return encoded
