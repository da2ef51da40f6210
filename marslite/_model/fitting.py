"""From a checked sample to a model: grow, prune, select a size, and fit the coefficients."""

import math
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from marslite._data.restrictions import allowed_by_number, linear_by_number, linear_names
from marslite._data.sample import Sample
from marslite._model.families import GAUSSIAN, Family, Fit, fit_path
from marslite._model.printing import tracer
from marslite.backward import Backward, backward_pass, least_squares
from marslite.basis import Array, Term, basis_matrix
from marslite.forward import Forward, forward_pass
from marslite.limits import check_memory, check_values
from marslite.settings import Settings


def fit_fields(
    sample: Sample,
    *,
    linear: Iterable[str | int] = (),
    allowed: Callable[[tuple[str, ...]], bool] | None = None,
    ridge: float | None = None,
    trace: bool = False,
    resizable: bool = True,
    **options: Any,
) -> dict[str, Any]:
    """Return the fields of a Model. `options` are those of `Settings`.

    A model keeps no rows, so a family's coefficients are fitted now for every size that `resize`
    may be asked for. `resizable=False` saves that work.
    """
    schema, settings, family = sample.schema, Settings(**options), sample.schema.response.family
    if trace not in (True, False):
        raise TypeError(f"trace must be True or False, not {trace!r}.")
    ridge, straight = _checked_ridge(ridge, family), linear_names(schema, linear)
    no_knots = linear_by_number(schema, straight)
    n_indicators = len(schema.names) - sum(not column.levels for column in schema.columns)
    try:
        check_memory(len(sample), len(schema.names), settings, n_indicators)  # before X is built
    except ValueError as error:
        raise ValueError(f"{error}{schema.note_on_levels}") from None
    check_values(sample.X, sample.y, schema.names, settings.degree, no_knots)
    forward = forward_pass(
        sample.X,
        sample.y,
        weights=sample.weights,
        names=schema.names,
        linear=no_knots,
        allowed=allowed_by_number(schema, allowed),
        on_step=tracer() if trace else lambda step: None,
        **vars(settings),
    )
    R, penalty = forward.triangle, settings.knot_penalty(len(schema.names))
    backward = backward_pass(
        R[:, :-1],
        R[:, -1],
        n_rows=len(sample),
        penalty=penalty,
        textbook=settings.textbook,
        n_lines=forward.n_lines,
    )
    size = backward.best_size(forward.max_terms) if settings.prune else len(forward.terms)
    fits = {}
    if family is not GAUSSIAN:
        subsets = [s for s in backward.subsets if resizable or len(s) in (1, size)]
        B = basis_matrix(forward.terms, sample.X)
        path = fit_path(family, B, sample.y, subsets, sample.weights, ridge)
        fits = {len(fit.coef): fit for fit in path}
    terms, coef = select(forward, backward, fits, size)
    return {
        "terms": terms,
        "coef": coef,
        "forward": forward,
        "backward": backward,
        "fits": fits,
        "settings": settings,
        "linear": straight,
        "ridge": ridge,
        "restricted": allowed is not None,
        "weighted": sample.weights is not None,
        "n_rows": len(sample),
    }


def select(
    forward: Forward, backward: Backward, fits: dict[int, Fit], size: int
) -> tuple[tuple[Term, ...], Array]:
    """Return the terms and the coefficients of one size on the pruning path."""
    subset = backward.subsets[size - 1]
    coef = fits[size].coef if fits else least_squares(forward.triangle, subset)[0]
    return tuple(forward.terms[i] for i in subset), coef


def _checked_ridge(ridge: object, family: Family) -> float | None:
    if ridge is None:
        return None
    if family is GAUSSIAN:
        raise ValueError('Least squares has no ridge. Leave it out, or give a family="binomial".')
    if isinstance(ridge, bool) or not isinstance(ridge, Real) or not 0 < float(ridge) < math.inf:
        raise ValueError(f"ridge must be a finite number above 0, not {ridge!r}.")
    return float(ridge)
