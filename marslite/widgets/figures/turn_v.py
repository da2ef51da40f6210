"""Turn a V away from the columns, and see what MARS makes of it."""

import numpy as np

from marslite.basis import Array
from marslite.model import fit
from marslite.widgets.figures.surfaces import Surface
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.scene import Scene

ANGLES = range(0, 91, 5)  # degrees
ROWS = 200  # to fit to; few enough to fit again at every move
NEW_ROWS = 2000  # to score on; enough for a steady error
REACH = 2  # each column runs from -REACH to REACH
NOISE = 0.3  # standard deviation
VIEW = 20  # degrees; from here the crease can be seen at every angle


class TurnV(HandsOn):
    """Does it matter which way a crease runs? Turn a V across two columns, and fit MARS to it."""

    def __init__(self, *, angle: int = 0, degree: int = 2, seed: int = 0) -> None:
        self.angle, self.degree, self.seed = angle, degree, seed

    def truth(self, X: Array) -> Array:
        """Return twice each row's distance from the crease."""
        turn = np.radians(self.angle)
        heights: Array = 2 * np.abs(X @ [np.cos(turn), np.sin(turn)])
        return heights

    def draw(self, scene: Scene) -> None:
        scene.prompt("Turn the V. MARS is fitted again at each angle.")
        scene.slider("Angle", ANGLES, self.angle, on="angle", shown=f"{self.angle}°")
        scene.choice("Degree", [1, 2], self.degree, on="degree")
        rng = np.random.default_rng(self.seed)
        X, X_new = (rng.uniform(-REACH, REACH, (n, 2)) for n in (ROWS, NEW_ROWS))
        y = self.truth(X) + rng.normal(0, NOISE, ROWS)
        model = fit(X, y, degree=self.degree)
        surface = Surface(X, y, ["x0", "x1", "The fit"], model.predict, [[], []])
        above = surface.draw_map(scene, width=0.48, height=280)
        along = np.array([-np.sin(np.radians(self.angle)), np.cos(np.radians(self.angle))])
        across, up = np.outer(along / np.abs(along).max(), [-REACH, REACH])
        above.line(across, up, colour="knot", style="dashed", label="true crease")
        surface.draw_side(scene, VIEW, width=0.52, height=280)
        error = np.mean((model.predict(X_new) - self.truth(X_new)) ** 2) + NOISE**2
        scene.number("Terms kept", len(model.terms), colour="knot")
        floor = f"noise alone: {NOISE**2:g}"
        scene.number("Error on new rows", error, colour="held-out", detail=floor)
        scene.note(self._remark())

    def _remark(self) -> str:
        if self.angle % 90 == 0:
            return "The V depends on one column, so one pair of hinges can draw it."
        if self.degree == 1:
            return "A sum of one curve for each column cannot make a slanting crease."
        return "Every fold of the fit runs along a column, so it must patch the crease together."
