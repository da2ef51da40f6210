"""Widen the spans, and watch a cliff on a few days of ozone go."""

from functools import cache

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
VIS = column_names("ozone").index("vis")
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
        plain = self.end_span == self.min_span == 1
        x, days = _days()
        hazy = x < CLIFF_MILES
        model = _model(self.end_span, self.min_span)
        line = _slice(model, MILES)
        alt = "Ozone against visibility: the days, the model, and the knots that are allowed."
        plot = scene.plot(
            alt, x=MILES, y=OZONE, x_label="visibility (miles)", y_label="ozone", height=300
        )
        plot.dots(x, days, size=4)
        plot.dots(x[hazy], days[hazy], colour="knot", size=8, label="the seven days")
        if not plain:
            before = _slice(_model(1, 1), MILES)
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


@cache
def _ozone() -> tuple[Array, Array]:
    return load_ozone(as_frame=False)


@cache
def _model(end_span: int, min_span: int) -> Model:
    if end_span == min_span == 1:
        return fit(*_ozone(), textbook=True)
    return fit(*_ozone(), end_span=end_span, min_span=min_span)


@cache
def _days() -> tuple[Array, Array]:
    """Return each day's visibility, and its height: textbook MARS's slice plus its residual."""
    (X, y), textbook = _ozone(), _model(1, 1)
    return X[:, VIS], _slice(textbook, X[:, VIS]) + y - textbook.predict(X)


def _slice(model: Model, miles: Array) -> Array:
    """Return the predictions along visibility, with the other columns at their medians."""
    days = np.tile(np.median(_ozone()[0], axis=0), (len(miles), 1))
    days[:, VIS] = miles
    return np.asarray(model.predict(days))
