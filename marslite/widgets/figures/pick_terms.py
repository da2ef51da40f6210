"""Pick a few terms out of a tensor product."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from marslite.basis import Array
from marslite.splines import tensor_basis
from marslite.widgets.figures.blowup import additive_basis
from marslite.widgets.figures.gains import gains
from marslite.widgets.figures.shuffles import Split, typical_errors
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.markup import count, figures
from marslite.widgets.scene import Scene

KINDS = ("1", "line", "hinge")  # the terms of each spline, in order


class PickTerms(HandsOn):
    """Can a few products beat the additive model? Dial a term, and add it.

    Each of `splines` has the three terms 1, a line and a hinge. The reader may use as many terms
    as the additive model has.
    """

    def __init__(
        self, splines: Sequence[Array], y: ArrayLike, splits: Sequence[Split], names: Sequence[str]
    ) -> None:
        self.splines, self.y = list(splines), np.asarray(y, dtype=float)
        self.splits, self.names = list(splits), list(names)
        additive = additive_basis(splines)
        self.room, self.to_beat = additive.shape[1], typical_errors(additive, self.y, splits)[1]
        self.terms = [[0] * len(names)]
        self.dial = [1] + [0] * (len(names) - 1)
        self.errors = [self._error(self.terms)]

    def turn(self, column: int, kind: str) -> None:
        """Choose what one column gives to the trial term."""
        self.dial[column] = KINDS.index(kind)

    def add(self) -> None:
        """Add the trial term to the model."""
        if self._can_add():
            self.terms.append(list(self.dial))
            self.errors.append(self._error(self.terms))

    def add_best(self, times: int = 1) -> None:
        """Add the term that lowers the RSS most, one or more times."""
        table = tensor_basis(self.splines)
        for _ in range(times):
            best = gains(self._basis(self.terms), table, self.y).argmax()
            self.dial = [int(k) for k in np.unravel_index(best, [len(KINDS)] * len(self.names))]
            self.add()

    def undo(self) -> None:
        """Take back the last term, unless it is the intercept."""
        if len(self.terms) > 1:
            del self.terms[-1], self.errors[-1]

    def draw(self, scene: Scene) -> None:
        scene.prompt("Choose a part from each column, to multiply into a term.")
        for j, name in enumerate(self.names):
            scene.choice(name, KINDS, KINDS[self.dial[j]], partial(self.turn, j))
        scene.new_row()
        scene.button("Add this term", self.add, primary=True, enabled=self._can_add())
        scene.button("Add the best", self.add_best, enabled=len(self.terms) < self.room)
        scene.button("Undo", self.undo, enabled=len(self.terms) > 1)
        size, mine = len(self.terms), self.errors[-1]
        alt = "The held-out error of your model as it gains terms, and that of the additive model."
        limits = [0.7 * self.to_beat, max(1.6 * self.to_beat, *self.errors[1:], 0)]
        plot = scene.plot(
            alt, x=[1, self.room], y=limits, title="Held-out error", x_label="terms", height=150
        )
        plot.line([1, self.room], [self.to_beat] * 2, colour="rival", label="additive")
        plot.line(range(1, size + 1), self.errors, colour="held-out", label="yours")
        plot.dots(range(1, size + 1), self.errors, colour="held-out", size=8)
        scene.formula("  + ".join(map(self._describe, self.terms)))
        scene.number("Yours", figures(mine, 3), colour="held-out", detail=count(size, "term"))
        if self._can_add():
            trial = self._error([*self.terms, self.dial])
            plot.dots(
                size + 1, min(trial, limits[1]), colour="knot", size=10, label="with the trial"
            )
            scene.number(
                "With the trial", figures(trial, 3), colour="knot", detail=self._describe(self.dial)
            )
        scene.number(
            "Additive", figures(self.to_beat, 3), colour="rival", detail=f"{self.room} terms"
        )
        if mine < self.to_beat:
            scene.note(f"You are ahead of the additive model, with {count(size, 'term')}.")
        else:
            scene.note(
                f"The additive model is ahead. You have {count(self.room - size, 'term')} left."
            )

    def _can_add(self) -> bool:
        return len(self.terms) < self.room and self.dial not in self.terms

    def _describe(self, term: list[int]) -> str:
        parts = [["", name, f"h({name})"][k] for name, k in zip(self.names, term, strict=True)]
        return "×".join(filter(None, parts)) or "intercept"

    def _basis(self, terms: list[list[int]]) -> Array:
        parts = [B[:, kinds] for B, kinds in zip(self.splines, np.transpose(terms), strict=True)]
        return np.asarray(np.prod(parts, axis=0))

    def _error(self, terms: list[list[int]]) -> float:
        return typical_errors(self._basis(terms), self.y, self.splits)[1]
