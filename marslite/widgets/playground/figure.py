"""The Playground: all of MARS on one screen."""

from functools import partial
from typing import Any

import numpy as np

from marslite.basis import Array
from marslite.widgets.axis import Axis
from marslite.widgets.figures.common import knots_of, nearest, padded
from marslite.widgets.figures.surfaces import TURNS, Surface
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.playground import panels
from marslite.widgets.playground.data import DATA_SETS, OWN, SIDE, Point, numbered, playground_data
from marslite.widgets.playground.run import Run, as_points, data_options, python_for, run_for
from marslite.widgets.playground.setup import (
    AUTO,
    CHOICES,
    MAX_POINTS,
    START,
    Changes,
    read_link,
    write_link,
)
from marslite.widgets.scene import Scene

PAUSE = 700  # milliseconds for which each step is shown while playing
GRAB = 0.015  # of the plot's width: a press this near a point takes it, and adds no other
HEIGHT = 290  # of the plots, in pixels
SMALL_DATA_SETS = ("motorcycle", "wave", "jump", OWN)
SLIDERS = {
    "max_terms": "Term limit",
    "penalty": "Penalty",
    "min_span": "Min span",
    "end_span": "End span",
}


class Playground(HandsOn):
    """Pick or draw some data, change any setting, and play through growing and pruning.

    `link` is an address that was copied from the site's Playground, and opens the same scene.
    `small` leaves out the settings and the data sets of two columns.
    """

    def __init__(self, link: str | None = None, *, small: bool = False) -> None:
        self.small, self.setup, self.turn = small, dict(START), 35
        self.playing = self.sketching = self.code_shown = False
        self.changes: Changes = []
        self.choose_data(START["data"])
        if link is not None:
            self.restore(link)

    def restore(self, link: str) -> None:
        """Open the scene that a link describes, or as much of it as can be read."""
        self.setup, self.changes, damaged = read_link(link)
        if damaged:
            listed = ", ".join(damaged)
            self.warning = f"This link is damaged, so these are back to their defaults: {listed}."

    def choose_data(self, name: str) -> None:
        """Start afresh on a data set."""
        data = DATA_SETS[name]
        self.changes = []
        self.row: int | None = None  # the point that has the handle
        self.setup |= {"data": name, "noise": data.noise, "degree": len(data.names), "step": AUTO}
        self.playing, self.warning = False, ""

    def set(self, key: str, value: Any) -> None:
        """Change one setting."""
        self.setup[key], self.warning = value, ""

    def redraw(self) -> None:
        """Make new noise."""
        self.set("seed", (self.setup["seed"] + 1) % len(CHOICES["seed"]))

    def go_to(self, moment: int) -> None:
        """Stop playing, and show one moment."""
        run, self.playing = self._run(), False
        self.set("step", max(0, moment) if run and moment < run.last else AUTO)

    def step(self, by: int) -> None:
        """Go one moment on, or back."""
        if run := self._run():
            self.go_to(run.moment(self.setup["step"]) + by)

    def play(self) -> None:
        """Play on. At the end, play from the start."""
        run = self._run()
        if run and run.moment(self.setup["step"]) == run.last:
            self.go_to(0)
        self.playing = True

    def tick(self) -> None:
        """Play the next moment."""
        self.step(1)
        self.playing = self.setup["step"] != AUTO

    def press(self, x: float, y: float) -> None:
        """Take the point that is here, or add one."""
        row = self._point_at(x, y)
        self.sketching = row is None and self.setup["data"] == OWN
        if row is None:
            self.add(x, y)
        else:
            self.row = row

    def drag(self, x: float, y: float) -> None:
        """Carry the point that was pressed, or go on drawing."""
        if not self.sketching:
            self.move(x, y)
        elif self._point_at(x, y) is None:
            self.add(x, y)

    def add(self, x: float, y: float) -> None:
        """Add a point, and give it the handle."""
        used = [len(self._base()) - 1, *(change[0] for change in self.changes)]
        self._change(max(used) + 1, x, y)

    def add_in_middle(self) -> None:
        """Add a point without a pointer."""
        self.add(*(float(np.median(a.multiples(a.step))) for a in map(Axis.over, self._limits())))

    def move(self, x: float, y: float) -> None:
        """Move the point that has the handle."""
        if (row := self._chosen()) is not None:
            self._change(row, x, y)

    def remove(self) -> None:
        """Remove the point that has the handle."""
        if (row := self._chosen()) is not None:
            self._change(row)

    def next_point(self) -> None:
        """Give the handle to the next point."""
        rows = list(self._points())
        if (row := self._chosen()) is not None:
            self.row = rows[(rows.index(row) + 1) % len(rows)]

    def reset_points(self) -> None:
        """Undo every change to the points."""
        self.changes, self.row, self.warning = [], None, ""

    def draw(self, scene: Scene) -> None:
        run, data = self._run(), DATA_SETS[self.setup["data"]]
        moment = run.moment(self.setup["step"]) if run else 0
        X, y, X_new, y_new = self._rows(self.changes)
        if self.small:
            scene.prompt("Press Play to watch MARS work. Then drag the black point, or any other.")
        self._draw_settings(scene, run)
        self._draw_player(scene, run, moment)
        if run and len(data.names) == 2:
            knots = [knots_of(run.kept(moment), j) for j in (0, 1)]
            surface = Surface(X, y, data.labels, partial(run.predict, moment=moment), knots)
            surface.draw_map(scene, 0.33, HEIGHT).rule(x=knots[0], y=knots[1], colour="knot")
            surface.draw_side(scene, self.turn, 0.39, HEIGHT)
        else:
            self._draw_points(scene, run, moment, (X, y, X_new, y_new))
        if run:
            panels.draw_errors(scene, run, moment, 0.28 if X.shape[1] == 2 else 0.32, HEIGHT)
        empty = "Click or draw on the plot to make some points. A fit needs two or more."
        scene.note(self.warning or (panels.story(run, moment) if run else empty))
        if run and not self.small:
            panels.draw_numbers(scene, run, moment)
        if run:
            panels.draw_formula(scene, run, moment)
        if run and not self.small:
            panels.draw_terms(scene, run, moment, X)
        self._draw_tools(scene, run)

    def _draw_settings(self, scene: Scene, run: Run | None) -> None:
        name = self.setup["data"]
        if self.small:
            scene.choice("Data", SMALL_DATA_SETS, name, self.choose_data)
            return
        for width, label in [(1, "One input"), (2, "Two inputs")]:
            names = [key for key, data in DATA_SETS.items() if len(data.names) == width]
            scene.choice(label, names, name, self.choose_data)
        if len(DATA_SETS[name].names) == 2:
            on = partial(self.set, "degree")
            scene.choice("Degree", CHOICES["degree"], self.setup["degree"], on)
        scene.link(write_link(self.setup, self.changes))
        scene.new_row()
        noise = (
            {} if name == OWN else {"noise": "Noise" if DATA_SETS[name].truth else "Extra noise"}
        )
        for key, label in (noise | SLIDERS).items():
            value = self.setup[key]
            shown = f"{AUTO} ({run.defaults[key]:g})" if run and value == AUTO else ""
            scene.slider(label, CHOICES[key], value, partial(self.set, key), shown=shown)
        scene.new_row()

    def _draw_player(self, scene: Scene, run: Run | None, moment: int) -> None:
        last = run.last if run else 0
        label, on = ("Pause", partial(self.step, 0)) if self.playing else ("Play", self.play)
        scene.button(label, on, primary=True, enabled=last > 0)
        if not self.small:
            scene.button("Back", partial(self.step, -1), enabled=moment > 0, key="PageUp")
            scene.button("Step", partial(self.step, 1), enabled=moment < last, key="PageDown")
        shown = panels.stage(run, moment) if run else "no fit"
        scene.slider("Stage", range(last + 1), moment, self.go_to, shown=shown)
        if len(DATA_SETS[self.setup["data"]].names) == 2:
            scene.slider("Turn", TURNS, self.turn, on="turn", shown=f"{self.turn}°")
        if not self.small:
            scene.button("Redraw the noise", self.redraw, enabled=self.setup["noise"] > 0)

    def _draw_points(
        self, scene: Scene, run: Run | None, moment: int, rows: tuple[Array, ...]
    ) -> None:
        (X, y, X_new, y_new), data = rows, DATA_SETS[self.setup["data"]]
        (x_label, y_label), (across, up) = data.labels, self._limits()
        alt = "The rows, and the fit at this stage with its knots."
        plot = scene.plot(
            alt, x=across, y=up, x_label=x_label, y_label=y_label, width=0.68, height=HEIGHT
        )
        plot.dots(X[:, 0], y, label="training")
        if data.truth:
            grid = np.linspace(0, SIDE, 201)
            plot.line(grid, data.truth(grid), colour="truth", style="dashed", label="truth")
        elif len(y_new):
            plot.dots(X_new[:, 0], y_new, colour="held-out", label="held out", size=4.5)
        if run:
            panels.draw_curve(plot, run, moment)
        if (row := self._chosen()) is not None:
            x, height = self._points()[row]
            remove = None if self.row is None else self.remove
            plot.handle("Point", x=x, y=height, on=self.move, remove=remove, colour="truth")
        plot.on_press(self.press, drag=self.drag, sketch=self.setup["data"] == OWN)

    def _draw_tools(self, scene: Scene, run: Run | None) -> None:
        one_column = len(DATA_SETS[self.setup["data"]].names) == 1
        if not self.small:
            scene.switch("Show the Python", self.code_shown, on="code_shown")
        editing = self.changes or self.setup["data"] == OWN
        if one_column and (editing or not self.small):
            scene.button("Add a point", self.add_in_middle)
            scene.button("Pick another point", self.next_point, enabled=len(self._points()) > 1)
            scene.button("Reset the points", self.reset_points, enabled=bool(self.changes))
        if run and self.code_shown:
            scene.code(python_for(self.setup, self.changes, run))
        if run and self.playing:
            scene.after(PAUSE, self.tick)

    def _run(self) -> Run | None:
        return run_for(self.setup, self.changes)

    def _rows(self, changes: Changes) -> tuple[Array, Array, Array, Array]:
        return playground_data(self.setup["data"], **data_options(self.setup, changes))

    def _base(self) -> Array:
        """Return the training rows as they were before the reader moved any."""
        return np.column_stack(self._rows([])[:2])

    def _points(self) -> dict[int, Point]:
        return numbered(self._base(), as_points(self.changes))

    def _limits(self) -> tuple[list[float], list[float]]:
        """Return limits that no drag can change, as the plot must hold still under the pointer."""
        X, y, _, _ = self._rows([])
        if DATA_SETS[self.setup["data"]].truth:
            return [0, SIDE], padded(y)
        return ([X.min(), X.max()], padded(y)) if len(y) else ([0, SIDE], [0, SIDE])

    def _chosen(self) -> int | None:
        """Return the row that has the handle: the reader's choice, or else one near the right."""
        rows = list(self._points())
        if self.row in rows or not rows:
            return self.row if rows else None
        return rows[len(rows) * 19 // 20]

    def _point_at(self, x: float, y: float) -> int | None:
        if not (points := self._points()):
            return None
        across, up = np.array(list(points.values())).T
        position, distance = nearest(across, up, (x, y), self._limits())
        return list(points)[position] if distance < GRAB else None

    def _change(self, row: int, *place: float) -> None:
        others = [change for change in self.changes if change[0] != row]
        if len(others) >= MAX_POINTS:
            self.warning = f"You have changed {MAX_POINTS} points, which is all that a link holds."
            return
        is_gone = not place and row >= len(self._base())  # an added point leaves no trace
        change = [row, *(float(f"{value:.6g}") for value in place)]
        self.changes, self.row, self.warning = others + ([] if is_gone else [change]), row, ""
