"""A chapter, run in a JupyterLab of the test's own."""

import nbformat
import pytest
from playwright.sync_api import expect

from marslite.exercises import solutions
from tools.lab import PATIENCE, run_all, running_lab
from tools.notebooks import chapters, code_cells, exercises, read

pytestmark = pytest.mark.browser

# The first chapter that has both a slider and exercises.
CHAPTER = next(
    path
    for path in chapters()
    if exercises(read(path)) and any("explore(" in cell.source for cell in code_cells(read(path)))
)


@pytest.fixture
def lab(tmp_path):
    """The address of a copy of the chapter, with no outputs, in a running JupyterLab."""
    notebook = read(CHAPTER)
    for cell in code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, tmp_path / CHAPTER.name)
    with running_lab(tmp_path) as address_of:
        yield address_of(CHAPTER.name)


def test_after_run_all_the_sliders_work_and_the_exercises_are_unspoilt(lab, page):
    page.set_default_timeout(PATIENCE * 1000)
    page.set_viewport_size({"width": 1000, "height": 30000})  # cells out of view are not drawn
    page.goto(lab)
    run_all(page)

    chapter, cells = read(CHAPTER), page.locator(".jp-Notebook .jp-Cell")
    for cell in code_cells(chapter, "exercise"):
        output = cells.nth(chapter.cells.index(cell)).locator(".jp-OutputArea")
        expect(output).to_contain_text("Not yet", timeout=PATIENCE * 1000)
        expect(output).not_to_contain_text("Correct.")
    for code in filter(None, (solutions.entry(number).code for number in exercises(chapter))):
        expect(page.locator(".jp-Notebook")).not_to_contain_text(code, use_inner_text=True)

    widget = page.locator(".widget-vbox:has(.widget-slider)").last
    picture = widget.locator("img[src]")
    source = picture.get_attribute("src")
    first = picture.screenshot()
    slider = widget.get_by_role("slider").first
    slider.press("ArrowRight" if slider.get_attribute("aria-valuenow") == "0.0" else "ArrowLeft")
    expect(picture).not_to_have_attribute("src", source, timeout=PATIENCE * 1000)
    assert picture.screenshot() != first
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
