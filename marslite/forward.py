"""The forward pass: grow a model greedily, by a pair of hinges at each step (chapters 4 and 5).

Chapter 8's `forward` is `Growth.run`, and its `best_pair` is `Growth.winner`. Start with those, and
`take_step`. The guards, crowding, small steps and the new start from lines are all off when
`textbook` is True. `search` explains `fit` and LINEAR, and `Settings` fills in the defaults.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marslite._model.rounding import printing_slack
from marslite.backward import backward_pass
from marslite.basis import Array, Factor, Term, as_matrix
from marslite.fast_search import FastSearch
from marslite.gcv import gcv
from marslite.projection import Projection
from marslite.search import LINEAR, TOLERANCE, Candidate, Search, is_clear, rests_on_few_rows
from marslite.settings import Settings

CROWDING_STEPS = 7  # only a small model is asked to spread its knots out (appendix B, rule 7)
ANY_NOVELTY = 1e-20  # rounding gives a share near 1e-30; a sound hinge over an x of 1e9 has 1e-18
FAR_BEHIND = 1.2  # a model's GCV must be this many times linear regression's to warrant a new start
SPARE_ROWS = 5  # with fewer rows than this left over, a linear regression can fit well by luck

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
    triangle: Array = field(repr=False)  # [B, y], boiled down: see backward_pass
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
    >>> import numpy as np
    >>> from marslite.forward import forward_pass
    >>> x = np.arange(9)
    >>> forward_pass(x, abs(x - 3), names=["x"]).terms
    (intercept, h(x-3), h(3-x))
    """
    X, y, settings = as_matrix(X), np.asarray(y, dtype=float), Settings(**options)
    names = [f"x{j}" for j in range(X.shape[1])] if names is None else names

    def grow(lines: list[int]) -> Growth:
        growth = Growth(X, y, weights, names, settings, allowed, on_step, lines)
        growth.run(search(X, settings, linear))
        return growth

    first = grow([])
    if settings.textbook or first.is_exact():
        return first.result()
    lines = missed_lines(X, first.parents[Term()], first.fit, first.best_gcv())
    if not lines or 1 + 2 * len(lines) > (settings.max_terms or np.inf):
        return first.result()
    return min(first, grow(lines), key=Growth.best_gcv).result()


