"""A Sphinx extension that turns the committed notebooks into the site's pages.

Each chapter is run again with static widgets, and Sphinx reads that copy. The committed file is
untouched, so the download button still gives a small notebook with live widgets.
"""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import CellExecutionError
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from tools import notebooks
from tools.fingerprint import fingerprint
from tools.live.cells import make_live, served_by_numpy, uses_numpy_alone
from tools.notebooks import ROOT, Notebook

# Two kernels fill a small laptop without running it out of memory.
KERNELS = 2
OUTPUTS_DEPEND_ON = ["marslite", "requirements.txt", "tools/notebooks.py", "tools/live"]
# The environment variable in which a draft build names the pages to run.
DRAFT = "BOOK_DRAFT_PAGES"
# What myst-nb calls the fold of a cell that is tagged `plot`.
PLOT_FOLD = {
    "code_prompt_show": "Show the plotting code",
    "code_prompt_hide": "Hide the plotting code",
}

logger = logging.getLogger(__name__)


def jupyter_anchor(heading: str) -> str:
    """Name a heading's anchor as JupyterLab does, so that one link works in both places."""
    return heading.replace(" ", "-")


def _is_chapter(app: Sphinx, docname: str) -> bool:
    path = Path(app.env.doc2path(docname, base=False))
    return path.suffix == ".ipynb" and path.parent == Path("book")


def _cache(app: Sphinx, docname: str) -> Path:
    return Path(app.outdir).parent / "outputs" / f"{Path(docname).name}.json"


def _is_wanted(docname: str) -> bool:
    return any(word in docname for word in os.environ.get(DRAFT, "/").split())


def _cached(app: Sphinx, docname: str, cells: list[Notebook]) -> dict[str, Any]:
    """Read a chapter's static outputs, if they came from these very cells."""
    cache = _cache(app, docname)
    stored = json.loads(cache.read_bytes()) if cache.exists() else {}
    return stored if stored.get("code") == [cell.source for cell in cells] else {}


def _run_chapter(app: Sphinx, docname: str, package: str) -> None:
    """Store a chapter's static outputs, unless neither its code nor the package has changed."""
    notebook = notebooks.read(Path(app.env.doc2path(docname)))
    cells = notebooks.code_cells(notebook)
    if _cached(app, docname, cells).get("package") == package:
        return
    logger.info("running %s", docname)
    try:
        notebooks.execute(notebook, static_widgets=True)
    except CellExecutionError as error:
        logger.warning("%s failed to run:\n%s", docname, error)
        return
    stored = {
        "package": package,
        "code": [cell.source for cell in cells],
        "outputs": [cell.outputs for cell in cells],
        "served": [] if uses_numpy_alone(Path(docname).name) else served_by_numpy(notebook),
    }
    cache = _cache(app, docname)
    cache.parent.mkdir(parents=True, exist_ok=True)
    partial = cache.with_suffix(".partial")  # an interrupted build must not leave half a file
    partial.write_text(json.dumps(stored))
    partial.replace(cache)


def _outdated(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    """Call pages outdated: Sphinx cannot see that an edit to marslite changes a chapter."""
    return sorted(filter(_is_wanted, env.found_docs))


def _run_chapters(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    package = fingerprint(*(ROOT / name for name in OUTPUTS_DEPEND_ON))
    chapters = [name for name in docnames if _is_chapter(app, name) and _is_wanted(name)]
    with ThreadPoolExecutor(KERNELS) as pool:
        list(pool.map(lambda name: _run_chapter(app, name, package), chapters))


def _use_static_outputs(app: Sphinx, docname: str, source: list[str]) -> None:
    if not _is_chapter(app, docname):
        return
    notebook = nbformat.reads(source[0], as_version=4)
    cells = notebooks.code_cells(notebook)
    # A chapter that a draft did not run shows the outputs that are committed with it.
    stored = _cached(app, docname, cells) or {"outputs": [c.outputs for c in cells], "served": []}
    for cell, outputs in zip(cells, stored["outputs"], strict=True):
        # Stored timings stay: they were not taken beside another running chapter.
        if "timing" not in notebooks.tags(cell):
            cell.outputs = nbformat.from_dict(outputs)
        _dress(cell)
    make_live(notebook, docname, None if uses_numpy_alone(Path(docname).name) else stored["served"])
    source[0] = nbformat.writes(notebook)


def _dress(cell: Notebook) -> None:
    """Translate our tags and alt text into what myst-nb understands."""
    options = cell.metadata.setdefault("mystnb", {})
    if "alt" in cell.metadata:
        options["image"] = {"alt": cell.metadata.alt}
    if "plot" in notebooks.tags(cell):
        cell.metadata.tags.append("hide-input")
        options.update(PLOT_FOLD)


def _list_exercises(app: Sphinx) -> None:
    """Tell every page the exercises of all, so that its contents can count those that are done."""
    found = {
        path.stem: [*notebooks.exercises(notebooks.read(path))] for path in notebooks.chapters()
    }
    app.add_js_file(None, body=f"window.bookExercises = {json.dumps(found)};")


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("builder-inited", _list_exercises)
    app.connect("env-get-outdated", _outdated)
    app.connect("env-before-read-docs", _run_chapters)
    app.connect("source-read", _use_static_outputs)
    app.add_js_file("web/page.js")
    return {"parallel_read_safe": True}
