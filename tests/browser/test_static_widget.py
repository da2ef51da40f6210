"""The web page's form of a widget, on a page of its own."""

import pytest
from playwright.sync_api import expect

from marslite.widgets import Slider, explore
from marslite.widgets.showing import STATIC_SWITCH

pytestmark = pytest.mark.browser

MARKUP = '</script><i>"R&D" it\'s $5</i><!--'


def draw(ax, slope, name):
    ax.plot([0, 1], [0, slope])
    ax.set_title(name[:1])


def widget(slope=2, name="a"):
    """The HTML of a widget with two sliders, and the address of its first picture."""
    shown = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("IPython.display.display", lambda bundle, raw: shown.update(bundle))
        patch.setenv(STATIC_SWITCH, "1")
        explore(
            draw,
            alt=MARKUP,
            slope=Slider("Slope", [1, 2, 3], start=slope),
            name=Slider(MARKUP, ["a", MARKUP], start=name),
        )
    return shown["text/html"], f"data:image/png;base64,{shown['image/png']}"


@pytest.fixture
def pair(page, tmp_path):
    """Two copies of one widget on a page."""
    file = tmp_path / "page.html"
    file.write_text(f"<!doctype html><meta charset='utf-8'>{widget()[0] * 2}", encoding="utf-8")
    page.goto(file.as_uri())
    return page.locator(".marslite-widget").all()


def test_the_keyboard_finds_the_right_frame_and_leaves_the_other_widget_alone(page, pair):
    for key in ["Tab", "Tab", "Tab", "ArrowLeft", "Tab", "ArrowRight"]:
        page.keyboard.press(key)
    pictures = [root.get_by_role("img").get_attribute("src") for root in pair]
    assert pictures == [widget()[1], widget(slope=1, name=MARKUP)[1]]
    for root, slope in zip(pair, "21", strict=True):
        slider = root.get_by_role("slider", name="Slope", exact=True)
        expect(slider).to_have_attribute("aria-valuetext", slope)
        expect(root.locator("b").first).to_have_text(slope)


def test_markup_in_labels_and_values_stays_text(page, pair):
    pair[0].get_by_role("slider", name=MARKUP, exact=True).press("End")
    expect(pair[0].locator("b").last).to_have_text(MARKUP)
    expect(pair[0].get_by_role("img")).to_have_attribute("alt", MARKUP)
    assert page.locator("i").count() == 0


def test_it_fits_a_phone_and_prints_as_a_still_with_its_values(page, pair):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.emulate_media(media="print")
    expect(pair[0].locator("input").first).to_be_hidden()
    expect(pair[0].get_by_text("Slope: 2")).to_be_visible()
    expect(pair[0].get_by_role("img")).to_have_count(1)
