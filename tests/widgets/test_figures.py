"""The numbers in each figure are marslite's own, and nothing that a reader does breaks one."""

import itertools
import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

import marslite
from marslite.basis import hinge
from marslite.datasets import load_mcycle
from marslite.splines import truncated_power_basis
from marslite.widgets import BeBackward, BeForward, ChasePoint, DragKnots, FoldProduct, Playground
from marslite.widgets.hands_on import freeze, respond

TIMES, ACCEL = load_mcycle(as_frame=False)
TIMES = TIMES[:, 0]
X8, Y8 = np.arange(1.0, 9), np.array([2, 2, 3, 2, 5, 8, 8, 10.0])
SPLIT = TIMES[::2], ACCEL[::2], TIMES[1::2], ACCEL[1::2]


@pytest.mark.parametrize("spline_degree", range(4))
@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_drag_knots_shows_the_errors_of_least_squares(spline_degree, offset):
    x, y, x_new, y_new = SPLIT
    knots = np.array([14.5, 21.5, 31.5])
    coef = np.linalg.lstsq(truncated_power_basis(x, knots, spline_degree), y)[0]
    options = {"knots": knots + offset, "spline_degree": spline_degree}
    shown = DragKnots(x + offset, y, x_new + offset, y_new, **options).scene().numbers
    for label, at, seen in [("Training error", x, y), ("Held-out error", x_new, y_new)]:
        misses = seen - truncated_power_basis(at, knots, spline_degree) @ coef
        assert shown[label] == pytest.approx(np.mean(misses**2), rel=1e-5)


@pytest.mark.parametrize("spline_degree", range(4))
def test_no_two_knots_beat_the_best_two(spline_degree):
    figure = DragKnots(*SPLIT, spline_degree=spline_degree)
    figure.show_best()
    best = figure.scene().numbers["Training error"]
    near = [np.round(knot + np.array([-0.5, 0, 0.5]), 1) for knot in figure.best]
    for knots in [*itertools.combinations(range(4, 57, 4), 2), *itertools.product(*near)]:
        B = truncated_power_basis(SPLIT[0], knots, spline_degree)
        assert np.mean((SPLIT[1] - B @ np.linalg.lstsq(B, SPLIT[1])[0]) ** 2) >= best - 1e-6


def test_knots_dragged_together_count_as_one():
    two, one = (DragKnots(*SPLIT, knots=knots).scene() for knots in ([20, 20], [20]))
    assert two.numbers["Held-out error"] == pytest.approx(one.numbers["Held-out error"])
    assert "in one place" in two.lines[-1]


@pytest.mark.parametrize(("x", "y"), [(X8, Y8), (TIMES, ACCEL)])
def test_greedy_steps_are_those_of_the_forward_pass(x, y):
    figure = BeForward(x, y)
    for step in marslite.fit(x, y, textbook=True, max_terms=7).forward.steps:
        figure.slide(step.knot)
        assert figure.scene().numbers["Gain"] == pytest.approx(step.gain)
        figure.slide(x[0])
        figure.take_greedy()
        shown = figure.scene().numbers
        assert figure.knots[-1] == step.knot
        assert shown["Your RSS"] == pytest.approx(step.rss) == shown["Greedy RSS"]


def test_a_worse_step_is_told_where_greedy_would_go_and_can_be_undone():
    figure = BeForward(X8, Y8, trial=6)
    figure.take()
    assert "The greedy choice was 4, which gains 70.64" in figure.scene().lines[-1]
    figure.undo()
    assert figure.scene().numbers["Your RSS"] == pytest.approx(74)


def test_only_degree_2_fits_a_product():
    X = np.random.default_rng(0).uniform(0, 10, (60, 2))
    y = 1 + 2 * hinge(X[:, 0] - 4) * hinge(6 - X[:, 1])
    scene = FoldProduct(X, y, names=["a", "b"], knots=[4, 6], sides=["upper", "lower"]).scene()
    assert scene.numbers["Training error, degree 2"] == pytest.approx(0, abs=1e-20)
    assert scene.numbers["Training error, degree 1"] > 10
    assert scene.lines[0].endswith("+ 2.000 h(a-4)*h(6-b)")


