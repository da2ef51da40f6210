"""The widget as Jupyter shows it: ipywidgets sliders, and a picture that Python redraws."""

import html
import traceback
from collections.abc import Mapping
from typing import Any

from marslite.widgets.frames import Frames, image_tag
from marslite.widgets.showing import require
from marslite.widgets.slider import Slider, position, readout


def live_widget(frames: Frames, sliders: Mapping[str, Slider], alt: str) -> Any:
    """Build a box that holds the sliders, then the picture or the error from drawing it."""
    ipywidgets = require("ipywidgets")
    controls = {
        name: ipywidgets.SelectionSlider(
            description=slider.label,
            options=[(readout(value), value) for value in slider.live],
            index=position(slider.live, slider.start, slider.label),
            style={"description_width": f"{max(len(s.label) for s in sliders.values()) + 1}ch"},
            layout={"width": f"{frames.layout.page_size[0]}px", "max_width": "98%"},
        )
        for name, slider in sliders.items()
    }

    def current_frame() -> str:
        png = frames.png({name: control.value for name, control in controls.items()})
        return image_tag(png, alt, frames.layout)

    picture = ipywidgets.HTML(current_frame())  # ipywidgets.Image cannot carry alt text

    def redraw(_change: object) -> None:
        try:
            picture.value = current_frame()
        except Exception:  # Jupyter would put it in a log that the reader never opens
            trace = html.escape(traceback.format_exc())
            picture.value = f'<pre role="alert" style="line-height: 1.3">{trace}</pre>'

    for control in controls.values():
        control.observe(redraw, names="value")
    return ipywidgets.VBox([*controls.values(), picture])
