import base64
import re
import sys
from collections import ChainMap

import ipywidgets
import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from marslite.widgets import MAX_FRAMES, Slider, explore
from marslite.widgets.showing import ADVICE, STATIC_SWITCH, WIDGET_VIEW


@pytest.fixture
def show(outputs, monkeypatch):
    """Run explore, and return what it displays by MIME type."""

    def run(draw, *, static=False, **options):
        outputs.clear()
        monkeypatch.setenv(STATIC_SWITCH, str(int(static)))
        explore(draw, **{"alt": "A line.", "figsize": (3, 2)} | options)
        return dict(ChainMap(*outputs))

    return run


def parts(bundle):
    model = f"IPY_MODEL_{bundle[WIDGET_VIEW]['model_id']}"
    return ipywidgets.widget_serialization["from_json"](model, None).children[0].children


def line(ax, k):
    ax.plot([0, 1], [0, 6 / k])


def test_a_live_slider_redraws_with_its_finer_values(show):
    bundle = show(line, k=Slider("Slope", [1, 3], start=3, live=[1, 2, 3]))
    slider, picture = parts(bundle)
    assert bundle["text/plain"] == "Interactive figure: A line."
    assert (slider.description, slider.value) == ("Slope", 3)
    first = picture.value
    assert 'alt="A line."' in first
    slider.value = 2
    assert picture.value != first
    slider.value = 3
    assert picture.value == first


def test_a_notebook_keeps_a_picture_and_advice_that_do_not_depend_on_the_widget(show, outputs):
    first = parts(show(line, k=Slider("Slope", [1, 2])))[1].value
    picture, advice, widget = outputs
    assert picture["image/png"] in first
    assert advice["text/plain"] == ADVICE
    assert set(widget) == {WIDGET_VIEW}


def test_paper_can_show_another_value_than_the_page_opens_on(show):
    bundle = show(line, static=True, k=Slider("Slope", [1, 2, 3], start=2, still=3))
    first, printed, *frames = re.findall(r'base64,([^"]+)', bundle["text/html"])
    assert (first, printed, bundle["image/png"]) == (frames[1], frames[2], frames[2])


NOTEBOOK = """
import functools
import numpy as np

y, scale = np.array([1.0, 5, 2]), 2
shapes = {"plain": lambda: y * scale / y.sum()}

@functools.cache
def cached(k):
    return [y[i] * k for i in range(3)]

def closure(values):
    return lambda: values

enclosed = closure(y)

def draw(ax, k, default=y):
    for values in (y, shapes["plain"](), cached(k), enclosed(), default):
        ax.plot(values)
"""


@pytest.mark.parametrize(
    "answer", ["y[:] = y[::-1]", "y = -y", "scale = 3", "shapes.clear()", "del np, cached"]
)
def test_a_later_cell_cannot_change_the_figure(show, answer):
    pictures = []
    for later in ["", answer]:
        notebook = {"__name__": "__main__"}
        exec(NOTEBOOK, notebook)
        slider, picture = parts(show(notebook["draw"], k=Slider("K", [1, 2, 3])))
        exec(later, notebook)
        slider.value = 2
        pictures.append(picture.value)
    assert pictures[0] == pictures[1]
    assert pictures[0].startswith("<img")


def test_an_error_replaces_the_picture_until_the_slider_moves_on(show):
    slider, picture = parts(show(line, k=Slider("Slope", [-1, 0, 1])))
    slider.value = 0
    assert "ZeroDivisionError" in picture.value
    assert "The sliders were at" in picture.value
    assert "<img" not in picture.value
    slider.value = 1
    assert picture.value.startswith("<img")


def test_the_static_form_needs_no_ipywidgets_and_the_live_form_says_it_does(show, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    bundle = show(line, static=True, k=Slider("Slope", [1, 2, 3], start=2))
    assert set(bundle) == {"text/html", "image/png", "text/plain"}
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    first, printed, *frames = re.findall(r'base64,([^"]+)', bundle["text/html"])
    assert len(set(frames)) == 3
    assert first == printed == frames[1] == bundle["image/png"]
    with pytest.raises(ImportError, match="pip install ipywidgets"):
        show(line, k=Slider("Slope", [1, 2]))


def test_static_frames_share_limits_even_when_the_widest_is_in_the_middle(show):
    last_drawn = {}

    def draw(ax, k):
        ax.plot([0, {3: 100, 4: -100}.get(k, 1)])
        last_drawn[k] = ax

    show(draw, static=True, k=Slider("Height", range(1, 6)))
    assert {ax.get_ylim() for ax in last_drawn.values()} == {(-105, 105)}


def test_panels_can_differ_in_kind_and_width(show):
    seen = []
    options = {"width_ratios": [2, 1], "subplot_kw": [{"projection": "3d"}, {}]}
    show(lambda ax, k: seen.append(ax), panels=(1, 2), k=Slider("Name", ["a", "b"]), **options)
    assert [ax.name for ax in seen[-1]] == ["3d", "rectilinear"]
    assert list(seen[-1][0].get_gridspec().get_width_ratios()) == [2, 1]


@pytest.mark.parametrize("static", [False, True])
def test_pyplot_and_the_users_settings_are_left_alone(show, static):
    figures = plt.get_fignums()
    with mpl.rc_context({"font.size": 31}):
        show(line, static=static, k=Slider("Slope", [1, 2]))
        assert mpl.rcParams["font.size"] == 31
    assert plt.get_fignums() == figures


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "at least one slider"),
        ({"k": range(3)}, "`k` is neither"),
        ({"k": Slider("K", [1, 2]), "alt": ""}, "`alt` must"),
        ({"k": Slider("K", [1, 2]), "subplot_kw": [{}, {}]}, "2 entries for 1"),
        ({"k": Slider("K", range(MAX_FRAMES + 1))}, f"at most {MAX_FRAMES}"),
        ({"k": Slider("K", range(50)), "j": Slider("J", range(9))}, r"450 pictures \(50 x 9"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_drawn(show, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        show(lambda ax, **values: pytest.fail("drew a frame"), **options)
