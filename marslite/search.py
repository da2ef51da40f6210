"""The plain search: score every candidate by least squares, as chapters 4, 5 and 8 do.

It is slow, and it defines the answers that `fast_search` (chapter 9) must give.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from marslite.basis import Array, Term, hinge
from marslite.knots import candidate_knots
from marslite.projection import Projection
from marslite.settings import Settings

TOLERANCE = 1e-10  # a smaller share of a sum of squares could be rounding error
CROWDED = 0.01  # a hinge with no more than this share of novelty nearly repeats the model
LINEAR = np.inf  # the "knot" of a linear factor: a tie goes to the higher knot, so to this

Parents = dict[Term, list[int]]  # each term, and the columns that it may be multiplied by


class Candidate(NamedTuple):
    """A possible step: `parent` times the pair at `knot` on `column`, or times a linear factor."""

    score: float  # its gain, halved if the knot is crowded
    parent: Term
    column: int
    knot: float
    line_is_new: bool  # does the model still lack the line, parent * x?


class Search(Protocol):
    """What the forward pass asks of a search. The columns in `linear` get no knots."""

    def __init__(self, X: Array, settings: Settings, linear: Collection[int]) -> None: ...

    def ranked(self, parents: Parents, fit: Projection, crowding: bool) -> Iterator[Candidate]:
        """Yield the candidates that would add something to `fit`, highest score first."""


class PlainSearch:
    """Try every parent, every column and every knot, with a least-squares fit for each."""

    def __init__(self, X: Array, settings: Settings, linear: Collection[int]) -> None:
        self.X, self.settings, self.linear = X, settings, linear

    def ranked(self, parents: Parents, fit: Projection, crowding: bool) -> Iterator[Candidate]:
        """Yield the candidates that would add something to `fit`, highest score first."""
        found: list[Candidate] = []
        for parent, columns in parents.items():
            for column in columns:
                found += self.candidates(parent, column, fit, crowding)
        return iter(sorted(found, key=lambda candidate: candidate.score, reverse=True))

    def candidates(
        self, parent: Term, column: int, fit: Projection, crowding: bool
    ) -> Iterator[Candidate]:
        """Score the line, and then each knot, for one parent and one column.

        A pair spans the same as the line and either of its hinges (chapter 3). So we add the
        line first, and then try one hinge for each knot, as `pair_gains` does in chapter 8.
        """
        B, b, x = fit.basis, fit.root * parent(self.X), self.X[:, column]
        low, median, high = np.quantile(x[b > 0], [0, 0.5, 1])
        line = b * (x - median)
        if line_is_new := adds_something(line, B):
            B = np.column_stack([B, line])
            yield Candidate(fit.rss - rss(B, fit.residual), parent, column, LINEAR, line_is_new)
        for t in self.knots(column, b):
            upper, lower = b * hinge(x - t), b * hinge(t - x)
            # A far value of x would swamp the hinge that covers it, so we try the other one.
            g = lower if high - median > median - low else upper
            if adds_something(g, B):
                gain = fit.rss - rss(np.column_stack([B, g]), fit.residual)
                crowded = crowding and is_crowded(rss(B, g), upper, fit.root)
                yield Candidate(gain / 2 if crowded else gain, parent, column, t, line_is_new)

    def knots(self, column: int, b: Array) -> list[float]:
        """List the candidate knots on a column, under the parent whose values are b."""
        if column in self.linear:
            return []
        knots = candidate_knots(
            self.X[:, column],
            active=b > 0,
            n_columns=self.X.shape[1],
            min_span=self.settings.min_span,
            end_span=self.settings.end_span,
            textbook=self.settings.textbook,
        )
        return [float(t) for t in knots]


def rss(B: Array, y: Array) -> float:
    """Return the RSS of the regression of y on B. If y is a term, that is its novelty."""
    Q = np.linalg.qr(B).Q  # unlike lstsq, this is not upset by terms of very different sizes
    residual = y - Q @ (Q.T @ y)
    return float(residual @ residual)


def adds_something(term: Array, B: Array) -> bool:
    """Say whether a term's novelty is more than rounding error (chapter 4)."""
    return bool(rss(B, term) > TOLERANCE * (term @ term))


def is_crowded(novelty: float, upper: Array, intercept: Array) -> bool:
    """Compare a knot's novelty with its upper hinge's spread about the mean (chapter 8, rule 7)."""
    return novelty <= CROWDED * rss(intercept[:, None], upper)
