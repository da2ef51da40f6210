"""Widen the spans, and watch a cliff on a few days of ozone go."""

import numpy as np

from marslite.basis import Array
from marslite.datasets import column_names, load_ozone
from marslite.knots import candidate_knots
from marslite.model import Model, fit
from marslite.widgets.hands_on import HandsOn
from marslite.widgets.scene import Scene

END_SPANS = (1, 5, 8, 10, 15, 20, 40, 80)
MIN_SPANS = (1, 3, 6, 10, 20)
MILES = np.arange(161.0)  # the visibilities on show: on clearer days nothing more happens
OZONE = 0, 28  # the heights on show
CLIFF_MILES = 7  # the knot of textbook MARS


class Cliff(HandsOn):
    """How many rows should a knot need on each side? Set the spans, and watch one slice of ozone.

    With both spans at 1 the model is textbook MARS. Otherwise it follows marslite's rules.
    """

    def __init__(self, *, end_span: int = 1, min_span: int = 1) -> None:
        self.end_span, self.min_span = end_span, min_span

    def draw(self, scene: Scene) -> None:
        scene.prompt("Raise the end span. What becomes of the cliff?")
        scene.slider("End span", END_SPANS, self.end_span, on="end_span")
        scene.slider("Min span", MIN_SPANS, self.min_span, on="min_span")
        X, y = load_ozone(as_frame=False)
        vis, textbook = column_names("ozone").index("vis"), fit(X, y, textbook=True)
        plain = self.end_span == self.min_span == 1
        model = textbook if plain else fit(X, y, end_span=self.end_span, min_span=self.min_span)
        x, line = X[:, vis], _slice(model, X, vis, MILES)
        alt = "Ozone against visibility: the days, the model, and the knots that are allowed."
        plot = scene.plot(
            alt, x=MILES, y=OZONE, x_label="visibility (miles)", y_label="ozone", height=300
        )
        days, hazy = _slice(textbook, X, vis, x) + y - textbook.predict(X), x < CLIFF_MILES
        plot.dots(x, days, size=4)
        plot.dots(x[hazy], days[hazy], colour="knot", size=8, label="the seven days")
        if not plain:
            before = _slice(textbook, X, vis, MILES)
            plot.line(MILES, before, colour="rival", style="thin", label="textbook")
        plot.line(MILES, line, label="fit")
        allowed = np.unique(x)[:-1]
        if not plain:
            allowed = candidate_knots(x, end_span=self.end_span, min_span=self.min_span)
        plot.segments(allowed, plot.y.ends[0], allowed, plot.y.low + 1, colour="truth")
        climb = f"{max(0, np.diff(line).max()):.2f}"
        scene.number("Steepest climb", climb, colour="fit", detail="ozone for each mile")
        scene.number("Lowest knot allowed", f"{allowed.min():g}", detail="miles")
        scene.number("GCV", f"{model.gcv:.5f}", colour="estimate")


def _slice(model: Model, X: Array, column: int, values: Array) -> Array:
    """Return the predictions along one column, with the others at their medians."""
    days = np.tile(np.median(X, axis=0), (len(values), 1))
    days[:, column] = values
    return np.asarray(model.predict(days))
