"""A model of two columns, seen from above as a map and from the side as a folded surface."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from marslite.basis import Array
from marslite.widgets.axis import Axis
from marslite.widgets.plot import Plot
from marslite.widgets.scene import Scene
from marslite.widgets.shading import hex_codes, shades

MAP_PIXELS = 40  # along each side; the browser smooths between them
MESH_LINES = 11  # along each side, besides one on every knot
TURNS = range(-180, 181, 5)  # degrees
TILT = 0.42  # how much of the floor's depth shows as height
HEIGHT_TICKS = 5  # at the most
MISS_PIXELS = 13  # across the dot of a row that is missed by twice the spread of y
FLOOR = np.array([[0.0, 1, 1, 0, 0], [0.0, 0, 1, 1, 0]])  # its corners, in a closed loop
LIGHT = np.array([-0.35, -0.45, 0.82])  # from above, in front and to the left


@dataclass(frozen=True)
class Surface:
    """The rows, and a function that predicts y for any rows of two columns."""

    X: Array
    y: Array
    labels: Sequence[str]  # for the two columns, and then y
    predict: Callable[[Array], Array]
    knots: Sequence[Sequence[float]]  # of each column

    def draw_map(self, scene: Scene, width: float, height: int) -> Plot:
        """Draw the predictions as colours, under the rows in the colours of their own y."""
        first, second, response = self.labels
        plot = scene.plot(
            f"The rows by {first} and {second}, over a map of the predicted {response}.",
            x=self.X[:, 0],
            y=self.X[:, 1],
            x_label=first,
            y_label=f"↑ {second}",
            title="From above",
            width=width,
            height=height,
        )
        centres = (np.arange(MAP_PIXELS) + 0.5) / MAP_PIXELS
        lines = [np.interp(centres, [0, 1], axis.ends) for axis in (plot.x, plot.y)]
        plot.image(self._heights(*lines), self.y, label=response)
        plot.shaded_dots(self.X[:, 0], self.X[:, 1], self.y, self.y)
        return plot

    def draw_misses(self, scene: Scene, width: float, height: int) -> Plot:
        """Draw the rows from above, each with an area that shows how far the model misses it."""
        first, second, _ = self.labels
        alt = f"The rows by {first} and {second}. The larger a dot, the larger its residual."
        across, up = self.X.T
        plot = scene.plot(
            alt, x=across, y=up, x_label=first, y_label=f"↑ {second}", width=width, height=height
        )
        misses = self.y - self.predict(self.X)
        shares = np.abs(misses) / (2 * self.y.std() or 1)
        sizes = np.ceil(MISS_PIXELS * shares**0.5).clip(2, 2 * MISS_PIXELS).astype(int)
        for size in np.unique(sizes)[::-1].tolist():
            over, under = (sizes == size) & (misses > 0), (sizes == size) & (misses <= 0)
            plot.dots(across[over], up[over], colour="fit", size=size, label="above the fit")
            plot.dots(across[under], up[under], colour="data", size=size, label="below")
        return plot

    def draw_side(self, scene: Scene, turn: float, width: float, height: int) -> Plot:
        """Draw the surface, turned by some degrees, with a crease along each knot."""
        alt = f"The predicted {self.labels[2]} as a surface, which folds along the knots."
        title = f"{self.labels[2]}, from the side"
        plot = scene.plot(
            alt,
            x=[-0.9, 0.72],
            y=[-0.42, 0.98],
            title=title,
            width=width,
            height=height,
            axes=False,
        )
        axes = [Axis.over(values) for values in self.X.T]
        lines = [
            np.union1d(np.linspace(axis.low, axis.high, MESH_LINES), knots)
            for axis, knots in zip(axes, self.knots, strict=True)
        ]
        heights = self._heights(*lines)
        axes.append(Axis.over(np.append(self.y, heights)))  # a wild fit must stay in the picture
        places = (*np.meshgrid(*lines), heights)
        box = [(v - a.low) / (a.high - a.low) for a, v in zip(axes, places, strict=True)]
        across, up, depth = _project(box[0], box[1], box[2], turn)
        self._draw_floor(plot, turn)
        _draw_walls(plot, axes[2], turn)
        order = np.argsort(-_corners(depth).mean(axis=1).round(9), kind="stable")  # far first
        colours = shades(_corners(heights).mean(axis=1), self.y) * _lighting(box)[:, None]
        fills = hex_codes(colours.round().astype(np.uint8)[order])
        first, second = (_corners(np.isin(places[j], self.knots[j])) for j in (0, 1))
        creased = first & np.roll(first, -1, axis=1) & [False, True, False, True]
        creased |= second & np.roll(second, -1, axis=1) & [True, False, True, False]
        plot.facets(_corners(across)[order], _corners(up)[order], fills, creased[order])
        return plot

    def _draw_floor(self, plot: Plot, turn: float) -> None:
        across, up, depth = _project(FLOOR[0], FLOOR[1], np.zeros(5), turn)
        plot.line(across, up, colour="data", style="thin")
        for side, label in enumerate(self.labels[:2]):
            start = min(side, side + 2, key=lambda k: depth[k] + depth[k + 1])  # the nearer edge
            rightwards = (across[start + 1] > across[start]) == (start < 2)
            words = f"{label} →" if rightwards else f"← {label}"
            edge = slice(start, start + 2)
            plot.text(
                1.5 * across[edge].mean(), (up[edge].mean() + up[edge].min()) / 2 - 0.16, words
            )

    def _heights(self, first: Array, second: Array) -> Array:
        grid = np.column_stack([values.ravel() for values in np.meshgrid(first, second)])
        return self.predict(grid).reshape(len(second), len(first))


def _draw_walls(plot: Plot, heights: Axis, turn: float) -> None:
    """Rule the two far walls at round heights, and number them up the leftmost corner."""
    first, second = FLOOR[:, :4]
    across, floor, depth = _project(first, second, np.zeros(4), turn)
    top = _project(first, second, np.ones(4), turn)[1]
    far = depth.round(9).argmax()
    wall = np.arange(far - 1, far + 2) % 4
    left = wall[across[wall].round(9).argmin()]
    plot.segments(across[left], floor[left], across[left], top[left])
    for value, label in heights.ticks(HEIGHT_TICKS):
        level = floor + (top - floor) * (value - heights.low) / (heights.high - heights.low)
        plot.line(across[wall], level[wall], colour="data", style="faint")
        plot.tick(across[left], level[left], label)


def _project(first: Array, second: Array, height: Array, turn: float) -> tuple[Array, Array, Array]:
    """Return where points of a unit box appear, across and up, and how far back they are."""
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    across = (first - 0.5) * cos - (second - 0.5) * sin
    depth = (first - 0.5) * sin + (second - 0.5) * cos
    return across, TILT * depth + 0.68 * height, depth


def _corners(grid: np.ndarray) -> np.ndarray:
    """Return a row for each cell of a grid, holding its four corners in order around it."""
    corners = [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def _lighting(box: list[Array]) -> Array:
    """Return how bright each cell is. Faces that tilt differently then show the folds."""
    corners = np.stack([_corners(values) for values in box], axis=-1)
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    facing = normals @ LIGHT / np.linalg.norm(normals, axis=1).clip(1e-300)
    brightness: Array = 0.68 + 0.32 * facing.clip(0, 1)
    return brightness
