"""How a step is chosen: first the plain search, and then the guards against luck.

The plain search scores every candidate by least squares, as chapters 4 and 5 do. It is slow, so
the forward pass uses `fast_search` (chapter 9), which must give the same answers.

`fit` is the model so far: a `Projection`, with its `basis`, `residual`, `rss` and `size`. To weight
the rows we multiply every term by `fit.root`, the square root of the weights. Without weights that
is a column of ones, so it is also the intercept.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from marslite.basis import Array, Index, Term, hinge
from marslite.knots import candidate_knots
from marslite.projection import Projection
from marslite.settings import Settings

TOLERANCE = 1e-10  # a smaller share of a sum of squares could be rounding error: the book's TINY
CROWDED = 0.01  # a hinge with no more than this share of novelty nearly repeats the model
CROWDED_CREDIT = 0.5  # the share of its gain that such a hinge scores: enough to win if far ahead
# This "knot" marks a step that adds a straight line in place of a pair, as a column of zeros and
# ones needs. Ties go to the higher knot, so infinity lets the line, which is simpler, win them.
LINEAR = np.inf

Parents = dict[Term, list[int]]  # each term, and the columns that it may be multiplied by


class Candidate(NamedTuple):
    """A possible step: `parent` times the pair at `knot` on `column`, or times a linear factor."""

    score: float  # its gain, halved if the knot is crowded, less the fee for a product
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
        line first, and then try one hinge for each knot, as `pair_gains` does in appendix B.
        """
        B, b, x = fit.basis, fit.root * parent(self.X), self.X[:, column]
        low, median, high = np.quantile(x[b > 0], [0, 0.5, 1])
        line = b * (x - median)  # any origin would do, since the model has b. This keeps it small
        if line_is_new := is_new(B, line):
            B = np.column_stack([B, line])
            gain = fit.rss - rss(B, fit.residual)
            score = less_fee(gain, parent, fit, self.settings)
            yield Candidate(score, parent, column, LINEAR, line_is_new)
        for t in self.knots(column, b):
            upper, lower = b * hinge(x - t), b * hinge(t - x)
            # Either would do. But an outlier makes the hinge on its side huge, and rounding error
            # then hides that hinge's new part. So we take the one on the column's shorter side.
            g = lower if high - median > median - low else upper
            if is_new(B, g):
                gain = fit.rss - rss(np.column_stack([B, g]), fit.residual)
                if crowding and is_crowded(rss(B, g), upper, fit.root):
                    gain *= CROWDED_CREDIT
                score = less_fee(gain, parent, fit, self.settings)
                yield Candidate(score, parent, column, t, line_is_new)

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
    """Return the RSS of the regression of y on B. If y is a term, that is its novelty.

    Q's columns span the same as B's, and are at right angles with length 1, so their coefficients
    are just Q.T @ y. Unlike lstsq, this is not upset by terms of very different sizes.
    """
    Q = np.linalg.qr(B).Q
    residual = y - Q @ (Q.T @ y)
    return float(residual @ residual)


def is_new(B: Array, term: Array) -> bool:
    """Say whether a term's novelty is more than rounding error (chapter 4)."""
    return bool(rss(B, term) > TOLERANCE * (term @ term))


def is_crowded(novelty: float, upper: Array, intercept: Array) -> bool:
    """Say whether the model and the line imitate 99% of a hinge's variation (appendix B, rule 7).

    That happens near a knot that the model has. In the first steps the gain is then halved, so that
    a small model spreads its knots out. Both hinges have the same novelty, and like earth we set it
    against the upper one. That is nearly a line when its knot is low, so low knots are crowded too.
    """
    return novelty <= CROWDED * rss(intercept[:, None], upper)


# The guards against luck. Gains are measured in noise variances, as in chapter 7.
LUCKY_GAIN = 10  # about what the best knot on ten columns gains from pure noise
CLEAR_GAIN = 30  # well beyond luck
PRODUCT_FEE = 6  # about what luck adds when there are 20 parents to choose from


def less_fee(gain: float, parent: Term, fit: Projection, settings: Settings) -> float:
    """Charge a product a fee, or the best of so many would win by luck alone (appendix B)."""
    if parent.degree == 0 or not settings.cautious:
        return gain
    noise_variance = (fit.rss - gain) / max(1, fit.n_rows - fit.size)  # after the step
    return gain - PRODUCT_FEE * noise_variance


def is_clear(gain: float, noise_variance: float) -> bool:
    """Say whether a gain is too large to be luck."""
    return gain >= CLEAR_GAIN * noise_variance


