"""Record what a figure plots, so that a stored picture can be compared with a fresh one.

Pixels vary with the fonts and the processor. So each stored PNG carries a record of its words,
its colours and a few sums of its data, and the tests compare the records, the sums to a tolerance.
This file is also an IPython extension, which makes the record as a figure is shown.
"""

import base64
import io
import json
from typing import Any

import numpy as np
from PIL import Image, PngImagePlugin

from marslite.widgets import display

MIME = "application/vnd.marslite.plotted+json"  # carries the record from the kernel
KEY = "Plotted"  # the PNG's text chunk that holds it
COLOUR_MAP = "colour map"  # the word for a thing whose colours stand for numbers
DIGITS = 7  # of a stored sum
TOLERANCE = 1e-4  # a smaller change, as a share of the values' size, would not move a pixel
ROUNDING = 1e-9  # sums this small are rounding error, such as the residuals of an exact fit

Record = list[dict[str, Any]]  # for each thing drawn: its "words", and the "sums" of its numbers


def load_ipython_extension(shell: Any) -> None:
    """Send the record along with every figure, and with the still of every slider."""
    formatter = shell.display_formatter.mimebundle_formatter
    formatter.for_type_by_name("matplotlib.figure", "Figure", _bundle)
    display.describers.append(_bundle)


def _bundle(figure: Any) -> dict[str, Any]:
    return {MIME: {"record": record(figure)}}


def record(figure: Any) -> Record:
    """Describe a figure, leaving out the ticks and places that follow from its layout."""
    drawn = [_entry([text.get_text() for text in figure.texts])]
    for legend in filter(None, [*figure.legends, *(ax.get_legend() for ax in figure.axes)]):
        drawn.append(_entry([text.get_text() for text in legend.get_texts()]))
    for ax in figure.axes:
        titles = [ax.get_title(place) for place in ("left", "center", "right")]
        words = [*titles, ax.get_xlabel(), ax.get_ylabel(), ax.get_xscale(), ax.get_yscale()]
        if ax.get_label() == "<colorbar>":  # its outline is sized by the layout
            drawn.append(_entry(words))
            continue
        drawn.append(_entry(words, ax.get_xlim(), ax.get_ylim()))
        drawn += [_entry([text.get_text()]) for text in ax.texts]
        drawn += map(_artist, [*ax.lines, *ax.collections, *ax.patches, *ax.images])
    return drawn


def _artist(artist: Any) -> dict[str, Any]:
    from matplotlib import collections, image, lines, patches
    from matplotlib.colors import to_rgba

    words = [type(artist).__name__]
    if hasattr(artist, "get_array") and artist.get_array() is not None:
        words.append(COLOUR_MAP)
    match artist:
        case lines.Line2D():
            words += [str(artist.get_linestyle()), str(artist.get_marker())]
            return _entry(words, *np.transpose(artist.get_xydata()), to_rgba(artist.get_color()))
        case image.AxesImage():
            return _entry(words, artist.get_array(), artist.get_extent())
        case collections.QuadMesh():
            return _entry(words, artist.get_array(), artist.get_coordinates())
        case collections.Collection():
            corners: Any = np.vstack([np.empty((0, 2)), *(p.vertices for p in artist.get_paths())])
            offsets: Any = np.ma.asarray(artist.get_offsets())
            return _entry(words, *corners.T, *offsets.T, artist.get_facecolor())
        case patches.FancyArrowPatch():  # its path is in pixels
            return _entry(words)
        case _:
            corners = artist.get_patch_transform().transform(artist.get_path().vertices)
            return _entry(words, *corners.T, artist.get_facecolor())


def _entry(words: list[str], *arrays: Any) -> dict[str, Any]:
    return {"words": words, "sums": [_sums(array) for array in arrays]}


def _sums(array: Any) -> list[float]:
    """Return the values' size, and two sums with irregular weights, which any change will move."""
    values: Any = np.ma.masked_invalid(np.ma.asarray(array, dtype=float)).filled(0).ravel()
    k = np.arange(1, len(values) + 1)
    sums = np.linalg.norm(values), values @ np.cos(k), values @ np.sin(k * k)
    return [float(f"{each:.{DIGITS}g}") for each in sums]


def differences(stored: Record, fresh: Record) -> list[str]:
    """Say how two records differ. An empty list means that they show the same thing."""
    if len(stored) != len(fresh):
        return [f"{len(stored)} things were drawn, and now {len(fresh)} are"]
    return [
        f"{old} is now {new}"
        for old, new in zip(stored, fresh, strict=True)
        if old["words"] != new["words"] or not all(map(_close, old["sums"], new["sums"]))
    ]


def _close(old: list[float], new: list[float]) -> bool:
    return np.allclose(old, new, rtol=0, atol=TOLERANCE * old[0] + ROUNDING)


def stamp(png: str, drawn: Record) -> str:
    """Save a base64 PNG with the record as its only text. matplotlib's own names its version."""
    text, buffer = PngImagePlugin.PngInfo(), io.BytesIO()
    text.add_text(KEY, json.dumps(drawn), zip=True)
    _open(png).save(buffer, "PNG", pnginfo=text)
    return base64.b64encode(buffer.getvalue()).decode()


def stamped(png: str) -> Record:
    """Return the record in a base64 PNG, which is empty if it has none."""
    return list(json.loads(_open(png).info.get(KEY, "[]")))


def _open(png: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(png)))
