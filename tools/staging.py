"""A Sphinx extension that arranges a chapter's page: its exercises, pinned figures and cues."""

import itertools
import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from sphinx.application import Sphinx
from sphinx.util import logging

from tools import notebooks
from tools.cues import CUE, play, recording
from tools.notebooks import Notebook

# The prose beside a pinned figure reaches from one of these to the next.
NOT_PROSE = "h1, h2, h3, h4, section, div.cell, .story, .exercise"

logger = logging.getLogger(__name__)


def mark_prose(notebook: Notebook) -> None:
    """Write cues, and Markdown cells that are tagged `answer`, as HTML that Sphinx passes on."""
    for cell in notebook.cells:
        if cell.cell_type != "markdown":
            continue
        cell.source = CUE.sub(_cue, cell.source)
        if "answer" in notebooks.tags(cell):
            before, *rest = re.split(r"(?m)^(?=#+ )", cell.source)  # a heading ends the answer
            cell.source = f'<div class="tag_answer">\n\n{before}\n\n</div>\n\n{"".join(rest)}'


def _cue(link: re.Match[str]) -> str:
    kind = "cue on-scroll" if link["scrolls"] else "cue"
    return f'<span class="{kind}" data-cue="{escape(link["script"] or "")}">{link["words"]}</span>'


def _box(page: BeautifulSoup, name: str, parts: Iterable[PageElement]) -> Tag:
    box = page.new_tag("div", attrs={"class": name})
    box.extend(list(parts))
    return box


def _is_prose(part: PageElement) -> bool:
    return not (isinstance(part, Tag) and part.css.match(NOT_PROSE))


def _box_exercises(page: BeautifulSoup) -> None:
    """Box each exercise from its heading to its solution, so that the chapter can go on after."""
    for heading in page.select("section > h3"):
        folds = heading.find_next_siblings(class_="exercise-fold")
        if folds:
            siblings = list(heading.next_siblings)
            parts = siblings[: len(siblings) - len(list(folds[-1].next_siblings))]
            heading.wrap(_box(page, "exercise", [])).extend(parts)


def _pin_figures(page: BeautifulSoup) -> None:
    """Put each pinned figure in a story, between the prose before it and the prose after it."""
    for cell in page.select("div.cell.tag_pinned"):
        before, after = (
            list(itertools.takewhile(_is_prose, side))
            for side in (cell.previous_siblings, cell.next_siblings)
        )
        story = cell.wrap(_box(page, "story", []))
        story.insert(0, _box(page, "story-before", reversed(before)))
        story.append(_box(page, "story-after", after))


def _play_cues(page: BeautifulSoup, name: str) -> None:
    """Store each cue's drawing in the page, so that it needs no Python."""
    if page.select_one(".marslite-still"):
        return  # a draft did not run this chapter
    for cue in page.select(".cue"):
        script = str(cue["data-cue"])
        try:
            reply = play(cue.find_previous(class_="hands-on"), script)
        except Exception as error:
            logger.warning("the cue %r failed: %r", script, error, location=name)
            continue
        cue["data-cue"] = _store(page, reply)


def _record_first_figure(page: BeautifulSoup) -> None:
    """Store what the first figure's main button does: a reader gets there before Python does."""
    if figure := page.select_one(".hands-on"):
        figure["data-recording"] = _store(page, recording(figure))


def _store(page: BeautifulSoup, value: object) -> str:
    """Put a value at the end of the page, and return the name by which a script finds it."""
    name = f"stored-{len(page.find_all('script', recursive=False))}"
    stored = page.new_tag("script", type="application/json", id=name)
    stored.string = json.dumps(value).replace("</", "<\\/").replace("<!", "<\\u0021")
    page.append(stored)
    return name


def _keep_stops_with_maths(page: BeautifulSoup) -> None:
    """Stop a line from breaking between a formula and the comma or full stop after it."""
    for maths in page.select("span.math"):
        after = maths.next_sibling
        if isinstance(after, NavigableString) and (stop := re.match(r"[.,;:?!)]+", after)):
            after.replace_with(after[stop.end() :])
            maths.wrap(page.new_tag("span", attrs={"class": "unbroken"})).append(stop[0])


def stage(body: str, name: str) -> str:
    """Arrange the HTML of a page."""
    page = BeautifulSoup(body, "html.parser")
    for aside in page.select(".in-jupyter"):
        aside.decompose()
    _play_cues(page, name)
    _record_first_figure(page)
    _box_exercises(page)
    _pin_figures(page)
    _keep_stops_with_maths(page)
    return str(page)


def _stage_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    if context.get("page_source_suffix") == ".ipynb":
        context["body"] = stage(context["body"], name)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("html-page-context", _stage_page)
    return {"parallel_read_safe": True}
