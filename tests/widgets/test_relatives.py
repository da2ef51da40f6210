"""The figures of chapter 16 show what their chapter promises."""

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from marslite.basis import hinge
from marslite.widgets.figures.learn_v import ROUNDS, LearnV
from marslite.widgets.figures.price_bends import PRICES, PriceBends, lasso
from marslite.widgets.figures.round_corners import RoundCorners

X = np.linspace(0, 10, 51).round(1)
RAMP = 5 * hinge(X - 4) - 5 * hinge(X - 6)
Y = RAMP + np.random.default_rng(2).normal(size=51)


def error(figure):
    return figure.scene().numbers["Test error"]


@pytest.mark.parametrize("price", [0.5, 5, 20])
def test_the_lasso_agrees_with_scikit_learn(price):
    rng = np.random.default_rng(0)
    B = rng.normal(size=(30, 8)).cumsum(axis=1)
    y = B[:, 1] - B[:, 5] + rng.normal(size=30)
    theirs = Lasso(price / 30, tol=1e-12, max_iter=10**6).fit(B, y).coef_
    assert lasso(B - B.mean(axis=0), y - y.mean(), price) == pytest.approx(theirs, abs=1e-6)


def test_a_middling_price_is_best_and_only_the_lasso_drops_knots():
    errors = [error(PriceBends(X, Y, RAMP, price=price)) for price in PRICES]
    assert 0.1 < PRICES[np.argmin(errors)] < 3
    figure = PriceBends(X, Y, RAMP, price=1)
    assert figure.scene().numbers["Knots in use"] == 5
    figure.method = "ridge"
    assert figure.scene().numbers["Knots in use"] == 50


def test_six_hinges_usually_learn_the_v_and_two_usually_do_not():
    def median(n_units):
        return np.median([error(LearnV(rounds=500, n_units=n_units, start=s)) for s in range(7)])

    assert median(6) < 0.11 and median(2) > 0.5


def test_a_run_stops_at_its_end_and_can_be_played_again():
    figure = LearnV()
    figure.play()
    for _ in ROUNDS[1:]:
        assert figure.playing
        figure.advance()
    assert (figure.rounds, figure.playing) == (ROUNDS[-1], False)
    figure.play()
    assert (figure.rounds, figure.playing) == (0, True)


def test_rounding_helps_the_wave_and_harms_the_ramp():
    def share_helped(shape, reach):
        shown = [RoundCorners(reach=reach, shape=shape, seed=s).scene().numbers for s in range(20)]
        return np.mean([each["Test error"] < each["With sharp corners"] for each in shown])

    assert share_helped("wave", 1) >= 0.9 and share_helped("ramp", 2) <= 0.1
