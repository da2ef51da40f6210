"""One look for every figure, in which a colour always means the same thing.

The colours can be imported without matplotlib.
"""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PathCollection
    from matplotlib.lines import Line2D

# The hues follow Okabe and Ito's palette for colour-blind readers, with a darker purple.
DATA = "#8c8c8c"  # grey: the observations
FIT = "#0072b2"  # blue: the model, and its training error or RSS
TRUTH = "#1a1a1a"  # near-black, drawn dashed: the curve that made the data
KNOT = "#d55e00"  # vermilion: knots, and whatever was chosen
HELD_OUT = "#009e73"  # green: test or cross-validated error
ESTIMATE = "#762a83"  # purple: GCV
RIVAL = "#e69f00"  # amber: a competing method

# For sets of curves with no fixed meaning. From Paul Tol's "muted" scheme, so that none of
# them is one of the colours above.
PALETTE = ("#332288", "#44aa99", "#cc6677", "#999933", "#88ccee", "#882255", "#117733", "#aa4499")

SEQUENTIAL = "viridis"  # low to high; the default colour map
DIVERGING = "RdBu_r"  # negative, zero, positive

_QUIET = "#59616b"  # the words on axes and in keys, which should not compete with the data

_SETTINGS: dict[Any, Any] = {
    "figure.figsize": (6.4, 3.6),
    "figure.dpi": 100,
    "figure.constrained_layout.use": True,
    # Opaque, so that dark labels can be read on a dark page.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "savefig.facecolor": "white",
    "savefig.transparent": False,
    # The type and the axes of the hands-on figures. DejaVu Sans, which ships with matplotlib,
    # has the letters and signs that our copy of Inter lacks.
    "font.family": ["Inter", "DejaVu Sans"],
    "font.size": 10.5,
    "text.color": TRUTH,
    "figure.titlesize": 10.5,
    "figure.titleweight": "bold",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.labelsize": 10.5,
    "axes.labelcolor": _QUIET,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "xtick.labelcolor": _QUIET,
    "ytick.labelcolor": _QUIET,
    "xtick.color": DATA,
    "ytick.color": DATA,
    "ytick.major.size": 0,
    "ytick.minor.size": 0,
    "legend.fontsize": 10,
    "legend.labelcolor": _QUIET,
    "legend.framealpha": 0.85,
    "legend.edgecolor": "none",
    "legend.handlelength": 1.6,
    "legend.labelspacing": 0.3,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": DATA,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "grid.color": "#e3e6ea",
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "image.cmap": SEQUENTIAL,
}


@cache
def _add_fonts() -> None:
    from matplotlib.font_manager import fontManager

    for file in sorted(Path(__file__).with_name("fonts").glob("*.ttf")):
        fontManager.addfont(file)


def use_style() -> None:
    """Give the book's look to every figure from now on.

    In a notebook this also doubles the resolution of figures, to keep them sharp.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> from marslite.plots import style
    >>> with mpl.rc_context():
    ...     style.use_style()
    ...     print(mpl.rcParams["font.family"])
    ['Inter', 'DejaVu Sans']
    """
    import matplotlib as mpl

    _add_fonts()
    mpl.rcParams.update(_SETTINGS)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.run_line_magic("config", "InlineBackend.figure_formats = ['retina']")


def styled() -> AbstractContextManager[None]:
    """Use the book's look inside a ``with`` block, and restore your own settings after it.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from marslite.plots import style
    >>> with style.styled():
    ...     print(Figure().get_size_inches())
    [6.4 3.6]
    """
    import matplotlib as mpl

    _add_fonts()
    return mpl.rc_context(_SETTINGS)


def scatter(ax: Axes, x: ArrayLike, y: ArrayLike, **options: Any) -> PathCollection:
    """Draw observations as small grey points. `options` go to ``Axes.scatter``.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from marslite.plots import style
    >>> points = style.scatter(Figure().subplots(), [1, 2], [3, 5], label="data")
    >>> points.get_offsets().tolist()
    [[1.0, 3.0], [2.0, 5.0]]
    """
    defaults: dict[str, Any] = {"s": 16, "alpha": 0.7}
    if not options.keys() & {"c", "facecolor", "facecolors"}:
        defaults["color"] = DATA
    if not options.keys() & {"lw", "linewidth", "edgecolor", "edgecolors", "marker"}:
        defaults["linewidths"] = 0
    return ax.scatter(x, y, **(defaults | options))


def mark_knots(ax: Axes, knots: ArrayLike, **options: Any) -> list[Line2D]:
    """Draw a dotted vertical line at each of the knots: one, several or none.

    `options` go to ``Axes.axvline``. A ``label`` enters the legend once.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from marslite.plots import style
    >>> len(style.mark_knots(Figure().subplots(), [58, 72], label="knots"))
    2
    """
    from matplotlib import cbook, lines

    defaults: dict[str, Any] = {"color": KNOT, "linestyle": ":", "linewidth": 1.5, "zorder": 1.5}
    options = defaults | cbook.normalize_kwargs(options, lines.Line2D)
    drawn = []
    for knot in np.ravel(knots):
        drawn.append(ax.axvline(knot, **options))
        options.pop("label", None)
    return drawn


def plain(text: object) -> str:
    r"""Escape dollar signs, which would make matplotlib read the text as a formula.

    Examples
    --------
    >>> from marslite.plots import style
    >>> print(style.plain("from $5 to $10"))
    from \$5 to \$10
    """
    return str(text).replace("$", r"\$")
