"""Slide a knot down a column, and watch the running sums take in one row at a time."""

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array
from marslite.search import TOLERANCE
from marslite.widgets.figures.common import rows
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.scene import Scene

LABELLED_ROWS = 12  # with more rows than this, their residuals' labels would collide


class RunningSums(HandsOn):
    """What must be read when the knot moves? Slide it, and watch the sums.

    The model is the intercept alone, and the candidate is the upper hinge at the knot. The figure
    opens at `knot`, or else at the highest value of `x`.
    """

    def __init__(
        self, x: ArrayLike, y: ArrayLike, *, knot: float | None = None, x_label: str = "x"
    ) -> None:
        self.x, response = rows(x, y)
        self.r, self.x_label = response - response.mean(), x_label
        self.move(self.x.max() if knot is None else knot)

    def move(self, knot: float) -> None:
        """Put the knot on the nearest value of x."""
        self.knot = float(self.x[abs(self.x - knot).argmin()])

    def step(self) -> None:
        """Move the knot down to the next value of x, if there is one."""
        self.move(self.x[self.x < self.knot].max(initial=self.x.min()))

    def start_again(self) -> None:
        """Return the knot to the highest value of x."""
        self.move(self.x.max())

    def draw(self, scene: Scene) -> None:
        scene.prompt("Drag the knot to the left, or take in one row at a time.")
        more = self.knot > self.x.min()
        scene.button("Take in the next row", self.step, primary=True, enabled=more)
        scene.button("Start again", self.start_again, enabled=self.knot < self.x.max())
        knots = np.unique(self.x)
        dots, novelties, gains = np.transpose([self._scores(t) for t in knots])
        self._draw_rows(scene)
        self._draw_gains(scene, knots, gains)

        here = int(np.searchsorted(knots, self.knot))
        sum_r = self._show_sum(scene, "Sum of r", self.r)
        sum_xr = self._show_sum(scene, "Sum of x r", self.x * self.r)
        working = f"{_short(sum_xr)} - {_operand(self.knot)} * {_operand(sum_r)}"
        scene.number("g · r", _short(dots[here]), detail=_typeset(working))
        working = f"{_operand(dots[here])}² / novelty {_short(novelties[here])}"
        detail = _typeset(working) if gains[here] else "the hinge adds nothing"
        scene.number("Gain", _short(gains[here]), colour="fit", detail=detail)
        scene.note(self._remark())

    def _scores(self, t: float) -> tuple[float, float, float]:
        """Return g . r, the novelty and the gain of the upper hinge g at t."""
        g = (self.x - t) * (self.x >= t)
        dot, novelty = g @ self.r, g @ g - g.sum() ** 2 / len(g)
        return dot, novelty, dot**2 / novelty if novelty > TOLERANCE * (g @ g) else 0.0

    def _draw_rows(self, scene: Scene) -> None:
        alt = "The residual of each row. Those at or above the knot are in the sums."
        limits = [*(1.4 * self.r), 0]  # room for the labels
        plot = scene.plot(
            alt, x=self.x, y=limits, x_label=self.x_label, y_label="residual, r", width=0.58
        )
        plot.rule(y=0, colour="data")
        groups = [
            (self.x < self.knot, "data", "not read yet"),
            (self.x == self.knot, "knot", "just added"),
            (self.x > self.knot, "fit", "added earlier"),
        ]
        for chosen, colour, label in groups:
            x, r = self.x[chosen], self.r[chosen]
            plot.segments(x, 0 * r, x, r, colour=colour)
            plot.dots(x, r, colour=colour, size=9, label=label)
        if len(self.x) <= LABELLED_ROWS:
            for at, height in zip(self.x, self.r, strict=True):
                plot.text(at, max(height, 0), _typeset(_short(height)))
        plot.handle("Knot", x=self.knot, on=self.move, stops=self.x)

    def _draw_gains(self, scene: Scene, knots: Array, gains: Array) -> None:
        alt = "The gain of each knot that has been reached."
        plot = scene.plot(alt, x=knots, y=[0, *gains], x_label="knot", y_label="gain", width=0.42)
        reached, here = knots >= self.knot, knots == self.knot
        plot.line(knots[reached], gains[reached])
        plot.dots(knots[reached], gains[reached], colour="fit")
        plot.dots(knots[here], gains[here], colour="knot", size=10)

    def _show_sum(self, scene: Scene, label: str, values: Array) -> float:
        """Show a running sum as what it was, plus the rows at the knot."""
        before, added = values[self.x > self.knot].sum(), values[self.x == self.knot].sum()
        working = f"was {_short(before)}, add {_short(added)}"
        scene.number(label, _short(before + added), colour="knot", detail=_typeset(working))
        return float(before + added)

    def _remark(self) -> str:
        below = self.x[self.x < self.knot]
        if not len(below):
            return "Every knot has its gain, and each row was added once."
        read = len(self.x) - len(below)
        return f"Rows in the sums: {read} of {len(self.x)}. Next comes x = {_short(below.max())}."


def _short(value: float) -> str:
    """Write a number as one would by hand, with no trailing zeros and no rounding error."""
    return f"{round(value, 9):z.4g}"


def _operand(value: float) -> str:
    return f"({_short(value)})" if _short(value).startswith("-") else _short(value)


def _typeset(text: str) -> str:
    return text.replace("-", "\N{MINUS SIGN}").replace("*", "\N{MULTIPLICATION SIGN}")
