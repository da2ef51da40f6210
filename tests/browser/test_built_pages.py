"""The sliders of every chapter, on its page opened as a file with no kernel and no network."""

from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tools.live.reader import show_everything

pytestmark = pytest.mark.browser

NOTEBOOKS = sorted((Path(__file__).parents[2] / "book").glob("*.ipynb"))


def count_widgets(notebook):
    cells = nbformat.read(notebook, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    return sum(text.startswith("Interactive figure:") for text in texts)


def pictures_along(slider, picture):
    """Step a slider from end to end by keyboard, put it back, and return the pictures seen."""
    start, last = int(slider.input_value()), int(slider.get_attribute("max"))
    seen = set()
    for position in range(last + 1):
        slider.press("ArrowRight" if position else "Home")
        expect(slider).to_have_value(str(position))
        seen.add(picture.evaluate("img => img.decode().then(() => img.src)"))
    slider.fill(str(start))
    return seen


@pytest.mark.parametrize(
    "notebook", list(filter(count_widgets, NOTEBOOKS)), ids=lambda path: path.stem
)
def test_every_slider_changes_its_picture(site, page, notebook):
    address = (site / "book" / f"{notebook.stem}.html").as_uri()
    page.goto(address)

    show_everything(page)
    widgets = page.locator(".marslite-widget")
    expect(widgets).to_have_count(count_widgets(notebook))
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for widget in widgets.all():
        sliders = widget.get_by_role("slider").all()
        assert sliders
        for slider in sliders:
            different = len(pictures_along(slider, widget.locator("> img")))
            assert different > 1, slider.locator("..").inner_text()
    assert page.url == address  # arrow keys did not turn the page
