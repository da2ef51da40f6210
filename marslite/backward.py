"""The backward pass: remove terms one at a time, and keep the best of each size (chapter 6)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array
from marslite.gcv import gcv
from marslite.projection import Triangle
from marslite.search import TOLERANCE

Subset = tuple[int, ...]  # positions among the grown terms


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
        """Return the size with the lowest GCV, up to `max_terms`. A tie takes the smaller."""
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

    The forward pass boils [B, y] down to its `triangle`, a small square table on which every
    regression has the same coefficients and RSS (appendix C). Its columns may stand in for B and y,
    and `n_rows` then says how many rows the data had. The `n_lines` terms after the intercept were
    not searched for, and pay no penalty.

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
    straight, scores = set(range(1, n_lines + 1)), []
    for subset, error in zip(subsets, rss, strict=True):
        lines = len(straight.intersection(subset))
        scores.append(gcv(max(error, exact_fit), n_rows or len(data), len(subset), penalty, lines))
    return Backward(tuple(subsets), np.array(rss), np.array(scores), tuple(removed), penalty)


def prune(fit: Triangle, textbook: bool) -> tuple[list[Subset], list[float], list[int]]:
    """Return the best subset seen of each size, its RSS, and the terms in order of removal.

    `fit` is the least-squares fit of the terms that are left. Unless `textbook` is set, we go
    beyond chapter 6 and also score its leading terms (the first alone, the first two and so on),
    which can be better than the greedy subset of their size.
    """
    keep, removed = list(range(fit.size)), []
    best_subsets: list[Subset] = [()] * fit.size
    best_rss = [np.inf] * fit.size
    tie = TOLERANCE * fit.leading_rss[0]  # a share of TSS, the RSS of the intercept alone
    while True:
        for k, rss in enumerate(fit.leading_rss):
            if textbook and k < len(keep) - 1:
                continue
            if rss < best_rss[k] - tie:
                best_subsets[k], best_rss[k] = tuple(keep[: k + 1]), rss
        if len(keep) == 1:
            break
        m = cheapest(removal_costs(fit), tie)
        removed.append(keep.pop(m))
        fit = fit.without(m)
    return best_subsets, best_rss, removed


def removal_costs(fit: Triangle) -> list[float]:
    """Return the rise in RSS if each term alone is removed: coefficient squared times novelty."""
    costs: list[float] = (fit.coef**2 * fit.novelty).tolist()
    return costs


def cheapest(costs: list[float], tie: float) -> int:
    """Pick the term to remove: never the intercept, and the later term if two cost the same."""
    m, as_cheap = len(costs) - 1, min(costs[1:]) + tie
    while costs[m] > as_cheap:
        m -= 1
    return m


def least_squares(triangle: Array, subset: tuple[int, ...]) -> tuple[Array, float]:
    """Return the coefficients and the RSS of a subset of the terms, from `Forward.triangle`."""
    fit = Triangle(triangle[:, [*subset, -1]])
    return fit.coef, fit.leading_rss[-1]
