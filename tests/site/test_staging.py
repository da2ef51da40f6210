"""How a chapter's page is arranged, and what a cue may say."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from marslite.widgets import BeForward
from tools.live.runner import run
from tools.staging import mark_prose, stage


def texts(page, selector):
    found = BeautifulSoup(stage(page, "page"), "html.parser").select(selector)
    return [element.get_text() for element in found]


def test_an_exercise_ends_at_its_solution_and_a_story_at_code_or_a_heading():
    page = """<section><h3>a</h3><p>b</p><div class="cell">c</div>\
<details class="exercise-fold">d</details><details class="exercise-fold">e</details>\
<p>f</p><p>g</p><div class="cell tag_pinned">h</div><p>i</p><div class="cell">j</div></section>"""
    assert texts(page, ".exercise, .story > *") == ["abcde", "fg", "h", "i"]


def test_cues_and_answers_become_html_and_a_heading_stays_outside():
    source = "[At *4*](#figure-on-scroll \"side = '<'\") it bends.\n\n## Next"
    cell = new_markdown_cell(source, metadata={"tags": ["answer"]})
    mark_prose(notebook := new_notebook(cells=[cell]))
    page = BeautifulSoup(notebook.cells[0].source, "html.parser")
    assert page.select_one(".tag_answer .cue.on-scroll")["data-cue"] == "side = '<'"
    assert page.div.get_text().strip() == "At *4* it bends."


@pytest.mark.parametrize("script", ["trail = 3", "tke()", "slide(x)", "import os", "x.y = 1"])
def test_a_cue_takes_only_the_figures_own_names_and_plain_values(script):
    with pytest.raises(ValueError):
        BeForward([1, 2, 3], [1, 3, 2]).cue(script)


def test_a_cell_in_the_page_returns_the_figure_that_it_shows():
    source = "from marslite.widgets import BeForward\nBeForward([1, 2, 3], [1, 3, 2]).show()"
    (figure,) = run([{"source": source, "original": source, "exercise": ""}])["figures"]
    assert (
        BeautifulSoup(figure, "html.parser").select_one("[data-label='Your RSS'] b").text == "2.000"
    )