@pytest.mark.parametrize(("x", "y", "max_terms"), [(X8, Y8, 5), (*SPLIT[:2], 15)])
def test_the_cheapest_removals_are_those_of_the_backward_pass(x, y, max_terms):
    model = marslite.fit(x, y, textbook=True, max_terms=max_terms)
    figure = BeBackward(x, y, *SPLIT[2:], max_terms=max_terms)
    for size in reversed(model.backward.sizes):
        shown, pruned = figure.scene().numbers, model.resize(size)
        assert (shown["Size"], shown["RSS"]) == (size, pytest.approx(pruned.rss))
        held_out = np.mean((SPLIT[3] - pruned.predict(SPLIT[2])) ** 2)
        assert shown["Held-out error"] == pytest.approx(held_out)
        figure.remove_cheapest()
    assert tuple(figure.out) == model.backward.removed


@pytest.mark.parametrize("penalty", [0, 2, 8])
def test_chase_point_selects_what_fit_selects(penalty):
    x = np.linspace(0, 10, 50)
    figure = ChasePoint(x, np.sin, noise=0.5, penalty=penalty)
    figure.redraw()
    figure.grab(x[20], figure.y[20])
    figure.lift(0, 2.5)
    model = marslite.fit(x, figure.y, penalty=penalty, textbook=True)
    assert figure.y[20] == 2.5
    assert figure.scene().numbers == pytest.approx(
        {
            "Terms kept": len(model.terms),
            "GCV": model.gcv,
            "Test error": np.mean((model.predict(x) - np.sin(x)) ** 2) + 0.25,
        }
    )


MAKERS = {
    "knots": lambda x, y: DragKnots(x, y, x, y, knots=[x[0], x[-1]]),
    "forward": BeForward,
    "fold": lambda x, y: FoldProduct(np.column_stack([x, x[::-1] ** 2]), y),
    "backward": lambda x, y: BeBackward(x, y, x, y),
    "chase": lambda x, y: ChasePoint(x, y),
    "chase without noise": lambda x, y: ChasePoint(x, y, noise=0),
}
AWKWARD = {
    "eight rows": (X8, Y8),
    "one point": (X8[:1], Y8[:1]),
    "all at one x": (0 * X8 + 3, Y8),
    "flat": (X8, 0 * Y8),
}


def any_event(html, rng):
    """Do something that the front end could do to this markup."""
    page = BeautifulSoup(html, "html.parser")
    element = (controls := page.select("[data-on]:not([aria-disabled])"))[
        rng.integers(len(controls))
    ]
    on, values = element.get("data-drag") if rng.random() < 0.5 else None, []
    if (
        frame := element
        if element.has_attr("data-view")
        else element.find_parent(class_="ho-frame")
    ):
        view = json.loads(frame["data-view"])
        axes = json.loads(element.get("data-tracks", '"xy"')) if element.name == "div" else ""
        ranges = [(view[name]["low"], view[name]["high"]) for name in axes]
        values = [float(rng.choice([*ends, rng.uniform(*ends)])) for ends in ranges]
    elif element.has_attr("data-values"):
        values = [(stops := json.loads(element["data-values"]))[rng.integers(len(stops))]]
    elif element.has_attr("data-value"):
        values = [json.loads(element["data-value"])]
    return {"on": json.loads(on or element["data-on"]), "values": values}


def play_at_random(figure, n_events):
    rng, reply = np.random.default_rng(0), {"state": freeze(figure), "html": figure.scene().html()}
    for _ in range(n_events):
        reply = respond(type(figure), {"state": reply["state"], **any_event(reply["html"], rng)})
        assert not re.search(
            r"\b(nan|inf|NaN|Infinity)\b", re.sub('href="[^"]*"', "", reply["html"])
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize(("x", "y"), AWKWARD.values(), ids=AWKWARD)
def test_random_play_on_awkward_data_breaks_nothing(make, x, y):
    play_at_random(make(x, y), 20)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("small", [False, True])
def test_random_play_in_the_playground_breaks_nothing(small):
    play_at_random(Playground(small=small), 100)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "from 1 to 2,000 rows, not 0"),
        (range(2001), range(2001), "not 2,001"),
        ([1, 2], [1], "shape of x is"),
        ([1, np.nan], [1, 2], "missing or infinite"),
    ],
)
def test_bad_data_is_named(x, y, message):
    with pytest.raises(ValueError, match=message):
        BeForward(x, y)
