"""Switch the terms of a tensor product on and off."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array
from marslite.splines import tensor_basis, truncated_power_basis
from marslite.widgets.figures.common import curve_grid, padded, rows, rss, solve
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.scene import Scene

PRODUCTS = {3 * i + j: (i, j) for i, j in product((1, 2), repeat=2)}  # by place among the nine
SLICES = (15, 85)  # percentiles of the second column: far apart, yet among the rows


class PickProducts(HandsOn):
    """Can you make the slices fan out? Add products to an additive model of two columns.

    Each column has a line, and a hinge in the middle of its range.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, names: Sequence[str], y_label: str) -> None:
        self.X, self.y = rows(X, y, columns=2)
        self.names, self.y_label = list(names), y_label
        self.knots = ((self.X.min(axis=0) + self.X.max(axis=0)) / 2).tolist()
        self.chosen: list[int] = []
        self.level = round(float(np.median(self.X[:, 1])))

    def choose(self, place: int, wanted: bool) -> None:
        """Put a product into the model, or take it out."""
        self.chosen = sorted({*self.chosen, place} if wanted else {*self.chosen} - {place})

    def draw(self, scene: Scene) -> None:
        first, second = self.names
        scene.prompt(f"Slide the {second}, and watch the blue curve. Then switch on a product.")
        levels = range(int(self.X[:, 1].min()), int(self.X[:, 1].max()) + 1)
        scene.slider(second, levels, self.level, on="level")
        scene.new_row()
        parts = [["1", n, f"h({n}-{t:g})"] for n, t in zip(self.names, self.knots, strict=True)]
        for place, (i, j) in PRODUCTS.items():
            label = f"{parts[0][i]} × {parts[1][j]}"
            scene.switch(label, place in self.chosen, on=partial(self.choose, place))
        alt = f"The rows by {first}, coloured by {second}, and the fit at three values of {second}."
        B, grid = self._basis(self.X, self.chosen), curve_grid(self.X[:, 0], self.knots[:1])
        coef = solve(B, self.y)
        extremes = np.array(list(product(grid, [levels[0], self.knots[1], levels[-1]])))
        limits = np.append(padded(self.y), self._basis(extremes, self.chosen) @ coef)
        plot = scene.plot(
            alt, x=self.X[:, 0], y=limits, x_label=first, y_label=self.y_label, height=290
        )
        middle = np.median(self.X[:, 1])
        above = self.X[:, 1] > middle
        for half, colour, words in [(~above, "rival", "up to"), (above, "truth", "over")]:
            label = f"{second} {words} {middle:g}"
            plot.dots(self.X[half, 0], self.y[half], colour=colour, size=4, label=label)
        low, high = np.percentile(self.X[:, 1], SLICES).round()
        for level, colour in [(low, "rival"), (high, "truth"), (self.level, "fit")]:
            places = np.column_stack([grid, np.full(len(grid), level)])
            heights = self._basis(places, self.chosen) @ coef
            label = f"{second} {level:g}"
            plot.line(
                grid,
                heights,
                colour=colour,
                style="solid" if colour == "fit" else "thin",
                label=label,
            )
        scene.number("Terms", B.shape[1], colour="knot")
        scene.number("RSS", rss(self.y, B @ coef), colour="fit")
        scene.number("RSS without products", self._rss([]))
        if self.chosen:
            scene.note(f"Now the {second} changes the curve's slope, as well as its height.")
        else:
            scene.note(f"The {second} can only slide the whole curve up or down.")

    def _rss(self, chosen: list[int]) -> float:
        B = self._basis(self.X, chosen)
        return rss(self.y, B @ solve(B, self.y))

    def _basis(self, X: Array, chosen: list[int]) -> Array:
        splines = [truncated_power_basis(X[:, j], [self.knots[j]], degree=1) for j in (0, 1)]
        left_out = [place for place in PRODUCTS if place not in chosen]
        return np.delete(tensor_basis(splines), left_out, axis=1)
