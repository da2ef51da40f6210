"""Squeeze a product onto fewer and fewer rows."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array, Factor, Term, hinge
from marslite.projection import Projection
from marslite.search import TOLERANCE, Candidate, rests_on_few_rows, top_share
from marslite.settings import MAX_SHARE
from marslite.widgets.figures.common import rows, rss, solve
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.markup import count, figures
from marslite.widgets.scene import Scene


class ThinProduct(HandsOn):
    """What does a product on a few rows predict? Drag its second knot towards the edge.

    The model is a pair on the first column at `knots[0]`, and the two children of its upper hinge
    at `knots[1]`. It is asked about one new row, `asked`.
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        knots: Sequence[float],
        asked: Sequence[float],
        labels: Sequence[str] = ("x0", "x1", "y"),
    ) -> None:
        self.X, self.y = rows(X, y, columns=2)
        self.parent_knot, self.asked, self.labels = knots[0], list(asked), list(labels)
        self.stops = np.unique(self.X[self.X[:, 0] > knots[0], 1])[:-1]
        self.guard = False
        self.slide(knots[1])

    def slide(self, knot: float) -> None:
        """Move the children's knot to the nearest value that the parent's rows have."""
        self.knot = float(self.stops[np.abs(self.stops - knot).argmin()])

    def draw(self, scene: Scene) -> None:
        scene.prompt("Drag the orange knot upwards, and watch the prediction.")
        scene.switch("Guard", self.guard, "guard")
        B, (x, other) = self._basis(self.X), self.X.T
        coef, active = solve(B, self.y), B[:, -1] > 0
        before = np.append(solve(B[:, :3], self.y), [0, 0])
        gain = rss(self.y, B @ before) - rss(self.y, B @ coef)
        refused = self.guard and self._is_refused(B, gain)
        coef = before if refused else coef
        alt = "The rows, and the corner in which the product is above zero."
        top = scene.plot(alt, x=x, y=other, x_label=None, y_label=self.labels[1], height=200)
        top.area([self.parent_knot, top.x.ends[1]], self.knot, top.y.ends[1], colour="knot")
        top.dots(x[~active], other[~active], size=4)
        top.dots(x[active], other[active], colour="knot", size=7, label="active rows")
        top.dots(self.asked[0], self.asked[1], colour="held-out", size=12, label="a new day")
        top.handle("Knot", y=self.knot, on=self.slide)
        corners = np.array([x.min(), self.parent_knot, self.asked[0]])
        heights = self._basis(np.column_stack([corners, np.full(3, self.asked[1])])) @ coef
        alt, limits = "The slice of the model through the new day.", [-self.y.max() / 3, *self.y]
        below = scene.plot(
            alt, x=x, y=limits, x_label=self.labels[0], y_label=self.labels[2], height=140
        )
        below.dots(x, self.y, size=3)
        below.line(corners, heights, label="slice through the new day")
        below.dots(corners[2], heights[2], colour="held-out", size=12)
        scene.number("Active rows", int(active.sum()), colour="knot")
        scene.number("Gain", figures(gain, 3), colour="fit")
        scene.number(
            "Prediction", figures(heights[2], 3), colour="held-out", detail="for the new day"
        )
        share = max(map(top_share, B.T[3:]))
        scene.number("Largest row's share", f"{share:.0%}", detail=f"limit: {MAX_SHARE:.0%}")
        wild = not self.y.min() <= heights[2] <= self.y.max()
        verdict = ", and the prediction is beyond anything in the data" * wild
        if self.guard:
            verdict += ". The guard " + ("refuses this step" if refused else "allows this step")
        scene.note(
            f"The product's coefficient rests on {count(int(active.sum()), 'row')}{verdict}."
        )

    def _is_refused(self, B: Array, gain: float) -> bool:
        fit = Projection(self.y, None, capacity=B.shape[1])
        for values in B.T[1:3]:
            fit.add(values, TOLERANCE)
        parent = Term() * Factor(0, self.labels[0], "upper", self.parent_knot)
        step = Candidate(gain, parent, 1, self.knot, line_is_new=True)
        return rests_on_few_rows(step, self.X, fit, MAX_SHARE)

    def _basis(self, X: Array) -> Array:
        past, above = X[:, 0] - self.parent_knot, X[:, 1] - self.knot
        children = [hinge(past) * hinge(-above), hinge(past) * hinge(above)]
        return np.column_stack([np.ones(len(X)), hinge(past), hinge(-past), *children])
