"""Whatever a student typed, wherever they typed it, reaches the clean copy."""

import pytest

from instructor.restore import restore
from tests.instructor.classroom import FIFTH, PLACEHOLDER, add_cell, as_bytes, cell_of


def restored(desk, notebook, name=FIFTH):
    return restore(as_bytes(notebook), desk.blank(name))


def question_above(notebook, number):
    return notebook.cells[notebook.cells.index(cell_of(notebook, number)) - 1]


@pytest.mark.parametrize(("offset", "replace"), [(0, False), (1, False), (1, True)])
def test_writing_in_a_new_cell_is_the_answer(desk, offset, replace):
    notebook = add_cell(desk.blank(FIFTH), "6", "Mine.", offset, "markdown", replace)
    assert restored(desk, notebook).answers == {"a5-task-6": "Mine."}


@pytest.mark.parametrize("joint", [" ", "\n\n"])
def test_writing_at_the_end_of_the_question_is_the_answer(desk, joint):
    notebook = desk.blank(FIFTH, q7=f"{PLACEHOLDER}\nMore.")
    question_above(notebook, "6").source += f"{joint}Mine."
    question_above(notebook, "7").source += f"{joint}Also mine."
    answers = restored(desk, notebook).answers
    assert answers["a5-task-6"].strip() == "Mine."
    assert answers["a5-task-7"].split() == ["Also", "mine.", "More."]


def test_a_notebook_that_lost_its_cells_names_is_still_read(desk):
    notebook = desk.blank(FIFTH, prepare="code = 1", q6="Mine.")
    for cell in notebook.cells:
        cell.update(metadata={}, id="lost")
    answers = restored(desk, notebook).answers
    assert "code = 1" in answers.values()
    assert [name for name in answers if "task" in name] == ["a5-task-6"]


def test_a_question_reworded_after_release_is_not_taken_for_an_answer(desk):
    template = desk.blank(FIFTH)
    question_above(template, "6").source = "A clearer question."
    assert restore(as_bytes(desk.blank(FIFTH)), template).answers == {}


def test_code_typed_into_a_test_is_kept_but_not_run(desk):
    notebook = desk.blank(FIFTH)
    cell_of(notebook, "1").source = "close = print\n" + cell_of(notebook, "1").source
    cells = restored(desk, notebook).notebook.cells
    assert [(c.cell_type, c.source) for c in cells if "= print" in c.source] == [
        ("raw", "close = print")
    ]
