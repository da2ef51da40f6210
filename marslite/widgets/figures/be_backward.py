"""Be the backward pass."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from marslite.backward import backward_pass
from marslite.basis import Array, basis_matrix
from marslite.forward import forward_pass
from marslite.widgets.figures.common import (
    curve_grid,
    error_range,
    knots_of,
    padded,
    rows,
    rss,
    solve,
    term_pictures,
)
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.markup import figures
from marslite.widgets.scene import Scene

TIE = 1e-9  # of TSS: costs closer than this differ only by rounding


class BeBackward(HandsOn):
    """Which term would be missed least? Click it away, and watch the others make up for it.

    The terms are grown on `x` and `y`, and call the column `name`. The rows in `x_new` and
    `y_new`, if given, are held out. The figure opens after `removed` of the cheapest removals.
    """

    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        x_new: ArrayLike | None = None,
        y_new: ArrayLike | None = None,
        *,
        max_terms: int = 11,
        textbook: bool = True,
        removed: int = 0,
        name: str = "x",
        x_label: str = "x",
        y_label: str = "y",
    ) -> None:
        self.x, self.y = rows(x, y)
        if (x_new is None) != (y_new is None):
            raise ValueError("Held-out rows need both x_new and y_new.")
        self.new = None if x_new is None or y_new is None else rows(x_new, y_new)
        self.x_label, self.y_label = x_label, y_label
        grown = forward_pass(self.x, self.y, names=[name], max_terms=max_terms, textbook=textbook)
        self.terms = grown.terms
        self.path_rss = backward_pass(basis_matrix(self.terms, self.x), self.y, textbook=True).rss
        self.costs_shown = False
        self.start_again()
        for _ in range(removed):
            self.remove_cheapest()

    def start_again(self) -> None:
        """Put every term back."""
        self.out: list[int] = []  # the removed terms, in order
        self.before: list[int] = []  # the same, before the last click

    def toggle(self, term: int) -> None:
        """Remove a term, or put it back."""
        self.before = self.out
        self.out = [k for k in self.out if k != term] if term in self.out else [*self.out, term]

    def remove_cheapest(self) -> None:
        """Do what the backward pass would do next."""
        if costs := self._costs(basis_matrix(self.terms, self.x), self.out):
            self.toggle(self._cheapest(costs))

    def draw(self, scene: Scene) -> None:
        B = basis_matrix(self.terms, self.x)
        costs, coef = self._costs(B, self.out), self._coef(B, self.out)
        scene.prompt("Click the term that you think would be missed least. Click again to undo.")
        scene.button("Remove the cheapest", self.remove_cheapest, enabled=bool(costs))
        scene.button("Start again", self.start_again, enabled=bool(self.out))
        scene.switch("Show removal costs", self.costs_shown, on="costs_shown")
        self._draw_cards(scene, coef, self._coef(B, self.before), costs)
        self._draw_fit(scene, B)
        self._draw_path(scene, B)
        size = len(self.terms) - len(self.out)
        scene.number("Terms", size, colour="knot", detail=f"of {len(self.terms)} grown")
        theirs = f"the backward pass: {figures(self.path_rss[size - 1])}"
        scene.number("RSS", rss(self.y, B @ coef), colour="fit", detail=theirs)
        if self.new:
            full = f"with all terms: {figures(self._held_out(self._coef(B, [])))}"
            scene.number("Held-out error", self._held_out(coef), colour="held-out", detail=full)
        scene.note(self._remark(B))

    def _draw_fit(self, scene: Scene, B: Array) -> None:
        alt = "The rows, the fit of the terms that are left, and the fit of all the terms."
        plot = scene.plot(
            alt, x=self.x, y=padded(self.y), x_label=self.x_label, y_label=self.y_label, width=0.62
        )
        grid = curve_grid(self.x, knots_of(self.terms))
        curves, coef = basis_matrix(self.terms, grid), self._coef(B, self.out)
        plot.dots(self.x, self.y, size=9 if len(self.x) < 20 else 5.5)
        plot.line(
            grid, curves @ self._coef(B, []), colour="truth", style="faint", label="all terms"
        )
        plot.line(grid, curves @ coef, label="fit")
        knots = knots_of([term for k, term in enumerate(self.terms) if k not in self.out])
        plot.dots(
            knots, basis_matrix(self.terms, knots) @ coef, colour="knot", size=9, label="knot"
        )

    def _draw_path(self, scene: Scene, B: Array) -> None:
        sizes = np.arange(len(self.terms), 0, -1)
        mine = [self._rss(B, self.out[:k]) for k in range(len(self.out) + 1)]
        alt = "RSS by the number of terms, for your removals and for those of the backward pass."
        limits = error_range(self.path_rss)
        plot = scene.plot(
            alt, x=sizes, y=limits, x_label="terms", title="RSS", width=0.38, log_y=True
        )
        plot.line(sizes, self.path_rss[::-1], colour="rival", style="dashed", label="the pass")
        plot.line(sizes[: len(mine)], mine, style="thin")
        plot.dots(sizes[: len(mine)], mine, colour="fit", label="you")
        plot.dots(sizes[len(mine) - 1], mine[-1], colour="fit", size=11)

    def _draw_cards(
        self, scene: Scene, coef: Array, before: Array, costs: dict[int, float]
    ) -> None:
        cheapest = self._cheapest(costs) if costs and self.costs_shown else None
        pictures = term_pictures(self.terms, coef, self.x)
        for k, term in enumerate(self.terms[1:], start=1):
            now, was = figures(coef[k], 3), figures(before[k], 3)
            details = ["removed" if k in self.out else f"× {now}", f"was {was}" * (now != was)]
            if self.costs_shown:
                details.append(f"cost {figures(costs[k], 3)}" if k in costs else "")
            toggle = partial(self.toggle, k)
            scene.card(
                str(term), details, pictures[k], on=toggle, lit=k in costs, marked=k == cheapest
            )

    def _remark(self, B: Array) -> str:
        if len(self.out) == len(self.before):
            return "Each card shows one term times its coefficient. The intercept always stays."
        if len(self.out) < len(self.before):
            (term,) = set(self.before) - set(self.out)
            return f"{self.terms[term]} is back, and every coefficient has been fitted again."
        term, costs = self.out[-1], self._costs(B, self.before)
        cheapest = self._cheapest(costs)
        words = f"Removing {self.terms[term]} raised the RSS by {figures(costs[term], 3)}. "
        if costs[term] - costs[cheapest] <= TIE * self.path_rss[0]:
            return words + "No term was cheaper, so the backward pass would agree."
        return words + f"{self.terms[cheapest]} would have cost {figures(costs[cheapest], 3)}."

    def _coef(self, B: Array, out: list[int]) -> Array:
        coef, kept = np.zeros(B.shape[1]), [k for k in range(B.shape[1]) if k not in out]
        coef[kept] = solve(B[:, kept], self.y)
        return coef

    def _rss(self, B: Array, out: list[int]) -> float:
        return rss(self.y, B @ self._coef(B, out))

    def _costs(self, B: Array, out: list[int]) -> dict[int, float]:
        """Return the removal cost of each term that could go next."""
        now = self._rss(B, out)
        left = [k for k in range(1, B.shape[1]) if k not in out]
        return {k: max(0.0, self._rss(B, [*out, k]) - now) for k in left}

    def _cheapest(self, costs: dict[int, float]) -> int:
        """As in the backward pass, a tie removes the later term."""
        lowest = min(costs.values())
        return max(k for k, cost in costs.items() if cost <= lowest + TIE * self.path_rss[0])

    def _held_out(self, coef: Array) -> float:
        assert self.new
        x, y = self.new
        return rss(y, basis_matrix(self.terms, x) @ coef) / len(y)
