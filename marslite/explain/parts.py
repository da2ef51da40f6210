"""A model's terms, and what each column or group of columns contributes."""

from collections.abc import Iterable
from dataclasses import asdict
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from marslite._data.sample import Sample, read_rows
from marslite._data.tables import read_table
from marslite._model.families import GAUSSIAN
from marslite._model.term_sum import TermSum, as_model
from marslite.backward import least_squares
from marslite.basis import Term
from marslite.gcv import gcv
from marslite.model import Model, fit
from marslite.search import TOLERANCE

Group = tuple[str, ...]  # the columns of a term


def basis(model: Any, X: Any) -> pd.DataFrame:
    """Return the basis matrix: the value of each selected term on each row of X.

    Examples
    --------
    >>> from marslite import explain, fit
    >>> explain.basis(fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5]), {"x": [1, 7]})
       intercept  h(x-3)  h(3-x)
    0        1.0     0.0     2.0
    1        1.0     4.0     0.0
    """
    model = as_model(model)
    sample, names = read_rows(model, X, empty_ok=True), list[str]()
    for name in map(str, model.terms):
        while name in names:  # your own column names can make two terms print alike
            name += "'"
        names.append(name)
    return pd.DataFrame(sample.basis(model.terms), sample.index, names, copy=False)


def groups(model: Any) -> dict[Group, list[int]]:
    """Group the positions of the terms by their columns: the intercept, single columns, pairs.

    Examples
    --------
    >>> from marslite import explain, fit
    >>> explain.groups(fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5]))
    {(): [0], ('x',): [1, 2]}
    """
    model = as_model(model)
    return _grouped(model, model.terms)


def contributions(model: Any, X: Any) -> pd.DataFrame:
    """Split each row's sum of terms into the intercept and a part for each of the `groups`.

    A part is zero where its hinges are, so compare it between rows, and not with zero. A product
    carries some of its columns' own effects too: `anova` separates them.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> X, y = datasets.load_ozone()
    >>> list(explain.contributions(fit(X[["humidity", "temp"]], y, degree=2, max_terms=5), X))
    ['intercept', 'temp', 'humidity:temp']
    """
    model = as_model(model)
    sample, grouped = read_rows(model, X, empty_ok=True), groups(model)
    parts = np.empty((len(sample), len(grouped)), order="F")
    for part, own in zip(parts.T, grouped.values(), strict=True):
        part[:] = sample.total([model.terms[i] for i in own], model.coef[own])
    return pd.DataFrame(parts, sample.index, _labels(grouped), copy=False)


def anova(model: Any, X: Any = None, *, weights: Any = None) -> pd.DataFrame:
    """Return how much each column matters by itself, and each interaction beyond that.

    A product of hinges is partly additive. On the rows of X, whatever its own columns can imitate
    separately is credited to them, so an interaction is uncorrelated with their main effects.
    Without X there is a row for each column, taken with all its products, on the training rows.

    Returns
    -------
    DataFrame
        `std` is the effect's standard deviation, and `n_terms` counts the terms that contribute.
        For a single column of a "gaussian" `Model`, `gcv_without` is the GCV when all those
        terms are removed and the rest fitted again: compare it with `model.gcv`.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> X, y = datasets.load_ozone()
    >>> model = fit(X[["humidity", "temp"]], y, degree=2, max_terms=5)
    >>> explain.anova(model, X)["std"].round(1).to_dict()
    {'humidity': 0.9, 'temp': 6.0, 'humidity:temp': 1.3}
    """
    model = as_model(model)
    grouped = groups(model)
    if X is not None:
        spreads = separate_effects(model, read_rows(model, X, weights=weights))
    elif isinstance(model, Model) and weights is None:
        spreads = {(name,): _spread(model, using(grouped, (name,))) for name in model.used_columns}
    else:
        raise TypeError("With weights, or for an average, anova needs the rows: pass X.")
    table = pd.DataFrame({"std": [*spreads.values()]}, pd.Index(_labels(spreads), name="columns"))
    own = {group: using(grouped, group) for group in spreads}
    if isinstance(model, Model) and model.family is GAUSSIAN:
        table["gcv_without"] = [np.nan if g[1:] else _gcv_without(model, own[g]) for g in own]
    table["n_terms"] = [*map(len, own.values())]
    lumped = X is None and any(term.degree > 1 for term in model.terms)
    return table.rename_axis("with products") if lumped else table


