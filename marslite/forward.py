"""The forward pass: grow a model greedily, by a pair of hinges at each step (chapters 4 and 5)."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array, Factor, Term, as_matrix, printing_slack
from marslite.fast_search import FastSearch
from marslite.projection import Projection
from marslite.search import LINEAR, TOLERANCE, Candidate, Parents, Search
from marslite.settings import Settings

CROWDING_STEPS = 7  # only a small model is asked to spread its knots out (chapter 8, rule 7)
CLEAR_GAIN = 30  # times the noise variance; a searched knot gains about 10 times by luck

Allowed = Callable[[tuple[int, ...]], bool]


@dataclass(frozen=True)
class Step:
    """One step: `parent` times hinges of `column` at `knot` (None for a linear factor)."""

    parent: Term
    column: int
    knot: float | None
    terms: tuple[Term, ...]  # those that it added
    gain: float  # the fall in RSS
    rss: float  # after the step


@dataclass(frozen=True, eq=False)
class Forward:
    """The grown terms (intercept first), the steps that added them, and why the pass stopped."""

    terms: tuple[Term, ...]
    steps: tuple[Step, ...]
    stop_reason: str
    tss: float
    triangle: Array = field(repr=False)  # a few rows that stand in for [B, y]: see backward_pass
    max_terms: int  # the number of slots that the pass had
    n_lines: int = 0  # how many straight lines it started from


def forward_pass(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: Array | None = None,
    names: Sequence[str] | None = None,
    linear: Collection[int] = (),
    allowed: Allowed = lambda columns: True,
    on_step: Callable[[Step], None] = lambda step: None,
    search: type[Search] = FastSearch,
    **options: Any,
) -> Forward:
    """Grow a model from the intercept, taking the best step each time.

    `options` are settings of `marslite.fit`, such as degree, max_terms and textbook. Unlike `fit`,
    this does not check the data, and `linear` and `allowed` speak of columns by number.

    Examples
    --------
    >>> x = np.arange(9)
    >>> forward_pass(x, abs(x - 3), names=["x"]).terms
    (intercept, h(x-3), h(3-x))
    """
    X, settings = np.asfortranarray(as_matrix(X)), Settings(**options)
    names = [f"x{j}" for j in range(X.shape[1])] if names is None else names
    max_terms = settings.term_limit(len(names))
    fit = Projection(np.asarray(y, dtype=float), weights, capacity=max_terms + 1)
    searcher = search(X, settings, linear)
    parents: Parents = {Term(): partners(Term(), len(names), settings.degree, allowed)}
    steps: list[Step] = []
    small_steps = 0  # in a row
    while not (reason := stop_reason(fit, len(steps), small_steps, max_terms, settings)):
        crowding = len(steps) < CROWDING_STEPS and not settings.textbook
        best = winner(searcher.ranked(parents, fit, crowding), parents, fit)
        if best is None:
            reason = "no candidate was left"
            break
        step = take_step(best, fit, X, names)
        steps.append(step)
        on_step(step)
        for term in step.terms:
            parents[term] = partners(term, len(names), settings.degree, allowed)
        small_steps = small_steps + 1 if is_small(step, fit, settings) else 0

    steps = steps[: len(steps) - small_steps]  # small steps at the end are undone
    terms = (Term(), *(term for step in steps for term in step.terms))
    return Forward(terms, tuple(steps), reason, fit.tss, fit.triangle(len(terms)), max_terms)


def partners(parent: Term, n_columns: int, degree: int, allowed: Allowed) -> list[int]:
    """List the columns that a term may be multiplied by: none that it has already (chapter 5)."""
    if parent.degree >= degree:
        return []
    used = parent.columns
    return [j for j in range(n_columns) if j not in used and allowed((*used, j))]


def winner(ranked: Iterator[Candidate], parents: Parents, fit: Projection) -> Candidate | None:
    """Pick the best score, without letting rounding error choose (chapter 8).

    A tie goes to the earlier parent, then the earlier column, then the higher knot.
    """
    best = next(ranked, None)
    if best is None:
        return None
    exact_fit = fit.rss - TOLERANCE * fit.tss  # all candidates that gain this much are equally good
    good_enough = min(best.score - TOLERANCE * fit.rss, exact_fit)
    tied = list(takewhile(lambda candidate: candidate.score >= good_enough, ranked))
    if not tied:
        return best
    age = {parent: k for k, parent in enumerate(parents)}
    return min([best, *tied], key=lambda c: (age[c.parent], c.column, -c.knot))


def new_factors(candidate: Candidate, X: Array, names: Sequence[str]) -> list[Factor]:
    """Return a candidate's linear factor, or its pair with the upper hinge first."""
    j, x = candidate.column, X[:, candidate.column]
    knot = float(x.min()) if candidate.knot == LINEAR else candidate.knot
    slack = printing_slack(x, knot)
    if candidate.knot == LINEAR:
        return [Factor(j, names[j], "linear", knot, slack)]
    return [Factor(j, names[j], "upper", knot, slack), Factor(j, names[j], "lower", knot, slack)]


def take_step(candidate: Candidate, fit: Projection, X: Array, names: Sequence[str]) -> Step:
    """Add a candidate's terms to the fit, leaving out any that the model spans already.

    If the model has the line, the upper hinge makes the lower one redundant (chapter 8, rule 5).
    Otherwise the search has found that the terms are new, so we ask for next to no novelty.
    """
    parent, rss_before = candidate.parent, fit.rss
    b, added = fit.root * parent(X), []
    for factor in new_factors(candidate, X, names):
        in_doubt = factor.kind == "lower" and not candidate.line_is_new
        if fit.add(b * factor(X), tolerance=TOLERANCE if in_doubt else TOLERANCE**2):
            added.append(parent * factor)
    knot = None if candidate.knot == LINEAR else candidate.knot
    gain = max(0.0, rss_before - fit.rss)
    return Step(parent, candidate.column, knot, tuple(added), gain, fit.rss)


def is_exact(fit: Projection) -> bool:
    """Say whether all that is left to explain is rounding error."""
    return fit.rss <= TOLERANCE * fit.tss


def is_small(step: Step, fit: Projection, settings: Settings) -> bool:
    """Say whether the step just taken explained little, and could be luck (chapter 8)."""
    if is_exact(fit) and fit.size < fit.n_rows:  # exact with rows to spare is not luck
        return False
    noise_variance = (step.rss + step.gain) / fit.n_rows  # the training error before the step
    return step.gain < settings.gain_limit * fit.tss and step.gain < CLEAR_GAIN * noise_variance


def stop_reason(
    fit: Projection, n_steps: int, small_steps: int, max_terms: int, settings: Settings
) -> str | None:
    """Return why the pass must stop now, or None if it may go on (chapters 4 and 8)."""
    if fit.tss == 0:
        return "y is constant"
    if 1 + 2 * n_steps >= max_terms:  # a step uses two slots, even when it adds one term (rule 6)
        return f"it reached max_terms = {max_terms}"
    if is_exact(fit):
        return "the fit is exact"
    if small_steps >= settings.degree:  # a product may pay nothing until its last factor
        return f"the gain fell below min_gain = {settings.gain_limit:g}"
    return None