class Growth:
    """A model as it grows. It starts with the intercept, and a line for each column in `lines`."""

    def __init__(
        self,
        X: Array,
        y: Array,
        weights: Array | None,
        names: Sequence[str],
        settings: Settings,
        allowed: Allowed,
        on_step: Callable[[Step], None],
        lines: list[int],
    ) -> None:
        self.X, self.names, self.settings = X, names, settings
        self.allowed, self.on_step, self.n_lines = allowed, on_step, len(lines)
        self.max_terms = settings.max_terms or settings.term_limit(len(names)) + 2 * len(lines)
        self.may_double = settings.max_terms is None and not settings.textbook
        self.fit = Projection(y, weights, capacity=self.max_terms + 1)
        self.parents = {Term(): self.partners(Term())}
        self.steps: list[Step] = []
        self.small_steps = 0  # in a row
        self.passed_over: set[tuple[Term, int, float]] = set()
        for column in lines:
            self.take_step(Candidate(0.0, Term(), column, LINEAR, line_is_new=True))

    def run(self, search: Search) -> None:
        """Take the best step, again and again, until there is a reason to stop."""
        while not (reason := self.reason_to_stop()):
            crowding = len(self.steps) < CROWDING_STEPS and not self.settings.textbook
            best = self.winner(search.ranked(self.parents, self.fit, crowding))
            if best is None:
                reason = "no candidate was left"
                break
            step = self.take_step(best)
            self.small_steps = self.small_steps + 1 if self.is_small(step) else 0
            if self.may_double and self.is_full() and self.deserves_more_room(step):
                self.max_terms, self.may_double = 2 * self.max_terms - 1, False
                self.fit.make_room(self.max_terms + 1)
        self.stop_reason = reason

    def partners(self, parent: Term) -> list[int]:
        """List the columns that a term may be multiplied by: none that it has (chapter 5)."""
        if parent.degree >= self.settings.degree:
            return []
        used = parent.columns
        return [j for j in range(len(self.names)) if j not in used and self.allowed((*used, j))]

    def winner(self, ranked: Iterator[Candidate]) -> Candidate | None:
        """Pick the best safe candidate, without letting rounding error choose (appendix B).

        A tie goes to the earlier parent, then the earlier column, then the higher knot.
        """
        best = next(filter(self.is_safe, ranked), None)
        if best is None:
            return None
        exact_fit = self.fit.rss - TOLERANCE * self.fit.tss  # any gain above this is as good
        good_enough = min(best.score - TOLERANCE * self.fit.rss, exact_fit)
        tied = list(filter(self.is_safe, takewhile(lambda c: c.score >= good_enough, ranked)))
        age = {parent: k for k, parent in enumerate(self.parents)}
        return min([best, *tied], key=lambda c: (age[c.parent], c.column, -c.knot))

    def is_safe(self, candidate: Candidate) -> bool:
        """Pass over, for good, a candidate that rests on a few rows (chapter 5)."""
        if not self.settings.cautious:  # degree is 1, or textbook is True, or max_share is 1
            return True
        which = candidate.parent, candidate.column, candidate.knot
        if which in self.passed_over:
            return False
        if rests_on_few_rows(candidate, self.X, self.fit, self.settings.share_limit):
            self.passed_over.add(which)
            return False
        return True

    def new_factors(self, candidate: Candidate) -> list[Factor]:
        """Return a candidate's linear factor, or its pair with the upper hinge first."""
        j, x = candidate.column, self.X[:, candidate.column]
        knot = float(x.min()) if candidate.knot == LINEAR else candidate.knot
        name, slack = self.names[j], printing_slack(x, knot)
        if candidate.knot == LINEAR:
            return [Factor(j, name, "linear", knot, slack)]
        return [Factor(j, name, "upper", knot, slack), Factor(j, name, "lower", knot, slack)]

    def take_step(self, candidate: Candidate) -> Step:
        """Add a candidate's terms, leaving out any that the model spans already (chapter 4).

        `fit.add` takes a term if its share of novelty is above a limit. The search found the step
        new, so ANY_NOVELTY will usually do. But if the model has the line, the upper hinge makes
        the lower one spare (chapter 3), and the stricter TOLERANCE keeps it out. We still offer it,
        because an outlier in x can make a line that the model lacks look like one that it has.
        """
        parent, rss_before = candidate.parent, self.fit.rss
        added = []
        for factor in self.new_factors(candidate):
            term, in_doubt = parent * factor, factor.kind == "lower" and not candidate.line_is_new
            if self.fit.add(term(self.X), TOLERANCE if in_doubt else ANY_NOVELTY):
                self.parents[term] = self.partners(term)
                added.append(term)
        knot = None if candidate.knot == LINEAR else candidate.knot
        gain = max(0.0, rss_before - self.fit.rss)
        step = Step(parent, candidate.column, knot, tuple(added), gain, self.fit.rss)
        self.steps.append(step)
        self.on_step(step)
        return step

    def is_small(self, step: Step) -> bool:
        """Say whether the step just taken explained little, and could be luck (appendix B)."""
        if self.is_exact() and self.fit.size < self.fit.n_rows:  # with rows to spare: not luck
            return False
        if self.n_lines and self.settings.min_gain is None:
            # Lines explain so much that any bend looks little, so we ask only whether it is luck.
            # They also use up many rows, so we estimate the noise from those that are left.
            return not is_clear(step.gain, step.rss / max(1, self.fit.n_rows - self.fit.size))
        return self.is_little(step) and self.could_be_luck(step)

    def deserves_more_room(self, step: Step) -> bool:
        """Say whether a step was neither little nor luck. Then the default max_terms doubles."""
        return not self.is_little(step) and not self.could_be_luck(step)

    def is_little(self, step: Step) -> bool:
        """Say whether a step explained under a thousandth of TSS, or the user's `min_gain`."""
        return step.gain < self.settings.gain_limit * self.fit.tss

    def could_be_luck(self, step: Step) -> bool:
        """Say whether noise could give this gain, if all the error before the step was noise."""
        return not is_clear(step.gain, noise_variance=(step.rss + step.gain) / self.fit.n_rows)

    def is_exact(self) -> bool:
        """Say whether all that is left to explain is rounding error."""
        return self.fit.rss <= TOLERANCE * self.fit.tss

    def is_full(self) -> bool:
        """Say whether the slots are used up. A step uses two, even for one term (chapter 4)."""
        return 1 + 2 * len(self.steps) >= self.max_terms

    def reason_to_stop(self) -> str | None:
        """Return why the pass must stop now, or None if it may go on (chapters 4 and 8)."""
        if self.fit.tss == 0:
            return "y is constant"
        if self.is_full():
            steps = "1 step" if len(self.steps) == 1 else f"{len(self.steps)} steps"
            return f"it took the {steps} that max_terms = {self.max_terms} allows"
        if self.is_exact():
            return "the fit is exact"
        # A product may gain nothing until its last factor, so we allow a small step for each one.
        if self.small_steps >= self.settings.degree:
            if self.n_lines:
                return "it started again from straight lines, and further gains were small"
            return f"the gain fell below min_gain = {self.settings.gain_limit:g}"
        return None

    def best_gcv(self) -> float:
        """Return the lowest GCV that the model had as it grew, at the usual penalty."""
        scores, size = [gcv(self.fit.tss, self.fit.n_rows, 1)], 1
        for step in self.steps:
            size += len(step.terms)
            scores.append(gcv(step.rss, self.fit.n_rows, size, n_lines=min(size - 1, self.n_lines)))
        return min(scores)

    def result(self) -> Forward:
        """Return the grown model. Small steps at its end led nowhere, so they go (appendix B)."""
        steps = tuple(self.steps[: len(self.steps) - self.small_steps])
        terms = (Term(), *(term for step in steps for term in step.terms))
        tss, triangle = self.fit.tss, self.fit.triangle(len(terms))
        return Forward(terms, steps, self.stop_reason, tss, triangle, self.max_terms, self.n_lines)


