"""Watch a surface fold as the forward pass adds terms."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from marslite.basis import Term, basis_matrix
from marslite.forward import forward_pass
from marslite.widgets.figures.common import formula, knots_of, rows, rss, solve
from marslite.widgets.figures.surfaces import Surface
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.scene import Scene

MAX_STEPS = 5  # with more, the formula outgrows the picture


class GrowSurface(HandsOn):
    """How many steps does a corner take? Step through the textbook pass on two columns."""

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        names: Sequence[str] = ("x0", "x1"),
        steps: int = 0,
        turn: int = 35,
        labels: Sequence[str] | None = None,
        y_label: str = "y",
    ) -> None:
        self.X, self.y = rows(X, y, columns=2)
        self.labels, self.steps, self.degree = [*(labels or names), y_label], steps, 2
        self.turn = turn
        passes = [
            forward_pass(self.X, self.y, names=names, degree=degree, textbook=True)
            for degree in (1, 2)
        ]
        self.added = [[list(step.terms) for step in run.steps[:MAX_STEPS]] for run in passes]

    def draw(self, scene: Scene) -> None:
        scene.prompt("Move the slider one step at a time.")
        scene.slider("Steps", range(MAX_STEPS + 1), self.steps, on="steps")
        scene.choice("Degree", [1, 2], self.degree, on="degree")
        taken = self.added[self.degree - 1][: self.steps]
        terms = [Term(), *(term for step in taken for term in step)]
        B = basis_matrix(terms, self.X)
        coef = solve(B, self.y)
        knots = [knots_of(terms, column) for column in (0, 1)]
        surface = Surface(
            self.X, self.y, self.labels, lambda X: basis_matrix(terms, X) @ coef, knots
        )
        surface.draw_map(scene, width=0.48, height=280).rule(x=knots[0], y=knots[1], colour="knot")
        surface.draw_side(scene, self.turn, width=0.52, height=280)
        scene.formula(formula(terms, coef, self.labels[2]))
        scene.number("Terms", len(terms))
        scene.number("Training error", rss(self.y, B @ coef) / len(self.y), colour="fit")
        if taken:
            newest = taken[-1][0]
            parent = Term(newest.factors[:-1])
            column = newest.factors[-1].name
            scene.note(
                f"Step {len(taken)}: the parent is {parent}, and the new knot is on {column}."
            )
        else:
            scene.note("The intercept alone predicts the mean everywhere.")
