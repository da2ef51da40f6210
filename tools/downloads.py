"""A Sphinx extension that makes the site's downloads save a file, however the site is opened."""

import base64
import json
import os
import re
from pathlib import Path

from sphinx.application import Sphinx

from tools.notebooks import ROOT, WHEEL

# The build has put marslite's wheel here before Sphinx starts.
PYTHON_FOLDER = Path("_static", "python")
# Plain Markdown links, so that they work in JupyterLab too.
NOTEBOOK_LINK = re.compile(r"\[`?([^\[\]]+\.ipynb)`?\]\(([^():]+\.ipynb)\)")
WHEEL_LINK = re.compile(rf"\[`?([^\[\]]+?)`?\]\({re.escape(WHEEL)}\)")


def _turn_links_into_downloads(app: Sphinx, docname: str, source: list[str]) -> None:
    """Make a download of each link to the wheel, or that shows a notebook's file name."""
    if Path(app.env.doc2path(docname)).suffix == ".md":
        wheel = Path(os.path.relpath(app.outdir / PYTHON_FOLDER / WHEEL, ROOT)).as_posix()
        text = NOTEBOOK_LINK.sub(r"{download}`\1 <\2>`", source[0])
        source[0] = WHEEL_LINK.sub(rf"{{download}}`\1 </{wheel}>`", text)


def _wrap_in_scripts(app: Sphinx, error: Exception | None) -> None:
    """Write a copy of each download that tools/web/downloads.js can read from a file."""
    for file in [*app.outdir.glob("_sources/**/*.*"), *app.outdir.glob("_downloads/**/*.*")]:
        if file.suffix != ".js":
            entry = json.dumps({file.name: base64.b64encode(file.read_bytes()).decode()})
            script = f"window.bookFiles = {{...window.bookFiles, ...{entry}}};"
            file.with_name(f"{file.name}.js").write_text(script)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("source-read", _turn_links_into_downloads)
    app.connect("build-finished", _wrap_in_scripts)
    return {"parallel_read_safe": True}