def missed_lines(X: Array, columns: list[int], grown: Projection, grown_gcv: float) -> list[int]:
    """Return the columns to start again from, if the forward pass fell far behind (appendix B).

    One step at a time, it cannot see that y holds end - start, since neither column helps alone.
    Linear regression can, so we ask whether it beats our GCV on y. If y holds a large hinge too, it
    will not. So we also regress our residual on the columns, and ask whether that beats predicting
    a residual of zero, whose error is RSS / n.
    """
    n = grown.n_rows
    if not columns or n < 1 + len(columns) + SPARE_ROWS:
        return []
    rss_on_y, rss_on_residual = grown.rss_of_lines(X, columns)
    if far_behind(grown_gcv, gcv(rss_on_y, n, 1 + len(columns), penalty=0), n):
        return fewest_lines(X, columns, grown.centred, grown)
    if far_behind(grown.rss / n, gcv(rss_on_residual, n, 1 + len(columns), penalty=0), n):
        return fewest_lines(X, columns, grown.residual, grown)
    return []


def far_behind(ours: float, theirs: float, n_rows: int) -> bool:
    """Say whether our error for each row is well above that of the lines, and not by luck."""
    return ours > FAR_BEHIND * theirs and is_clear(n_rows * (ours - theirs), noise_variance=theirs)


def fewest_lines(X: Array, columns: list[int], target: Array, grown: Projection) -> list[int]:
    """Fit the target by a line for each column, and prune to the fewest as good as all."""
    unweighted = target / grown.root  # a new Projection will multiply it by the root again
    fit = Projection(unweighted, grown.weights, capacity=1 + len(columns))
    added = [j for j in columns if fit.add(X[:, j] - X[:, j].min(), TOLERANCE)]
    R = fit.triangle(fit.size)
    path = backward_pass(R[:, :-1], R[:, -1], penalty=0, n_rows=fit.n_rows)
    # Not `best_size`: at no penalty it keeps idle lines, and the new pass can add what we leave.
    subset = path.subsets[np.flatnonzero(path.gcv <= path.gcv[-1])[0]]
    return [added[m - 1] for m in reversed(path.removed) if m in subset]  # term 0 is the intercept
