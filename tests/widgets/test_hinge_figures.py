"""The figures of chapters 2, 3 and 5 show the numbers that their chapters promise."""

import numpy as np
import pytest

import marslite
from marslite.basis import Term, hinge
from marslite.datasets import load_ozone
from marslite.widgets import BendByHand, EmptyCorner, GrowSurface, Imitate, PickProducts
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


def test_taking_the_greedy_steps_by_hand_gives_the_forward_pass():
    model = marslite.fit(
        TWO, Y, names=["x0", "x1"], degree=2, max_terms=5, textbook=True, prune=False
    )
    figure = GrowSurface(TWO, Y)
    for step in model.forward.steps:
        *inherited, factor = step.terms[0].factors
        figure = send(figure, ["choose_parent"], str(Term(tuple(inherited))))
        figure = send(figure, ["choose_column"], factor.name)
        figure = send(send(figure, ["slide"], factor.knot), ["take"])
    assert number(figure, "Training error") == pytest.approx(model.rss / len(Y))


def test_undo_takes_away_a_parent_that_was_chosen():
    figure = send(send(GrowSurface(TWO, Y), ["slide"], 58), ["take"])
    figure = send(figure, ["choose_parent"], "h(x0-58)")
    assert figure.column == 1
    figure = send(figure, ["undo"])
    assert figure.parent == Term()
    assert number(figure, "Training error") == pytest.approx(Y.var())


def test_a_product_joins_the_additive_model_and_leaves_it():
    figure = PickProducts(TWO, Y, ["temp", "dryness"], "ozone")
    hot, dry = hinge(TEMP - 59), hinge(DRYNESS - 44)
    figure = send(figure, ["choose", 7], True)
    assert number(figure, "RSS") == pytest.approx(rss(Y, TEMP, DRYNESS, hot, dry, hot * DRYNESS))
    figure = send(figure, ["choose", 7], False)
    assert number(figure, "RSS") == pytest.approx(rss(Y, TEMP, DRYNESS, hot, dry))
