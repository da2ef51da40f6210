"""The backward pass: remove terms one at a time, and keep the best of each size (chapter 6)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array
from marslite.gcv import gcv
from marslite.projection import Projection, Triangle
from marslite.search import TOLERANCE, is_clear

FAR_BEHIND = 1.2  # a model's GCV must be this many times linear regression's to warrant a new start
SPARE_ROWS = 5  # with fewer rows than this left over, a linear regression can fit well by luck


@dataclass(frozen=True, eq=False)
class Backward:
    """The pruning path. Entry k of `subsets`, `rss` and `gcv` is for the model of k + 1 terms."""

    subsets: tuple[tuple[int, ...], ...]  # positions among the grown terms
    rss: Array
    gcv: Array
    removed: tuple[int, ...]  # the terms in the order of their removal
    penalty: float  # what GCV charged for a knot

    @property
    def sizes(self) -> range:
        """The number of terms in each subset, counting from 1."""
        return range(1, len(self.subsets) + 1)

    def best_size(self, max_terms: int | None = None) -> int:
        """Return the size with the lowest GCV (chapter 7). A tie takes the smaller."""
        return int(np.argmin(self.gcv[:max_terms])) + 1


def backward_pass(
    B: ArrayLike,
    y: ArrayLike,
    *,
    penalty: float = 2.0,
    textbook: bool = False,
    n_rows: int | None = None,
    n_lines: int = 0,
) -> Backward:
    """Prune the basis matrix B, whose independent columns start with the intercept.

    The forward pass's `triangle` has the same least-squares fits as [B, y] in far fewer rows
    (appendix C), so its columns may stand in for B and y. Then `n_rows` says how many rows the data
    had. The `n_lines` terms after the intercept were not searched for, and pay no penalty.

    Examples
    --------
    >>> import numpy as np
    >>> from marslite.backward import backward_pass
    >>> x = np.arange(8.0)
    >>> path = backward_pass(np.column_stack([x**0, x, x**2]), 1 + 3 * x**2)
    >>> path.subsets, path.best_size()
    (((0,), (0, 2), (0, 1, 2)), 2)
    """
    data = np.column_stack([B, y]).astype(float)
    subsets, rss, removed = prune(Triangle(data), textbook)
    exact_fit = TOLERANCE * rss[0]  # rounding error must not choose between fits as good as this
    scores = []
    for subset, error in zip(subsets, rss, strict=True):
        lines = sum(0 < m <= n_lines for m in subset)
        scores.append(gcv(max(error, exact_fit), n_rows or len(data), len(subset), penalty, lines))
    return Backward(tuple(subsets), np.array(rss), np.array(scores), tuple(removed), penalty)


def prune(fit: Triangle, textbook: bool) -> tuple[list[tuple[int, ...]], list[float], list[int]]:
    """Return the best subset seen of each size, its RSS, and the terms in order of removal.

    On the way down we also score the leading terms of each subset (the first alone, the first two
    and so on), which sometimes beat the greedy subset of their size. The textbook does not.
    """
    keep, removed = list(range(fit.size)), list[int]()
    best_subsets, best_rss = [tuple[int, ...]()] * fit.size, [np.inf] * fit.size
    tie = TOLERANCE * fit.leading_rss()[0]  # a share of TSS
    while True:
        for k, rss in enumerate(fit.leading_rss()):
            if rss < best_rss[k] - tie and (k + 1 == len(keep) or not textbook):
                best_subsets[k], best_rss[k] = tuple(keep[: k + 1]), rss
        if len(keep) == 1:
            return best_subsets, best_rss, removed
        m = cheapest(removal_costs(fit), tie)
        removed.append(keep.pop(m))
        fit = fit.without(m)


def removal_costs(fit: Triangle) -> list[float]:
    """Return the rise in RSS if each term alone is removed: coefficient squared times novelty."""
    costs: list[float] = (fit.coef**2 * fit.novelty).tolist()
    return costs


def cheapest(costs: list[float], tie: float) -> int:
    """Pick the term to remove: never the intercept, and the later term if two cost the same."""
    lowest = min(costs[1:])
    return max(m for m, cost in enumerate(costs) if cost <= lowest + tie)


def least_squares(triangle: Array, subset: tuple[int, ...]) -> tuple[Array, float]:
    """Return the coefficients and the RSS of a subset of the terms, from the triangle of all."""
    fit = Triangle(triangle[:, [*subset, -1]])
    return fit.coef, fit.leading_rss()[-1]


def missed_lines(X: Array, columns: list[int], grown: Projection, grown_gcv: float) -> list[int]:
    """Return the columns to start again from, if the forward pass fell far behind (chapter 8).

    One step at a time, it cannot see columns that help only together, such as a start and an end
    time. Linear regression can, so we try it on y, and then on what the grown model leaves of y.
    """
    n = grown.n_rows
    if not columns or n < 1 + len(columns) + SPARE_ROWS:
        return []
    targets = [(grown.centred, grown_gcv), (grown.residual, grown.rss / n)]
    for (target, ours), rss in zip(targets, grown.rss_of_lines(X, columns), strict=True):
        theirs = gcv(rss, n, 1 + len(columns), penalty=0)
        if ours > FAR_BEHIND * theirs and is_clear(ours - theirs, theirs, n):
            fit = Projection(target / grown.root, grown.weights, capacity=1 + len(columns))
            return fewest_lines(X, columns, fit)
    return []


def fewest_lines(X: Array, columns: list[int], fit: Projection) -> list[int]:
    """Grow `fit` by a line for each column, and prune to the fewest lines that are as good."""
    added = [j for j in columns if fit.add(fit.root * (X[:, j] - X[:, j].min()), TOLERANCE)]
    R = fit.triangle(fit.size)
    path = backward_pass(R[:, :-1], R[:, -1], penalty=0, n_rows=fit.n_rows)
    subset = path.subsets[np.flatnonzero(path.gcv <= path.gcv[-1])[0]]
    return [added[m - 1] for m in reversed(path.removed) if m in subset]  # the most useful first