def separate_effects(model: TermSum, sample: Sample) -> dict[Group, float]:
    """Return the standard deviation of each effect, after moving all it can to simpler effects."""
    coef: dict[Term, float] = {}  # of the terms, and of every product of some of their factors
    for value, term in zip(model.coef, model.terms, strict=True):
        factors = sorted(term.factors, key=lambda factor: factor.column)
        for size in range(term.degree + 1):
            coef |= {t: coef.get(t, 0.0) for t in map(Term, combinations(factors, size))}
        coef[Term(tuple(factors))] += value
    terms, values = list(coef), np.array([*coef.values()])
    grouped, root, spreads = _grouped(model, terms), np.sqrt(sample.row_weights), {}
    for group in reversed(list(grouped)[1:]):
        subgroups = (each for size in range(len(group)) for each in combinations(group, size))
        simpler = [i for each in subgroups for i in grouped[each]]
        B = sample.basis(terms[i] for i in simpler) * root[:, None]
        effect = root * sample.total([terms[i] for i in grouped[group]], values[grouped[group]])
        lengths = np.linalg.norm(B, axis=0) + (~B.any(axis=0))  # so that units do not matter
        moved = np.linalg.lstsq(B / lengths, effect)[0] / lengths
        values[simpler] += moved
        spreads[group] = float(np.sqrt(np.mean((effect - B @ moved) ** 2)))
    return dict(reversed(spreads.items()))


def refit(model: Any, X: Any, y: Any, **changes: Any) -> Model:
    """Run `fit` afresh on X and y with a Model's settings, apart from `changes`.

    A model keeps neither its `weights` nor its `allowed` function. If it had them, pass them
    again, or pass None. For another size on the same pruning path, use `Model.resize`.

    Examples
    --------
    >>> from marslite import datasets, explain, fit
    >>> X, y = datasets.load_ozone()
    >>> explain.refit(fit(X, y, penalty=4), X, y, degree=2).settings.penalty
    4.0
    """
    if not isinstance(model := as_model(model), Model):
        raise TypeError("refit takes a single Model. For an average, call fit_average again.")
    for name, had in (("weights", model.weighted), ("allowed", model.restricted)):
        if had and name not in changes:
            raise ValueError(f"The model does not keep its {name}. Pass {name}= again, or None.")
    named = model.schema.named and read_table(X).labels is None
    reading = {"names": model.columns if named else None, "missing": model.schema.missing}
    fitting = {"family": model.family.name, "linear": model.linear, "ridge": model.ridge}
    options: dict[str, Any] = {**asdict(model.settings), **reading, **fitting, **changes}
    return fit(X, y, **options)


def _grouped(model: TermSum, terms: Iterable[Term]) -> dict[Group, list[int]]:
    found: dict[Group, list[int]] = {}
    for position, term in enumerate(terms):
        found.setdefault(model.term_columns(term), []).append(position)
    order = sorted(found, key=lambda names: (len(names), [*map(model.columns.index, names)]))
    return {names: found[names] for names in order}


def using(grouped: dict[Group, list[int]], names: Group) -> list[int]:
    """Return the positions of the terms that have all these columns, given a model's `groups`."""
    return sorted(i for group in filter(set(names).issubset, grouped) for i in grouped[group])


def _spread(model: Model, own: list[int]) -> float:
    # R's first row is the direction of the intercept, so leaving it out subtracts the mean.
    centred = model.forward.triangle[1:, np.take(model.subset, own)] @ model.coef[own]
    return float(np.linalg.norm(centred) / np.sqrt(model.n_rows))


def _gcv_without(model: Model, own: list[int]) -> float:
    others = tuple(np.delete(model.subset, own))
    rss = max(least_squares(model.forward.triangle, others)[1], TOLERANCE * model.forward.tss)
    return gcv(rss, model.n_rows, len(others), model.backward.penalty)


def _labels(grouped: Iterable[Group]) -> list[str]:
    """Name the groups like "humidity:temp", with quotes if your own names would make two alike."""
    labels = [":".join(names) or "intercept" for names in grouped]
    if len(set(labels)) == len(labels):
        return labels
    return [":".join(map(repr, names)) or "intercept" for names in grouped]
