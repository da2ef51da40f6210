"""Write the feedback page for each student, and the private pages for the markers."""

import functools
import itertools
from pathlib import Path

import jinja2
import mistune
from markupsafe import Markup
from nbgrader.utils import is_solution
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from instructor.course import notebook_in
from instructor.entries import Assignment
from instructor.outputs import harmless
from instructor.restore import is_added, is_written, name_of
from instructor.scores import Result
from instructor.storage import save
from instructor.tables import show
from tools.notebooks import Notebook, read

MARKDOWN = mistune.create_markdown(escape=True, plugins=["math", "table"])
COLOURS = HtmlFormatter(cssclass="code")


@functools.cache  # most cells are the same on every page
def _markdown(text: str) -> Markup:
    return Markup(MARKDOWN(text))


@functools.cache
def _code(text: str) -> Markup:
    return Markup(highlight(text, PythonLexer(), COLOURS))


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("instructor"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {"markdown": _markdown, "code": _code, "show": show, "name": name_of}
TEMPLATES.tests |= {"added": is_added, "answer": is_solution}
TEMPLATES.globals["code_style"] = Markup(COLOURS.get_style_defs(".code"))


def write_pages(work: Assignment, results: list[Result]) -> None:
    """Write every page, and remove any other, so that none outlives the marks that it shows."""
    pages, page = dict[Path, str](), TEMPLATES.get_template("work.html")
    for result in results:
        if theirs := result.entry.work:
            about = {"title": work.name, "result": result, "cells": theirs.notebook.cells}
            ours = result.run.outputs.items() if result.run else []
            run = {name: harmless(outputs) for name, outputs in ours}
            file = f"{result.entry.student}.html"
            # The student gets back the outputs that they handed in, and none from our run.
            pages[Path("feedback", file)] = page.render(
                about, outputs=theirs.outputs, private=False
            )
            private = page.render(about, outputs=theirs.outputs | run, private=True)
            pages[Path("marking", "work", file)] = private
    pages |= _question_pages(work, [result for result in results if result.entry.work])
    for path, text in pages.items():
        save(work.results / path, text)
    for path in [*work.results.glob("feedback/*.html"), *work.results.glob("marking/**/*.html")]:
        if path.relative_to(work.results) not in pages:
            path.unlink()


def _question_pages(work: Assignment, results: list[Result]) -> dict[Path, str]:
    """Return a page for each written question, with the rubric and every student's answer."""
    cells: list[Notebook] = read(notebook_in(work.course / "source", work.name)).cells
    rubrics = [c.source for c in cells if c.cell_type == "markdown" and "rubric" in c.source]
    return {
        Path("marking", f"{name_of(model)}.html"): TEMPLATES.get_template("question.html").render(
            title=name_of(model),
            question=question.source,
            model=model.source.replace("### BEGIN SOLUTION", "").replace("### END SOLUTION", ""),
            rubrics=rubrics,
            results=results,
        )
        for question, model in itertools.pairwise(cells)
        if is_written(model)
    }
