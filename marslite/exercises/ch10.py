"""Checks for the exercises of chapter 10, on reading the ozone model.

Only the checks that need pandas import it, so that the others can run in the page.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from marslite.basis import Array
from marslite.datasets import column_names, load_ozone
from marslite.exercises import check, close, require
from marslite.exercises.judging import diagnose
from marslite.model import fit

PENCIL = 0.002  # how far off a slope may be when it is worked from rounded coefficients


@check
def check_slopes(dry: float, humid: float) -> None:
    """Check exercise 10.1."""
    X, y = load_ozone(as_frame=False)
    columns = dict(zip(column_names("ozone"), X.T, strict=True))
    three = {name: columns[name] for name in ["wind", "humidity", "temp"]}
    model = fit(three, y, degree=2, max_share=1)
    for got, humidity, advice in [
        (dry, 40, "a term with a factor of zero adds nothing"),
        (humid, 65, "multiply each active product's coefficient by its humidity factor"),
    ]:
        ends = model.predict({"wind": [5, 5], "humidity": [humidity] * 2, "temp": [75, 76]})
        message = f"the slope at {humidity}% humidity is wrong: {advice}"
        close(got, ends[1] - ends[0], message, rtol=0, atol=PENCIL, show=False)


@check
def check_swing(swing: Callable[..., Any]) -> None:
    """Check exercise 10.2."""
    from marslite import explain

    X, y = load_ozone()
    for degree, column, advice in [
        (1, "temp", "use the 5th and 95th percentiles, and not the whole range"),
        (1, "doy", "the highest point can be at a knot between the two ends"),
        (1, "wind", "a swing is the highest minus the lowest, even where the slice falls"),
        (2, "humidity", "hold the other columns at their medians"),
    ]:
        model = fit(X, y, degree=degree, max_share=1)
        low, high = X[column].quantile([0.05, 0.95])
        corners = np.clip([low, *explain.knots(model)[column], high], low, high)
        heights = explain.slice_values(model, X, column, grid={column: corners})
        want = heights.max() - heights.min()
        close(swing(model, X, column), want, f"the swing of {column} is wrong: {advice}")


@check
def check_gcv_after_dropping(gcv_after_dropping: Callable[..., Any]) -> None:
    """Check exercise 10.3."""
    X, y = load_ozone()
    X = X[["humidity", "temp", "ibt", "doy"]]
    got = gcv_after_dropping(X, y)
    require(set(dict(got)) == set(X), "return a dict with an entry for each column of X")
    for name in X:
        rest = fit(X.drop(columns=name), y)
        mistakes = {
            "that is the fit to one column alone: drop it, and keep the rest": fit(
                X[[name]], y
            ).gcv,
            "that is the RSS: return the GCV": rest.rss,
            "that is GCV R2: return the GCV itself": rest.gcv_r2,
        }
        message = f"the GCV without {name} is wrong: refit on the rest, so that the knots can move"
        diagnose(got[name], rest.gcv, mistakes, message)


@check
def check_fan(fan: Callable[..., Any]) -> None:
    """Check exercise 10.4."""
    rng = np.random.default_rng(0)
    fitted = rng.uniform(1, 9, 30)
    y = rng.normal(fitted, fitted)

    def ratio(values: Array, order: Array) -> float:
        low, _, high = np.split(values[np.argsort(order)], 3)
        return float(high.std() / low.std())

    want = ratio(y - fitted, fitted)
    mistakes = {
        "divide the highest third's spread by the lowest third's": 1 / want,
        "that is a ratio of variances: use standard deviations": want**2,
        "sort the rows by fitted value, and not by y": ratio(y - fitted, y),
        "sort the rows by fitted value before you split them": ratio(y - fitted, np.arange(30.0)),
        "measure the spread of the residuals, and not of y": ratio(y, fitted),
    }
    advice = "take the thirds by fitted value, and the standard deviation of their residuals"
    diagnose(fan(y, fitted), want, mistakes, advice)
