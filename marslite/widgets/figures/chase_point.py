"""Drag a point, redraw the noise, and see what the penalty lets through."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marslite.backward import backward_pass
from marslite.basis import Array, basis_matrix
from marslite.forward import forward_pass
from marslite.gcv import gcv
from marslite.knots import candidate_knots
from marslite.widgets.figures.common import (
    curve_grid,
    error_range,
    knots_of,
    nearest,
    rows,
    subset_coefs,
)
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.markup import count
from marslite.widgets.plot import Plot
from marslite.widgets.scene import Scene

PENALTIES = (0, 0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
SPANS = range(1, 21)
GHOSTS = 9  # earlier draws that are remembered: with the present one, ten
REACH = 4  # noise standard deviations beyond the truth, so that a point can become an outlier

Path = dict[str, Any]  # the grown terms, and the coefficients and RSS at every size


class ChasePoint(HandsOn):
    """How much of a fit is noise? Drag one point, redraw the noise, and change the penalty.

    `truth` is a function of x, or its values at `x`. Each draw adds normal noise to it, with
    standard deviation `noise`; `y` replaces the first draw. With `spans`, the fit follows
    marslite's own rules and the reader sets the spans, not the penalty. Otherwise it is
    textbook MARS.
    """

    def __init__(
        self,
        x: ArrayLike,
        truth: ArrayLike | Callable[[Array], Array],
        *,
        noise: float = 1.0,
        y: ArrayLike | None = None,
        penalty: float = 2,
        seed: int = 0,
        max_terms: int = 21,
        spans: bool = False,
        end_span: int = 1,
        min_span: int = 1,
        x_label: str = "x",
        y_label: str = "y",
    ) -> None:
        self.x, self.truth = rows(x, truth(np.asarray(x, float)) if callable(truth) else truth)
        self.noise, self.penalty, self.seed, self.max_terms = noise, penalty, seed, max_terms
        self.spans = {"end_span": end_span, "min_span": min_span} if spans else {}
        self.x_label, self.y_label = x_label, y_label
        self.y = self._noisy() if y is None else rows(x, y)[1]
        self.limits = [*(self.truth - REACH * noise), *(self.truth + REACH * noise), *self.y]
        self.limits = [min(self.limits), max(self.limits)]
        self.earlier: list[Path] = []
        self.row = int(np.argsort(self.x, kind="stable")[-1 if spans else len(self.x) * 3 // 4])

    def grab(self, x: float, y: float) -> None:
        """Choose the point that is nearest."""
        self.row = nearest(self.x, self.y, (x, y), (self.x, self.limits))[0]

    def lift(self, _x: float, y: float) -> None:
        """Move the chosen point up or down."""
        self.y[self.row] = y

    def next_point(self) -> None:
        """Choose the next point to the right, or else the first."""
        order = np.argsort(self.x, kind="stable").tolist()
        self.row = order[(order.index(self.row) + 1) % len(order)]

    def redraw(self) -> None:
        """Remember this draw, and make new noise."""
        self.earlier = [*self.earlier, self._path()][-GHOSTS:]
        self.seed += 1
        self.y = self._noisy()

    def set_end_span(self, rows: int) -> None:
        """Change the end span. Earlier draws were fitted by other rules, and so are forgotten."""
        self.spans["end_span"], self.earlier = rows, []

    def set_min_span(self, rows: int) -> None:
        """Change the min span, and forget the earlier draws."""
        self.spans["min_span"], self.earlier = rows, []

    def draw(self, scene: Scene) -> None:
        self._draw_controls(scene)
        path = self._path()
        scores, size = self._scores(path), self._size(path)
        misses = basis_matrix(path["terms"], self.x) @ path["coefs"] - self.truth[:, None]
        errors = np.mean(misses**2, axis=0) + self.noise**2
        self._draw_fit(scene, path)
        self._draw_errors(scene, scores, errors, size)
        scene.number("Terms kept", size, colour="knot", detail=f"of {len(errors)} grown")
        scene.number("GCV", scores[size - 1], colour="estimate")
        floor = f"noise alone: {self.noise**2:g}"
        scene.number("Error on new rows", errors[size - 1], colour="held-out", detail=floor)
        scene.note(self._remark(size, int(errors.argmin()) + 1))

    def _draw_controls(self, scene: Scene) -> None:
        if self.spans:
            scene.prompt("Drag the last point far down. Which span tames the fit's dive after it?")
            scene.slider("End span", SPANS, self.spans["end_span"], on=self.set_end_span)
            scene.slider("Min span", SPANS, self.spans["min_span"], on=self.set_min_span)
        else:
            scene.prompt("Set the penalty, and redraw the noise. You can drag any point, too.")
            scene.slider("Penalty", PENALTIES, self.penalty, on="penalty")
        scene.button("Redraw the noise", self.redraw, primary=True)
        scene.button("Choose another point to drag", self.next_point)

    def _allowed_knots(self) -> Array:
        end_span, min_span = self.spans["end_span"], self.spans["min_span"]
        return candidate_knots(self.x, end_span=end_span, min_span=min_span)

    def _draw_fit(self, scene: Scene, path: Path) -> None:
        alt = "Noisy points around a true curve, and the fit that GCV selects."
        plot = scene.plot(
            alt,
            x=self.x,
            y=self.limits,
            x_label=self.x_label,
            y_label=self.y_label,
            width=0.64,
            height=290,
        )
        for earlier in self.earlier:
            self._draw_curve(plot, earlier, self._size(earlier), style="faint", label="earlier")
        plot.dots(self.x, self.y)
        order = np.argsort(self.x, kind="stable")
        plot.line(self.x[order], self.truth[order], colour="truth", style="dashed", label="truth")
        if not self.earlier:
            self._draw_curve(plot, path, len(path["terms"]), style="faint", label="before pruning")
        coef = self._draw_curve(plot, path, self._size(path), style="solid", label="fit")
        knots = knots_of([term for term, b in zip(path["terms"], coef, strict=True) if b])
        heights = basis_matrix(path["terms"], knots) @ coef
        plot.dots(knots, heights, colour="knot", size=9, label="knot")
        if self.spans:
            allowed = self._allowed_knots()
            plot.segments(allowed, plot.y.ends[0], allowed, plot.y.low, colour="knot")
        x, y = self.x[self.row], self.y[self.row]
        plot.handle("The chosen point", x=x, y=y, on=self.lift, stops=[x], colour="truth")
        plot.on_press(self.grab, drag=self.lift)

    def _draw_curve(self, plot: Plot, path: Path, size: int, *, style: str, label: str) -> Array:
        coef: Array = path["coefs"][:, size - 1]
        grid = curve_grid(self.x, knots_of(path["terms"]))
        plot.line(grid, basis_matrix(path["terms"], grid) @ coef, style=style, label=label)
        return coef

    def _draw_errors(self, scene: Scene, scores: Array, errors: Array, size: int) -> None:
        alt = "GCV and the error on new rows, by the number of terms."
        sizes, limits = np.arange(1, len(scores) + 1), error_range(errors, scores)
        plot = scene.plot(
            alt,
            x=[1, max(len(sizes), self.max_terms // 2 + 2)],
            y=limits,
            x_label="terms",
            width=0.36,
            height=290,
            log_y=True,
        )
        plot.rule(x=size, colour="knot")
        for values, colour, label in [
            (scores, "estimate", "GCV"),
            (errors, "held-out", "new rows"),
        ]:
            plot.line(sizes, values, colour=colour, style="thin", label=label)
            plot.dots(sizes, values, colour=colour, size=4.5)
            plot.dots(size, values[size - 1], colour=colour, size=11)

    def _remark(self, size: int, best: int) -> str:
        words = f"GCV keeps {count(size, 'term')}. On new rows {best} would do best."
        if self.spans:
            words = f"The spans allow {count(len(self._allowed_knots()), 'knot')}. {words}"
        if not self.earlier:
            return words
        sizes = [*map(self._size, self.earlier), size]
        listed = ", ".join(map(str, sizes))
        return f"{words} With these settings the last {len(sizes)} draws keep {listed} terms."

    def _noisy(self) -> Array:
        return self.truth + np.random.default_rng(self.seed).normal(0, self.noise, len(self.x))

    def _path(self) -> Path:
        """Grow and prune. The penalty plays no part until a size is selected."""
        options: dict[str, Any] = {"max_terms": self.max_terms, **self.spans}
        grown = forward_pass(self.x, self.y, textbook=not self.spans, **options)
        R = grown.triangle
        pruned = backward_pass(R[:, :-1], R[:, -1], n_rows=len(self.x), textbook=not self.spans)
        return {"terms": grown.terms, "coefs": subset_coefs(R, pruned.subsets), "rss": pruned.rss}

    def _scores(self, path: Path) -> Array:
        sized = enumerate(path["rss"].tolist(), start=1)
        return np.array([gcv(rss, len(self.x), size, self.penalty) for size, rss in sized])

    def _size(self, path: Path) -> int:
        return int(self._scores(path)[: self.max_terms].argmin()) + 1
