import io

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from marslite.plots import style


@pytest.fixture
def ax():
    return Figure().subplots()


def test_no_colour_has_two_meanings():
    names = ["DATA", "FIT", "TRUTH", "KNOT", "HELD_OUT", "ESTIMATE", "RIVAL"]
    colours = [to_hex(c) for c in [*(getattr(style, name) for name in names), *style.PALETTE]]
    assert len(set(colours)) == len(colours)


def test_use_style_overrides_a_transparent_background():
    file = io.BytesIO()
    with mpl.rc_context({"figure.facecolor": "none", "savefig.transparent": True}):
        style.use_style()
        Figure().savefig(file, format="png")
    assert Image.open(file).getpixel((0, 0)) == (255, 255, 255, 255)


def test_styled_gives_the_users_settings_back():
    with mpl.rc_context({"font.size": 31}):
        before = mpl.rcParams.copy()
        with style.styled():
            assert Figure().subplots().plot([0, 1])[0].get_color() == style.PALETTE[0]
            assert mpl.rcParams["font.size"] == 10.5
        assert dict.items(mpl.rcParams) == dict.items(before)


@pytest.mark.parametrize(
    ("options", "colour"),
    [({}, style.DATA), ({"color": "red"}, "#ff0000"), ({"c": [0, 1], "cmap": "gray"}, "#000000")],
)
def test_scatter_is_grey_unless_told_otherwise(ax, options, colour):
    points = style.scatter(ax, [1, 2], [3, 4], **options)
    ax.figure.draw_without_rendering()
    assert to_hex(points.get_facecolor()[0]) == colour


@pytest.mark.parametrize("options", [{"marker": "x"}, {"edgecolor": "red"}, {"lw": 2}])
def test_scatter_keeps_outlines_that_were_asked_for(ax, options):
    assert style.scatter(ax, [1], [3], **options).get_linewidth()[0] > 0


@pytest.mark.parametrize("knots", [[], 3.0, [1.0, 4.0], np.array([2.0, 5.0, 6.0])])
def test_mark_knots_draws_each_knot_and_one_legend_entry(ax, knots):
    style.mark_knots(ax, knots, label="knots", ls="--")
    assert [line.get_xdata()[0] for line in ax.lines] == np.ravel(knots).tolist()
    assert all((line.get_color(), line.get_ls()) == (style.KNOT, "--") for line in ax.lines)
    assert ax.get_legend_handles_labels()[1] == ["knots"][: np.size(knots)]


@pytest.mark.parametrize("text", ["$5 to $10", r"$\nonsense$", r"a\$b$", r"\\$x$", "100%"])
def test_plain_text_is_drawn_as_typed(text):
    assert Text()._preprocess_math(style.plain(text)) == (text, False)
