"""`fit` and `Model`: the checked data goes through both passes, and a model comes out."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from marslite import display, storage, summary
from marslite.backward import Backward, backward_pass, least_squares
from marslite.basis import Array, Term
from marslite.forward import Forward, forward_pass
from marslite.importance import importance
from marslite.inputs import Schema, training_data
from marslite.limits import check_limits
from marslite.restrictions import allowed_by_number, linear_by_number, linear_names
from marslite.settings import Settings

CHUNK = 16_384  # rows predicted at a time: few enough to stay in the processor's cache


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted MARS model, made by `fit`. It cannot be changed, and it holds no training rows.

    Attributes
    ----------
    terms : tuple of Term
        The selected terms, intercept first.
    coef : ndarray
        A coefficient for each term.
    forward : Forward
        The forward pass: its `terms`, `steps` and `stop_reason`.
    backward : Backward
        The pruning path: `subsets`, `rss` and `gcv` for every size.
    schema : Schema
        The training columns: their names, ranges and levels.
    settings : Settings
        The settings as they were given.
    linear : tuple of str
        The columns that were given no knots.
    restricted : bool
        Whether the fit had an `allowed` function.
    weighted : bool
        Whether the fit had unequal weights.
    n_rows : int
        The number of training rows, without those of weight zero.
    """

    terms: tuple[Term, ...]
    coef: Array
    forward: Forward
    backward: Backward
    schema: Schema
    settings: Settings
    linear: tuple[str, ...]
    restricted: bool
    weighted: bool
    n_rows: int

    def __post_init__(self) -> None:
        for array in (self.coef, self.forward.triangle, self.backward.rss, self.backward.gcv):
            array.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()  # pickling and copying make the arrays writeable again

    @property
    def rss(self) -> float:
        """The residual sum of squares on the training rows."""
        return float(self.backward.rss[len(self.terms) - 1])

    @property
    def gcv(self) -> float:
        """The mean squared training error, inflated by a charge for the model's size."""
        return float(self.backward.gcv[len(self.terms) - 1]) if self.forward.tss else 0.0

    @property
    def r2(self) -> float:
        """The share of the variation in y that the model explains on the training rows."""
        return 1 - self.rss / float(self.backward.rss[0]) if self.forward.tss else 0.0

    @property
    def gcv_r2(self) -> float:
        """R2 with GCV in the place of RSS."""
        return 1 - self.gcv / float(self.backward.gcv[0]) if len(self.terms) > 1 else 0.0

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of the training columns."""
        return tuple(column.name for column in self.schema.columns)

    @property
    def used_columns(self) -> tuple[str, ...]:
        """The names of the columns that the selected terms use, in training order."""
        used = {name for term in self.terms for name in self.term_columns(term)}
        return tuple(name for name in self.columns if name in used)

    def term_columns(self, term: Term) -> tuple[str, ...]:
        """Return the names of a term's columns, in training order. A category counts as one."""
        sources = sorted({self.schema.sources[j] for j in term.columns})
        return tuple(self.schema.columns[source].name for source in sources)

    def predict(self, X: Any) -> Array:
        """Return a prediction for each row of X. Columns with names are matched by name.

        Examples
        --------
        >>> model = fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5])
        >>> model.predict({"x": [0.5, 10]}).round(6)
        array([2.5, 7. ])
        """
        matrix = self.schema.encode(X)
        result = np.zeros(len(matrix))
        for start in range(0, len(matrix), CHUNK):
            rows = slice(start, start + CHUNK)
            for coef, term in zip(self.coef, self.terms, strict=True):
                result[rows] += coef * term(matrix[rows])
        return result

    def resize(self, n_terms: int) -> "Model":
        """Return the model with `n_terms` terms on the pruning path, fitted by least squares.

        Examples
        --------
        >>> from marslite.datasets import load_ozone
        >>> fit(*load_ozone()).resize(2).terms
        (intercept, h(temp-58))
        """
        if n_terms not in self.backward.sizes:
            grown = len(self.forward.terms)
            raise ValueError(f"n_terms must be from 1 to the {grown} grown terms, not {n_terms!r}.")
        terms, coef = _select(self.forward, self.backward, int(n_terms))
        return replace(self, terms=terms, coef=coef)

    def importance(self) -> pd.DataFrame:
        """Rank the columns by their part in the pruning path, up to the selected size.

        `n_subsets` counts the subsets that use a column. `gcv` and `rss` add up the improvement
        that each of those subsets made on the one before, on a square-root scale whose largest
        value is 100. `gcv` can be negative, and none of the three is an effect size.

        Examples
        --------
        >>> from marslite.datasets import load_ozone
        >>> fit(*load_ozone()).importance().head(1).round(1)
                n_subsets    gcv    rss
        column...
        temp           11  100.0  100.0
        """
        return importance(self)

    def summary(self) -> summary.Summary:
        """Return what `print(model)` shows, with the terms and their coefficients."""
        return summary.Summary(f"{summary.coefficients(self)}\n\n{self}")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to a JSON file for `marslite.load`, which has an example.

        The file holds no training rows, though its knots, ranges and levels are values from them.
        If saving fails, a file that was there already stays whole.
        """
        storage.write(self, path)

    def __repr__(self) -> str:
        return summary.overview(self)

    def _repr_html_(self) -> str:
        return display.model_html(self)


def fit(
    X: Any,
    y: Any,
    *,
    degree: int = 1,
    max_terms: int | None = None,
    penalty: float | None = None,
    min_gain: float | None = None,
    min_span: int | None = None,
    end_span: int | None = None,
    weights: Any = None,
    linear: Iterable[str | int] = (),
    allowed: Callable[[tuple[str, ...]], bool] | None = None,
    prune: bool = True,
    textbook: bool = False,
    trace: bool = False,
) -> Model:
    """Fit MARS: grow a model in the forward pass, prune it, and select its size by GCV.

    Parameters
    ----------
    X : DataFrame, dict of columns, or 1-D or 2-D array
        The inputs. An array's columns are named x0, x1, and so on. A text or categorical column
        becomes an indicator for each level.
    y : Series, list or array
        The response: a number for each row.
    degree : int
        The most factors in one term. At 1 the model is additive; at 2 pairs of columns interact.
    max_terms : int
        Where the forward pass stops. The intercept counts one and every step two, even a step
        that adds a single term. The default is min(200, max(20, 2p)) + 1 for p columns.
    penalty : float
        What GCV charges for a knot. The default is 2 at degree 1, and otherwise 3.
    min_gain : float
        The forward pass stops when steps explain less than this share of the variation in y and
        could be noise. The default is 0.001; at 0 it runs to `max_terms`.
    min_span, end_span : int
        The number of rows between candidate knots, and the number at each end of a column that get
        no knot. The defaults are Friedman's formulas.
    weights : Series, list or array
        How much each row counts in least squares. Only their ratios matter, and a row of weight
        zero is dropped. They are not repeat counts: knots and GCV still go by the number of rows.
    linear : list of column names
        Columns that never get a knot.
    allowed : function
        It is given the tuple of a term's column names (one name or more), and returns whether
        there may be such a term. A product is reached only through an allowed parent.
    prune : bool
        False keeps all the grown terms, which can be one more than an even `max_terms`.
    textbook : bool
        True runs the algorithm as chapters 4 to 7 build it: every value is a candidate knot, and
        there are no spans, no crowding and no `min_gain`.
    trace : bool
        True prints each step of the forward pass as it is taken.

    Examples
    --------
    >>> from marslite.datasets import load_ozone
    >>> model = fit(*load_ozone())
    >>> len(model.terms), round(model.gcv, 5)
    (12, 14.61004)
    """
    settings = Settings(degree, max_terms, penalty, min_gain, min_span, end_span, prune, textbook)
    if trace not in (True, False):
        raise TypeError(f"trace must be True or False, not {trace!r}.")
    data = training_data(X, y, weights)
    schema, (n, p) = data.schema, data.X.shape
    straight = linear_names(schema, linear)
    no_knots = linear_by_number(schema, straight)
    check_limits(data.X, data.y, schema.names, settings, no_knots)
    forward = forward_pass(
        data.X,
        data.y,
        weights=data.weights,
        names=schema.names,
        linear=no_knots,
        allowed=allowed_by_number(schema, allowed),
        on_step=summary.tracer() if trace else lambda step: None,
        **vars(settings),
    )
    R = forward.triangle
    backward = backward_pass(
        R[:, :-1], R[:, -1], n_rows=n, penalty=settings.knot_penalty(p), textbook=textbook
    )
    size = backward.best_size(forward.max_terms) if prune else len(forward.terms)
    terms, coef = _select(forward, backward, size)
    restricted, weighted = allowed is not None, data.weights is not None
    return Model(
        terms, coef, forward, backward, schema, settings, straight, restricted, weighted, n
    )


def load(path: str | os.PathLike[str]) -> Model:
    """Read a model that `Model.save` wrote. A damaged or edited file raises a ValueError.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5]).save(f"{folder}/model.json")
    ...     model = load(f"{folder}/model.json")
    >>> model.predict({"x": [10]}).round(6)
    array([7.])
    """
    return Model(**storage.read(path))


def _select(forward: Forward, backward: Backward, size: int) -> tuple[tuple[Term, ...], Array]:
    subset = backward.subsets[size - 1]
    return tuple(forward.terms[i] for i in subset), least_squares(forward.triangle, subset)[0]
