"""The site can be read offline, on a phone, by keyboard, and in both themes."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools.live.reader import show_everything
from tools.notebooks import ROOT

pytestmark = pytest.mark.browser

PAGES = re.findall(r"(?:root|file): (\S+)", (ROOT / "_toc.yml").read_text(encoding="utf-8"))
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
# A TeX command or delimiter, or text between dollar signs that is no pair of prices.
RAW_MATHS = re.compile(r"\\[a-zA-Z]{2,}|\\[(\[]|\$\$|\$[^\s$][^$\n]*(?<!\s)\$")
PROSE = """article => {
  const copy = article.cloneNode(true);
  copy.querySelectorAll("pre, code, script, style, mjx-container").forEach(part => part.remove());
  return copy.textContent;
}"""
SCROLLING = """boxes => boxes
  .filter(box => box.scrollWidth > box.clientWidth).map(box => box.textContent.slice(0, 60))"""
# Boxes that hide something to their right, with no sign of it.
UNSIGNED = """boxes => boxes
  .filter(box => box.scrollWidth > box.clientWidth + 1)
  .filter(box => getComputedStyle(box).overflowX != "visible")
  .filter(box => !box.matches(".more-right")).map(box => box.textContent.slice(0, 60))"""
BROKEN_NAMES = """names => names
  .filter(name => name.getClientRects().length > 1 && /^[\\w.]+$/.test(name.textContent))
  .map(name => name.textContent)"""
# axe takes time for every element, and learns nothing from the thousandth token or glyph.
THIN_OUT = """article => {
  const seen = new Set();
  for (const token of article.querySelectorAll("pre span")) {
    if (seen.has(token.className)) token.replaceWith(token.textContent);
    seen.add(token.className);
  }
  for (const part of article.querySelectorAll("mjx-math > *, math > *")) part.remove();
}"""


def open_unfolded(page, site, name):
    page.goto((site / f"{name}.html").as_uri())
    show_everything(page)
    page.add_style_tag(content="* { transition: none !important; animation: none !important }")
    page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
    page.evaluate("window.MathJax?.startup?.promise")
    page.evaluate("document.fonts.ready")


def serious_faults(page, options):
    found = Axe().run(page, "article.bd-article", {"resultTypes": ["violations"], **options})
    return [
        f"{fault['id']}: {node['html'][:120]} {node['failureSummary']}"
        for fault in found.response["violations"]
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:3]
    ]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_accessible_fits_the_screen_and_shows_its_maths(site, page, name):
    errors_logged = []
    page.on("pageerror", lambda error: errors_logged.append(error.message))
    page.set_viewport_size(PHONE)
    open_unfolded(page, site, name)
    article = page.locator("article.bd-article")
    # MathJax draws a command that it does not know in red, and does not call that an error.
    errors = article.locator("mjx-merror, mjx-mtext[style*='red']")
    faults = {
        "raw maths": RAW_MATHS.findall(article.evaluate(PROSE)),
        "bad maths": errors.evaluate_all("all => all.map(e => e.closest('.math').textContent)"),
        "too wide": page.evaluate("document.documentElement.scrollWidth") - PHONE["width"],
        "cut off": article.evaluate("article => article.scrollWidth - article.clientWidth"),
        "no sign": article.locator("pre, div.math, .output, .output div").evaluate_all(UNSIGNED),
        "broken names": article.locator("table code span").evaluate_all(BROKEN_NAMES),
        "errors": errors_logged,
    }
    article.evaluate(THIN_OUT)
    faults["light"] = serious_faults(page, {})
    page.set_viewport_size(LAPTOP)
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    # The theme changes nothing but colours.
    faults["dark"] = serious_faults(page, {"runOnly": ["color-contrast", "link-in-text-block"]})
    faults["code that scrolls"] = article.locator(".cell_input pre").evaluate_all(SCROLLING)
    report = [f"{kind}: {found}" for kind, found in faults.items() if found]
    assert not report, "\n".join(report)


def test_arrow_keys_scroll_wide_code_and_do_not_turn_the_page(site, page):
    page.set_viewport_size(PHONE)
    open_unfolded(page, site, "book/03-hinges")
    code = page.locator(".cell_input pre[tabindex='0']:visible").first
    code.press("ArrowRight")
    page.wait_for_function("code => code.scrollLeft > 0", arg=code.element_handle())
    assert page.url.endswith("03-hinges.html")


def test_the_phone_menu_leads_to_a_chapter(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "book" / "00-welcome.html").as_uri())
    link = page.locator("nav.bd-links a[href='03-hinges.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").press("Enter")
    link.click()
    expect(page).to_have_url(re.compile(r"03-hinges\.html$"))


def test_a_tap_in_the_contents_drawer_closes_it(site, page):
    page.set_viewport_size(PHONE)
    page.goto((site / "book" / "03-hinges.html").as_uri())
    page.locator("button.secondary-toggle:visible").click()
    page.locator("nav.page-toc").get_by_role("link", name="Exercises").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Exercises")).to_be_in_viewport()
