"""A Sphinx extension that cuts the built pages into sections, for tools/web/search.js to search."""

import json
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from docutils import nodes
from pylatexenc.latex2text import LatexNodes2Text
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

# Never searched, and so never shown in an excerpt.
LEFT_OUT = [
    ".exercise-fold",  # hints and solutions
    "script, style, .headerlink, .toctree-wrapper, .run-elsewhere",
    ".tag_plot, .tag_hands-on, .marslite-widget, .tag_exercise .cell_output",
    "div.math",  # a displayed formula makes no sense in a line of text
]
CODE = "div.cell, div.highlight"
BLOCKS = "p, li, td, th, dt, dd, pre"
HEADINGS = ["h1", "h2", "h3", "h4", "h5"]

Section = dict[str, str]


def _text(element: Tag) -> str:
    return " ".join(element.get_text().split())


def _section(address: str, page: str, title: str, body: Tag) -> Section:
    code = " ".join(_text(part.extract()) for part in body.select(CODE))
    # The book sets a word in bold where it defines it. The API does so with each parameter.
    defined = " and ".join(map(_text, body.select("strong")))
    place = {"address": address, "page": page, "title": title}
    return place | {"defined": defined, "text": _text(body), "code": code}


def _readable(html: bytes) -> Tag:
    """Take a page's article, with its maths as plain text and without what is left out."""
    (article,) = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for element in article.select(", ".join(LEFT_OUT)):
        element.extract()
    for maths in article.select("span.math"):
        maths.string = LatexNodes2Text().latex_to_text(maths.get_text())
    for block in article.select(BLOCKS):
        block.append(" ")
    return article


def sections(html: bytes, address: str) -> Iterator[Section]:
    """Cut up a page. Each entry of the glossary and of the API is a section too."""
    article = _readable(html)
    page = _text(article.select("h1")[0])
    # From the last to the first, so that each is taken out before the one that holds it.
    for part in reversed(article.select("section[id], dt[id]")):
        anchor = str(part["id"])
        if part.name == "dt":
            body = part.find_next_sibling("dd")
            title = anchor if "sig" in part.get_attribute_list("class") else _text(part)
        else:
            body, heading = part, part.find(HEADINGS)
            title = _text(heading.extract()) if heading else page
        if body:
            section = _section(f"{address}#{anchor}", page, title, body.extract())
            part.extract()
            if section["text"] or section["code"]:
                yield section


def _name_definitions(app: Sphinx, doctree: nodes.document) -> None:
    """Give each word of the glossary an anchor, so that a result can lead to it."""
    for definitions in doctree.findall(nodes.definition_list):
        if "myst" in definitions["classes"]:  # written in Markdown, not made from a docstring
            for term in definitions.findall(nodes.term):
                term["ids"].append(nodes.make_id(f"term {term.astext()}"))


def _replace_sphinx_search(app: Sphinx) -> None:
    assert isinstance(app.builder, StandaloneHTMLBuilder)
    app.builder.search = False


def _write_sections(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    pages = [f"{name}.html" for name in sorted(app.env.found_docs)]
    found = [part for page in pages for part in sections(Path(app.outdir, page).read_bytes(), page)]
    script = f"window.bookSections = {json.dumps(found, ensure_ascii=False)};"
    Path(app.outdir, "_static", "sections.js").write_text(script, encoding="utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("builder-inited", _replace_sphinx_search)
    app.connect("doctree-read", _name_definitions)
    app.connect("build-finished", _write_sections)
    return {"parallel_read_safe": True}
