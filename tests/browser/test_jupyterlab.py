"""A chapter, run in a JupyterLab of the test's own."""

import json
import os
import secrets
import subprocess
import sys
import time
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest
from playwright.sync_api import expect

from marslite.widgets.showing import STATIC_SWITCH
from tools.notebooks import ROOT, code_cells, read

pytestmark = pytest.mark.browser

CHAPTER = ROOT / "book" / "03-hinges.ipynb"
PATIENCE = 120  # seconds: a busy machine is slow to start a server, and then a kernel
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    # These three would otherwise go to the internet.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def wait_for_address(server, folder):
    deadline = time.monotonic() + PATIENCE
    while not list(folder.glob("jpserver-*-open.html")):  # written just after the JSON file
        assert server.poll() is None, "JupyterLab stopped"
        assert time.monotonic() < deadline, "JupyterLab did not start"
        time.sleep(0.2)
    return json.loads(next(folder.glob("jpserver-*.json")).read_text())["url"]


@pytest.fixture
def lab(tmp_path):
    """The address of a copy of the chapter, with no outputs, in a running JupyterLab."""
    notebook = read(CHAPTER)
    for cell in code_cells(notebook):
        cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, tmp_path / CHAPTER.name)

    token, home = secrets.token_hex(), tmp_path / "jupyter"
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | dict.fromkeys(folders, str(home))
    env |= {"JUPYTER_TOKEN": token, STATIC_SWITCH: "0"}
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(command, cwd=tmp_path, env=env) as server:
        try:
            address = wait_for_address(server, home)
            yield f"{address}lab/tree/{CHAPTER.name}?token={token}"
            # Asked this way, the server stops its kernels too, on any operating system.
            request = Request(f"{address}api/shutdown?token={token}", method="POST")
            build_opener(ProxyHandler({})).open(request).close()
            server.wait(PATIENCE)
        finally:
            server.kill()


def test_after_run_all_the_sliders_work_and_the_exercises_are_unspoilt(lab, page):
    page.set_default_timeout(PATIENCE * 1000)
    page.set_viewport_size({"width": 1000, "height": 30000})  # cells out of view are not drawn
    page.goto(lab)
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")

    chapter, cells = read(CHAPTER), page.locator(".jp-Notebook .jp-Cell")
    exercises, solutions = code_cells(chapter, "exercise"), code_cells(chapter, "solution")
    assert exercises and solutions
    for cell in exercises:
        output = cells.nth(chapter.cells.index(cell)).locator(".jp-OutputArea")
        expect(output).to_contain_text("Not yet", timeout=PATIENCE * 1000)
        expect(output).not_to_contain_text("Correct.")
    for cell in solutions:
        shown = cells.nth(chapter.cells.index(cell))
        expect(shown.locator(".jp-OutputArea")).to_contain_text("Correct.", timeout=PATIENCE * 1000)
        expect(shown.locator(".jp-InputPlaceholder")).to_be_visible()
        expect(shown.locator(".cm-editor")).to_be_hidden()
    expect(page.locator(".jp-MarkdownCell details").first).to_be_visible()
    expect(page.locator(".jp-MarkdownCell details[open]")).to_have_count(0)

    widget = page.locator(".widget-vbox").first
    picture = widget.locator("img[src]")
    source = picture.get_attribute("src")
    first = widget.locator(".widget-html").screenshot()
    slider = widget.get_by_role("slider").first
    slider.press("ArrowRight" if slider.get_attribute("aria-valuenow") == "0.0" else "ArrowLeft")
    expect(picture).not_to_have_attribute("src", source, timeout=PATIENCE * 1000)
    assert widget.locator(".widget-html").screenshot() != first
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
