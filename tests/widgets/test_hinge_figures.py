"""The figures of chapters 2, 3 and 5 show the numbers that their chapters promise."""

import numpy as np
import pytest

import marslite
from marslite.basis import hinge
from marslite.datasets import load_ozone
from marslite.widgets import BendByHand, EmptyCorner, GrowSurface, Imitate
from marslite.widgets.hands_on import freeze, respond, thaw

X, Y = load_ozone(as_frame=False)
TEMP, DRYNESS = X[:, 3], 100 - X[:, 2]
TWO = np.column_stack([TEMP, DRYNESS])


def send(figure, on, *values):
    """Apply an event as the page does, through the figure's saved state."""
    kind = type(figure)
    answer = respond(kind, {"state": freeze(figure), "on": on, "values": list(values)})
    return thaw(kind, answer["state"])


def number(figure, label):
    return figure.scene().numbers[label]


def rss(y, *terms):
    B = np.column_stack([np.ones(len(y)), *terms])
    return np.sum((y - B @ np.linalg.lstsq(B, y)[0]) ** 2)


def test_the_rows_in_a_corner_object_to_a_lift():
    figure = EmptyCorner(TWO, Y, knots=(59, 44), reach=20)
    hot, dry = hinge(TEMP - 59), hinge(DRYNESS - 44)
    best = rss(Y, *(a * b for a in (1 + 0 * hot, TEMP, hot) for b in (1, DRYNESS, dry)))
    assert number(figure, "RSS") == pytest.approx(best)
    assert number(figure, "Rows in the corner") == np.count_nonzero(hot * dry)
    added = 20 * hot * dry / (hot.max() * dry.max())
    assert number(send(figure, ["lift"], 20), "RSS") == pytest.approx(best + added @ added)


def test_an_empty_corner_can_be_lifted_for_nothing():
    flat = send(EmptyCorner(TWO, Y, knots=(59, 44), reach=20), ["move"], 78, 70)
    lifted = send(flat, ["lift"], 20)
    assert number(flat, "Rows in the corner") == 0
    assert number(lifted, "RSS") == pytest.approx(number(flat, "RSS"))
    tips = [float(number(figure, "Prediction at its tip")) for figure in (flat, lifted)]
    assert tips[1] - tips[0] == pytest.approx(20)


@pytest.mark.parametrize("knots", [(-50, -50), (500, 500), (93, 7)])
def test_the_corner_survives_a_drag_off_the_map(knots):
    figure = send(EmptyCorner(TWO, Y, knots=(59, 44), reach=20), ["move"], *knots)
    assert number(send(figure, ["lift"], -20), "RSS") >= number(figure, "RSS") > 0


def test_a_bent_line_starts_straight_and_finishes_at_least_squares():
    figure = BendByHand(TEMP, Y, knot=45)
    assert number(figure, "Your RSS") == pytest.approx(rss(Y, TEMP))
    figure = send(send(figure, ["move_knot"], 58.2, 30), ["finish"])
    assert number(figure, "Your RSS") == pytest.approx(rss(Y, TEMP, hinge(TEMP - 58)))
    assert "best fit" in figure.scene().lines[-1]


def test_the_rss_is_that_of_the_line_through_the_handles():
    figure = send(BendByHand(TEMP, Y, knot=45), ["move_knot"], 500, 8)
    figure = send(send(figure, ["move_end", 0], 25, 1), ["move_end", 2], 93, 30)
    line = np.interp(TEMP, [25, 92, 93], [1, 8, 30])
    assert number(figure, "Your RSS") == pytest.approx(np.sum((Y - line) ** 2))


def test_a_line_on_two_values_cannot_bend():
    with pytest.raises(ValueError, match="three different values"):
        BendByHand([1, 1, 2], [1, 2, 3], knot=1)


@pytest.mark.parametrize("side", ["upper", "lower"])
def test_both_hinges_have_the_novelty_that_a_regression_leaves(side):
    figure = send(Imitate(TEMP, model_knot=58, knot=75), ["side"], side)
    left = rss(hinge(TEMP - 75), TEMP, hinge(TEMP - 58))
    assert number(figure, "Novelty") == pytest.approx(left)


@pytest.mark.parametrize(
    ("knot", "reason"), [(58, "this very hinge"), (0, "straight line"), (200, "zero on every row")]
)
def test_a_hinge_with_no_novelty_is_told_why(knot, reason):
    figure = send(Imitate(TEMP, model_knot=58, knot=75), ["slide"], knot)
    assert number(figure, "Novelty") == 0
    assert reason in figure.scene().lines[-1]


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("steps", [0, 2, 5])
def test_the_surface_is_the_forward_pass_after_so_many_steps(degree, steps):
    figure = send(send(GrowSurface(TWO, Y), ["degree"], degree), ["steps"], steps)
    model = marslite.fit(TWO, Y, degree=degree, max_terms=1 + 2 * steps, textbook=True, prune=False)
    assert number(figure, "Terms") == len(model.terms)
    assert number(figure, "Training error") == pytest.approx(model.rss / len(Y))