EVEN_ROWS = 8  # even with no skew, a product's top row holds about 8 average rows' worth
ADDITIVE_LEEWAY = 2  # a step that is not a product is safer, so its top share may be twice as high
HEAVY_ROWS = 2  # a step is tried without this many rows, as a freak row may have a neighbour
ERROR_LEFT = 0.25  # and must then leave under this share of their squared error: half the miss
HANDFUL = 10  # a true product of skewed columns is above zero on many more rows than this
MAX_LEAP = 30  # a handful of rows cannot vouch for a product at this many times its size on them


def rests_on_few_rows(candidate: Candidate, X: Array, fit: Projection, max_share: float) -> bool:
    """Say whether a step would hang on a few rows without good reason (chapter 5).

    Those rows would set a coefficient, which could then be wildly wrong for a new row. A term with
    a high top share is a suspect. Then the step is refused if it is a product that can leap, if
    its gain could be luck, or if it does not earn its place without the suspect's heaviest rows.
    To be strict, we take the score for the gain: a step must beat luck even after its fee.
    """
    b, x, t = fit.root * candidate.parent(X), X[:, candidate.column], candidate.knot
    factors = [x - x.min()] if t == LINEAR else [hinge(x - t), hinge(t - x)]
    terms = [b * f for f in factors]
    suspects = find_suspects(candidate, terms, fit, max(max_share, EVEN_ROWS / fit.n_rows))
    if not suspects:
        return False
    if candidate.parent.degree > 0 and any(can_leap(b, f) for f in factors):
        return True
    if not is_clear(candidate.score, noise_variance=(fit.rss - candidate.score) / fit.n_rows):
        return True
    return not all(earns_its_place(terms, heaviest_rows(term, fit), fit) for term in suspects)


def find_suspects(
    step: Candidate, terms: list[Array], fit: Projection, limit: float
) -> list[Array]:
    """Return those of a step's terms that have a top share above the limit.

    A product is judged whole, as in chapter 5. A plain pair is safer, so it gets a higher limit,
    and we ask only whether its bend rests on one row. Let x be 1 to 20, and 1000. The last row is
    nearly all of h(x - 10). But the pair's line can fit that row, and the hinge's new part, which
    is the bend, is spread over the other twenty.
    """
    if step.parent.degree > 0:
        return [term for term in terms if top_share(term) > limit]
    new = new_part(terms, step.line_is_new, fit)
    return [new] if top_share(new) > ADDITIVE_LEEWAY * limit else []


def top_share(term: Array) -> float:
    """Return the share of a term's sum of squares that its heaviest row holds."""
    total = term @ term
    return float(abs(term).max() ** 2 / total) if total else 0.0


def can_leap(b: Array, f: Array) -> bool:
    """Say whether b * f is seen on a handful of rows, and could be far larger on a new one.

    That happens when two mostly-zero columns have met only where both are small.
    """
    seen = b * f
    return bool(0 < np.count_nonzero(seen) < HANDFUL and b.max() * f.max() > MAX_LEAP * seen.max())


def new_part(terms: list[Array], line_is_new: bool, fit: Projection) -> Array:
    """Return the new part (chapter 3) of a step's line or, for a pair, of its bend.

    The bend is what is left of a hinge once the model and the pair's own line have imitated it.
    """
    new = fit.residual_of(min(terms, key=lambda term: term @ term))  # the smaller rounds less
    if len(terms) == 2 and line_is_new:
        line = fit.residual_of(terms[0] - terms[1])
        new -= line * (line @ new) / (line @ line)
    return new


def heaviest_rows(term: Array, fit: Projection) -> Index:
    """Return the rows where a term is largest. Among equals, take those that are fitted worst."""
    size = np.round(abs(term) / abs(term).max(), 8)  # so that rounding error does not choose
    rows = np.flatnonzero(size >= np.sort(size)[-HEAVY_ROWS:].min())
    return rows[np.lexsort((abs(fit.residual[rows]), size[rows]))[-HEAVY_ROWS:]]


def earns_its_place(terms: list[Array], rows: Index, fit: Projection) -> bool:
    """Say whether terms beat luck without these rows, and then predict them well.

    A true product of skewed columns does both, although most of it lies on a few rows.
    """
    (rss_before, misses_before), (rss_after, misses_after) = fit.without_rows(rows, terms)
    beats_luck = rss_before - rss_after > LUCKY_GAIN * rss_after / fit.n_rows
    return beats_luck and misses_after + TOLERANCE * fit.tss < ERROR_LEFT * misses_before
