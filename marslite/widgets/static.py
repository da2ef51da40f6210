"""The widget as a web page shows it: every frame drawn in advance, and a script to swap them."""

import base64
import itertools
import json
from collections.abc import Mapping
from html import escape

from marslite.widgets.frames import Frames, Setting, data_uri, image_tag
from marslite.widgets.slider import Slider, Value, readout

# Colours are inherited, so the controls follow the page from light to dark.
_STYLE = """
.marslite-widget { max-width: 100%; margin: 0.5em 0; font-size: 14px; break-inside: avoid; }
.marslite-widget label { display: flex; flex-wrap: wrap; align-items: center; gap: 0 0.4em;
  margin: 0 0 0.4em; padding: 0 0.5em; }
.marslite-widget label > :is(span, b) { font-size: 0.9em; font-variant-numeric: tabular-nums; }
.marslite-widget input { flex: 1 1 100%; order: 1; min-width: 0; height: 2.3em; margin: 0;
  cursor: pointer; accent-color: var(--pst-color-primary, #0072b2); }
@media screen { .marslite-widget .marslite-paper { display: none; } }
@media print { .marslite-widget > :is(label, img) { display: none !important; } }
"""

# The frames are listed with the last slider changing fastest, like the digits of a number.
_SCRIPT = """
(root => {
  const frames = JSON.parse(root.querySelector("script[type='application/json']").textContent);
  const inputs = [...root.querySelectorAll("input")];
  root.addEventListener("input", () => {
    let frame = 0;
    for (const input of inputs) {
      const readouts = JSON.parse(input.dataset.readouts);
      input.setAttribute("aria-valuetext", readouts[input.value]);
      input.nextElementSibling.textContent = readouts[input.value];
      frame = frame * readouts.length + Number(input.value);
    }
    root.querySelector("img").src = frames[frame];
  });
  // The book's theme turns the page on an arrow key.
  root.addEventListener("keydown", event => {
    if (event.key.startsWith("Arrow")) event.stopPropagation();
  });
})(document.currentScript.parentElement);
"""


def static_widget(frames: Frames, sliders: Mapping[str, Slider], alt: str) -> dict[str, str]:
    """Build the widget's HTML, and a still for formats that cannot hold it, by MIME type."""
    combinations = itertools.product(*(slider.values for slider in sliders.values()))
    settings = [dict(zip(sliders, values, strict=True)) for values in combinations]
    start = {name: slider.start for name, slider in sliders.items()}
    pictures = _draw_all(frames, settings, start)
    uris = [data_uri(png) for png in pictures]
    first = pictures[settings.index(start)]
    printed = {name: slider.still for name, slider in sliders.items()}
    still = pictures[settings.index(printed)]
    width = frames.layout.page_size[0]
    page = (
        f'<div class="marslite-widget mathjax_ignore" role="group" style="width: {width}px">'
        f"<style>{_STYLE}</style>"
        f"{''.join(_control(slider) for slider in sliders.values())}"
        f"{image_tag(first, alt, frames.layout)}"
        f"{_paper(sliders, image_tag(still, alt, frames.layout))}"
        f'<script type="application/json">{json.dumps(uris)}</script>'
        f"<script>{_SCRIPT}</script></div>"
    )
    return {"text/html": page, "image/png": base64.b64encode(still).decode()}


def _draw_all(frames: Frames, settings: list[dict[str, Value]], start: Setting) -> list[bytes]:
    """Draw every frame, and start again if one of them turned out to need wider limits."""
    first_limits = dict(frames.limits)
    pictures = []
    for done, setting in enumerate(settings, start=1):
        pictures.append(frames.png(setting))
        if frames.limits != first_limits:
            frames.settle(start, settings[done:])
            return [frames.png(setting) for setting in settings]
    return pictures


def _paper(sliders: Mapping[str, Slider], picture: str) -> str:
    """Write what is printed in place of the sliders: one picture, under its settings."""
    settings = "; ".join(f"{s.label}: {readout(s.still)}" for s in sliders.values())
    return f'<div class="marslite-paper">{escape(settings)}{picture}</div>'


def _control(slider: Slider) -> str:
    readouts = [readout(value) for value in slider.values]
    shown = escape(readout(slider.start))
    # Without autocomplete="off", a reload can restore the slider but not the picture.
    return (
        f"<label><span>{escape(slider.label)}</span>"
        f'<input type="range" min="0" max="{len(readouts) - 1}" autocomplete="off" '
        f'value="{slider.values.index(slider.start)}" aria-valuetext="{shown}" '
        f'data-readouts="{escape(json.dumps(readouts))}">'
        f'<b aria-hidden="true">{shown}</b></label>'
    )
