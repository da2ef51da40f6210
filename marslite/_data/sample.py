"""The user's rows, read and checked once, and then passed to whatever needs them."""

import re
from collections.abc import Collection, Iterable, Iterator, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from marslite import limits
from marslite._data.cells import Cells, Codes
from marslite._data.levels import order_levels
from marslite._data.response import Response, find_classes, read_weights, refuse_gaps, spread_of
from marslite._data.schema import Column, Schema
from marslite._data.tables import Table, check_same_rows, check_unique, read_beside, read_table
from marslite._model.families import BINOMIAL, find_family
from marslite.basis import Array

# pandas calls a column with no heading "Unnamed: 0". Tidying the headings can make that
# "unnamed_0", and a pipeline "remainder__Unnamed: 0".
_NO_HEADING = re.compile(r"^$|(^|__)unnamed[:_ ]+\d", re.IGNORECASE)
NO_Y = ...  # X is to be read alone. Not None, which a user can pass for y by mistake
_NO_ROWS = "X has no rows. Check how the table was read and filtered."
_TEXT_CODES = "Give text that stands for a gap to read_csv, as na_values=."


@dataclass(frozen=True, eq=False)
class Sample:
    """Checked rows. Those of weight zero are gone, and their cells were never read."""

    schema: Schema
    values: Array  # a column for each of the user's: see `Column.read`
    y: Array  # zeros, if none was given
    weights: Array | None  # with mean 1, or None if all are equal
    kept: Codes  # each row's position among the user's rows
    given: Table  # the user's rows without their cells: how many, and their labels

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def X(self) -> Array:
        """The encoded columns, which terms are made of."""
        if (size := self.y.nbytes * len(self.schema.names)) > limits.MEMORY_LIMIT:
            raise ValueError(
                f"These {len(self):,} rows would take {size / 1e9:.1f} GB of memory once encoded, "
                f"and the limit is {limits.MEMORY_LIMIT / 1e9:g} GB (marslite.limits.MEMORY_LIMIT)."
                f" Pass fewer rows or levels.{self.schema.note_on_levels}"
            )
        return self.schema.expand(self.values)

    @property
    def row_weights(self) -> Array:
        """The weights, or ones."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def n_given(self) -> int:
        """The number of rows that the user passed."""
        return len(self.given)

    @property
    def index(self) -> Any:
        """The rows' labels, or their positions if the user gave none."""
        return _labels(self.given, self.kept)

    def take(self, rows: NDArray[Any]) -> "Sample":
        """Return some rows, given as positions or as a mask, with the same schema."""
        weights = None if self.weights is None else _mean_one(self.weights[rows])
        values = np.asfortranarray(self.values[rows])
        return replace(self, values=values, y=self.y[rows], weights=weights, kept=self.kept[rows])

    def with_response(self, y: Array, family: str = "gaussian") -> "Sample":
        """Return the same rows with another y."""
        y, kind = np.asarray(y, dtype=float), find_family(family)
        response = Response(kind, spread=spread_of(y, kind))
        return replace(self, schema=replace(self.schema, response=response), y=y)

    def beside(self, values: Any, what: str) -> Cells:
        """Read another of the user's columns, such as groups, on these rows."""
        return read_beside(self.given, values, what).cells(0, what).take(self.kept)

    def groups(self, labels: Any) -> Codes:
        """Number the groups that these rows belong to, from 0."""
        codes = self.beside(labels, "groups").distinct()[0]
        refuse_gaps(codes < 0, "groups", self.index)
        return codes

    def refuse_copy(self, y: Any, classes: bool = True) -> None:
        """Refuse a y that was left in X under its own name, as it is or as other labels."""
        target = read_table(y, "y")
        if not target.labels or (name := target.labels[0]) not in self.schema.labels:
            return
        x = self.values[:, self.schema.position(name)]
        if classes or self.schema.column(name).levels:
            codes = self.beside(target, "y").distinct()[0]
            pairs = np.unique(np.column_stack([x, codes]), axis=0)
            same = len(pairs) == len(np.unique(x)) == len(np.unique(codes))
        else:
            same = np.array_equal(x, self.y)
        if same:
            raise ValueError(
                f"Column {name!r} is y itself, so the model would only copy it. "
                f"Leave it out: X.drop(columns={name!r})."
            )


def read_sample(
    X: Any,
    y: Any = NO_Y,
    weights: Any = None,
    *,
    names: Iterable[str] | None = None,
    family: str = "gaussian",
    missing: Any = (),
) -> Sample:
    """Check the user's training data, and learn its schema. Without y, X alone is read.

    Examples
    --------
    >>> from marslite._data.sample import read_sample
    >>> sample = read_sample([10, 20, 30], [1, 2, 3], weights=[1, 0, 3])
    >>> sample.schema.names, sample.y, sample.weights
    (('x0',), array([1., 3.]), array([0.5, 1.5]))
    """
    table, response = _with_headings(read_table(X), names), Response(find_family(family))
    target, kept, scaled = _counted_rows(table, y, weights)
    missing = list(missing) if isinstance(missing, Set | Iterator) else missing
    codes = Cells(np.ravel(missing).astype(object), title="missing").numbers(remedy=_TEXT_CODES)
    missing = tuple(codes[~np.isnan(codes)].tolist())
    outcome = np.zeros(len(kept))
    if target is not None:
        cells, index = _response_cells(target, kept), _labels(target, kept)
        classes = find_classes(cells, missing, index) if response.family is BINOMIAL else ()
        response = replace(response, name=(target.labels or "y")[0], classes=classes)
        outcome = _read_response(response, cells, missing, index)
        response = replace(response, spread=spread_of(outcome, response.family))
    values, columns = _learn_columns(table, kept, outcome, scaled, missing)
    schema = Schema(columns, table.labels is not None, response, missing)
    check_unique(schema.names, "With its indicators, X")
    sample = Sample(schema, values, outcome, scaled, kept, replace(table, columns=[]))
    if target is not None:
        sample.refuse_copy(target, classes=response.family is BINOMIAL)
    return sample


