import numpy as np
import pytest

from marslite.widgets import Slider
from marslite.widgets.slider import readout


def test_the_start_is_found_despite_rounding():
    slider = Slider("Noise", np.arange(5) * 0.1, start=0.3)
    assert slider.values.index(slider.start) == 3
    assert readout(slider.start) == "0.3"


def test_numpy_integers_become_ints_and_the_default_start_is_leftmost():
    start = Slider("Knots", np.arange(2, 5)).start
    assert (start, type(start)) == (2, int)


@pytest.mark.parametrize(
    ("label", "values", "options", "message"),
    [
        (" ", [1, 2], {}, "needs a label"),
        ("Knots", [1], {}, "two or more"),
        ("Knots", [1, 2, 1], {}, "all different"),
        ("Knots", "abc", {}, "list of values"),
        ("Knots", 5, {}, "list of values"),
        ("Knots", [(1, 2), (3, 4)], {}, "not a tuple"),
        ("Knots", [1, 2], {"start": 3}, "to show 3"),
        ("Knots", [1, 2], {"start": 2, "live": [1, 3]}, "to show 2"),
    ],
)
def test_bad_sliders_are_refused(label, values, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Slider(label, values, **options)
