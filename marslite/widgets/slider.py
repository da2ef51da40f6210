"""The description of one control."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

Value = int | float | str

MAX_FRAMES = 120  # at about 20 kB a frame, this many bring a page close to 3 MB


class Slider:
    """A control that moves through a list of values.

    Parameters
    ----------
    label : str
        The words beside the slider, as plain text.
    values : iterable of numbers or strings
        Two or more values, from left to right.
    start : number or string, optional
        The value shown first. By default, the leftmost.
    live : iterable of numbers or strings, optional
        Values to use instead in Jupyter, where finer steps cost nothing. They include ``start``.
    still : number or string, optional
        The one of ``values`` to show on paper, where nothing moves. By default, ``start``.

    Examples
    --------
    >>> from marslite.widgets import Slider
    >>> knots = Slider("Number of knots", range(0, 13, 4), start=4, live=range(13))
    >>> knots.values, knots.start
    ((0, 4, 8, 12), 4)
    """

    def __init__(
        self,
        label: str,
        values: Iterable[Any],
        *,
        start: Value | None = None,
        live: Iterable[Any] | None = None,
        still: Value | None = None,
    ) -> None:
        if not isinstance(label, str) or not label.strip():
            raise ValueError("A slider needs a label first, as in Slider('Knots', range(10)).")
        self.label = label
        self.values = _checked(label, values)
        self.live = self.values if live is None else _checked(label, live)
        self.start = self.values[0 if start is None else position(self.values, start, label)]
        position(self.live, self.start, label)
        self.still = self.values[
            position(self.values, self.start if still is None else still, label)
        ]


def check_frame_count(sliders: Mapping[str, Slider]) -> None:
    """Refuse sliders that have too many combinations to put on a page."""
    counts = [len(slider.values) for slider in sliders.values()]
    if math.prod(counts) > MAX_FRAMES:
        raise ValueError(
            f"These sliders need {math.prod(counts)} pictures ({' x '.join(map(str, counts))} "
            f"values), and a web page takes at most {MAX_FRAMES}. Give them fewer values, and "
            "keep the fine steps for Jupyter with Slider(..., live=...)."
        )


def position(values: tuple[Value, ...], start: Value, label: str) -> int:
    """Find the start among the values, allowing for rounding: 0.1 * 3 counts as 0.3."""
    if start in values:
        return values.index(start)
    if not isinstance(start, str):
        for index, value in enumerate(values):
            if not isinstance(value, str) and math.isclose(value, start):
                return index
    raise ValueError(
        f"Slider {label!r} is to show {start!r}, which is not among the values from "
        f"{values[0]!r} to {values[-1]!r}. Choose one that is in `values` (and in `live`)."
    )


def readout(value: Value) -> str:
    """Write a value as the reader sees it beside the slider."""
    return f"{value:g}" if isinstance(value, float) else str(value)


def _checked(label: str, given: Iterable[Any]) -> tuple[Value, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"Slider {label!r} needs a list of values, not {given!r}.")
    values = tuple(value.item() if isinstance(value, np.generic) else value for value in given)
    for value in values:
        if not isinstance(value, Value):
            raise TypeError(
                f"Slider {label!r} takes numbers or strings, not a {type(value).__name__}. "
                "Give it names, and look the objects up in the drawing function."
            )
    if len(values) < 2 or len(set(values)) < len(values):
        raise ValueError(f"Slider {label!r} needs two or more values, all different.")
    return values