def reading_options(settings: dict[str, Any]) -> dict[str, Any]:
    """Take out of the keywords of `fit` those that `read_sample` needs."""
    return {key: settings.pop(key) for key in ("names", "family", "missing") if key in settings}


def read_rows(
    model: Any,
    X: Any,
    y: Any = NO_Y,
    weights: Any = None,
    *,
    columns: Collection[str] | None = None,
    empty_ok: bool = False,
) -> Sample:
    """Check rows for a fitted model. Only `columns` are read, by default those that it uses."""
    schema: Schema = model.schema
    table = read_table(X, wanted=schema.labels)
    if not (len(table) or empty_ok):
        raise ValueError(_NO_ROWS)
    target, kept, scaled = _counted_rows(table, y, weights)
    values = schema.read(table, model.used_columns if columns is None else columns, kept)
    outcome = np.zeros(len(kept))
    if target is not None:
        cells = _response_cells(target, kept)
        outcome = _read_response(schema.response, cells, schema.missing, _labels(target, kept))
    return Sample(schema, values, outcome, scaled, kept, replace(table, columns=[]))


def _with_headings(table: Table, names: Iterable[str] | None) -> Table:
    """Give an array's columns their `names`, and check the names of any table."""
    if names is not None:
        given = (names,) if isinstance(names, str) else tuple(map(str, names))
        if table.labels not in (None, given):
            raise ValueError("X has column names of its own. Leave out names, or rename them in X.")
        if len(given) != table.width:
            raise ValueError(f"names has {len(given)} names, but X has {table.width} columns.")
        table = replace(table, labels=given)
    if not len(table):
        raise ValueError(_NO_ROWS)
    if not table.width:
        raise ValueError("X has no columns: there is nothing to fit.")
    check_unique(table.names, "X")
    for name in filter(_NO_HEADING.search, table.names):
        raise ValueError(
            f"Column {name!r} had no heading, and is probably the row numbers saved with the file. "
            "Drop the column, or read the file with index_col=0. If it holds data, give it a name."
        )
    return table


def _counted_rows(table: Table, y: Any, weights: Any) -> tuple[Table | None, Codes, Array | None]:
    """Line y and the weights up with X. Return y, and the rows that count with their weights."""
    if y is None:
        raise TypeError("y must hold the response, a value for each row of X, but is None.")
    target = None if y is NO_Y else read_beside(table, y, "y")
    if weights is None:
        return target, np.arange(len(table)), None
    column = read_beside(table, weights, "weights")
    if target is not None:
        check_same_rows(target, "y", column, "weights")
    scaled = read_weights(column.cells(0, "weights"))
    kept = np.flatnonzero(scaled)
    return target, kept, _mean_one(scaled[kept])


def _mean_one(weights: Array) -> Array | None:
    return None if (weights == weights[:1]).all() else weights / float(weights.mean())


def _labels(table: Table, kept: Codes) -> Any:
    if table.index is None:
        return kept
    return table.index if np.array_equal(kept, np.arange(len(table))) else table.index[kept]


def _response_cells(target: Table, kept: Codes) -> Cells:
    return target.cells(0, f"y (column {target.labels[0]!r})" if target.labels else "y", kept)


def _read_response(
    response: Response, cells: Cells, missing: tuple[float, ...], index: Any
) -> Array:
    y = np.array(response.read(cells, missing))  # a copy, which the user cannot change under us
    refuse_gaps(np.isnan(y), cells.title, index)
    return y


def _learn_columns(
    table: Table, kept: Codes, y: Array, weights: Array | None, missing: tuple[float, ...]
) -> tuple[Array, tuple[Column, ...]]:
    """Return the values of the training columns, and what each of them holds."""
    values, shown = np.empty((len(kept), table.width), order="F"), {}
    for j, name in enumerate(table.names):
        values[:, j], shown[j] = table.cells(j, f"Column {name!r}", kept).interpret(missing)
    categorical = [j for j in shown if shown[j]]
    orders = order_levels(values, categorical, y, weights) if categorical else {}
    columns = []
    for j, name in enumerate(table.names):
        filled = ~np.isnan(values[:, j])
        x = values[:, j][filled]
        gaps = len(filled) - len(x)
        if j not in orders:
            columns.append(Column(name, (), *_range_and_median(x), gaps))
            continue
        values[filled, j] = codes = np.argsort(orders[j])[x.astype(np.intp)]
        counts = np.bincount(codes, None if weights is None else weights[filled])
        levels, shares = tuple(shown[j][k] for k in orders[j]), (counts / counts.sum()).tolist()
        columns.append(Column(name, levels, gaps=gaps, shown=tuple(shown[j]), shares=tuple(shares)))
    return values, tuple(columns)


def _range_and_median(x: Array) -> tuple[float, float, float]:
    if not len(x):
        return 0.0, 0.0, 0.0
    x.sort()
    below, above = float(x[(len(x) - 1) // 2]), float(x[len(x) // 2])
    return float(x[0]), float(x[-1]), below / 2 + above / 2
