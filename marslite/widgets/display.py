"""Show a figure with sliders, in whichever form will work where it is read."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from marslite.widgets.showing import for_the_site, show, show_live
from marslite.widgets.slider import Slider, Value, check_frame_count
from marslite.widgets.snapshot import snapshot

# Each is given a slider's opening figure, and returns outputs to go with its still, by MIME type.
# The book's tests use this to tell when a stored still is stale.
describers: list[Callable[[Any], dict[str, Any]]] = []


def explore(
    draw: Callable[..., object],
    /,
    *,
    alt: str,
    panels: tuple[int, int] = (1, 1),
    figsize: tuple[float, float] = (6.4, 3.6),
    width_ratios: Sequence[float] | None = None,
    subplot_kw: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    hold_limits: bool = True,
    **sliders: Slider,
) -> None:
    """Show a figure that is redrawn as the reader moves sliders.

    In Jupyter, Python draws each picture on demand. When the environment variable
    ``MARSLITE_STATIC_WIDGETS`` is 1, as it is while the book builds, the output is HTML that
    holds a picture for every combination of values and needs no Python. So there may be at most
    ``MAX_FRAMES`` (120) combinations; the sliders' ``live`` values do not count.

    Parameters
    ----------
    draw : callable
        Called as ``draw(ax, name=value, ...)`` with empty axes and one value for each slider.
        It draws on ``ax``, not through pyplot, and gives the same picture for the same values.
        The panels keep the places they have at the start, so leave room there for any title.
        It works on a copy of the notebook's variables, so later cells cannot change the figure.
    alt : str
        What the picture shows, for readers who cannot see it.
    panels : (int, int)
        Rows and columns. With more than one panel, ``ax`` is an array as from ``plt.subplots``.
    figsize : (float, float)
        Width and height in inches.
    width_ratios : sequence of float, optional
        The relative widths of the columns of panels.
    subplot_kw : dict or list of dict, optional
        Options for all panels or for each, such as ``{"projection": "3d"}``.
    hold_limits : bool
        Keep the axes still, by giving each the widest limits that any picture needs. In Jupyter
        these are learnt from the ends of the sliders, and widen if a value between needs more.
        Pass False for a slider that zooms.
    **sliders : Slider
        The controls, named after the arguments of ``draw``.

    Examples
    --------
    >>> import numpy as np
    >>> from marslite.widgets import Slider, explore
    >>> x = np.linspace(0, 10, 101)
    >>> def draw(ax, knot):
    ...     ax.plot(x, np.maximum(0, x - knot))
    >>> explore(draw, alt="A hinge.", knot=Slider("Knot", range(10), start=4))  # doctest: +ELLIPSIS
    {...'Interactive figure: A hinge.'...
    """
    # These need matplotlib, which the hands-on figures beside them must do without.
    from marslite.widgets.frames import Frames, Layout
    from marslite.widgets.live import live_widget
    from marslite.widgets.static import static_widget

    _check_arguments(alt, sliders)
    check_frame_count(sliders)  # in Jupyter too, so that authors need not build to find out
    layout = Layout(figsize, panels, width_ratios, _for_each_panel(subplot_kw or {}, panels))
    frames = Frames(snapshot(draw), layout, hold_limits)
    start = {name: slider.start for name, slider in sliders.items()}
    words = {"text/plain": f"Interactive figure: {alt}"}
    for describe in describers:
        words |= describe(Frames(frames.draw, layout, hold_limits=False).figure(start))
    if for_the_site():
        frames.settle(start, _corners({name: s.values for name, s in sliders.items()}))
        show(static_widget(frames, sliders, alt) | words)
    else:
        frames.settle(start, _corners({name: s.live for name, s in sliders.items()}))
        widget = live_widget(frames, sliders, alt)
        show_live(widget, words, png=frames.png(start), width=layout.page_size[0])


def _check_arguments(alt: str, sliders: Mapping[str, object]) -> None:
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError("`alt` must say in words what the picture shows.")
    if not sliders:
        raise ValueError("Give at least one slider, such as knots=Slider('Knots', range(10)).")
    for name, slider in sliders.items():
        if not isinstance(slider, Slider):
            raise TypeError(
                f"`{name}` is neither an option of explore nor a Slider. "
                f"For a control, write {name}=Slider('A label', values)."
            )


def _for_each_panel(
    options: Mapping[str, Any] | Sequence[Mapping[str, Any]], panels: tuple[int, int]
) -> Sequence[Mapping[str, Any]]:
    count = panels[0] * panels[1]
    if isinstance(options, Mapping):
        return [options] * count
    if len(options) != count:
        raise ValueError(f"`subplot_kw` has {len(options)} entries for {count} panels.")
    return options


def _corners(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Value]]:
    """List the settings with every slider at one end, where limits tend to be widest."""
    ends = itertools.product(*((options[0], options[-1]) for options in values.values()))
    return [dict(zip(values, corner, strict=True)) for corner in ends]
