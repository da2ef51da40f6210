"""nbgrader's database and folders, kept in step so that its own tools can be used for marking."""

import json
import re
import shutil
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy.exc import SAWarning

from instructor.course import notebook_in
from instructor.entries import Assignment, Entry
from instructor.outputs import for_jupyter, harmless
from instructor.restore import name_of
from instructor.storage import save
from tools.notebooks import Notebook

TAG_START = re.compile(r"<(?=[A-Za-z/!?])")
WORD_JOINER = "\u2060"  # invisible, and after "<" it stops a tag from being one


class Entered(NamedTuple):
    """What nbgrader holds for one cell of a student's work."""

    points: float | None = None
    comment: str = ""
    extra: float = 0
    automatic: float | None = None
    is_waiting: bool = False


Marks = dict[str, dict[str, Entered]]  # by student, then by cell


def _open(work: Assignment) -> Any:
    return Gradebook(f"sqlite:///{work.course / 'gradebook.db'}", "mars")


def whole_tests(work: Assignment) -> dict[str, str]:
    """Return each given cell as it was at the last `release`, with its hidden tests."""
    with _open(work) as gradebook:
        cells = gradebook.find_notebook(work.name, work.name).source_cells
        return {cell.name: cell.source for cell in cells if cell.locked}


def read_gradebook(work: Assignment) -> Marks:
    """Return the marks and comments that nbgrader holds."""
    marks: Marks = {}
    with _open(work) as gradebook:
        for notebook in gradebook.notebook_submissions(work.name, work.name):
            cells = marks[notebook.student.id] = {}
            for grade in notebook.grades:
                points, extra = grade.manual_score, grade.extra_credit or 0
                cells[grade.name] = Entered(
                    points, "", extra, grade.auto_score, grade.needs_manual_grade
                )
            for comment in notebook.comments:
                text = (comment.manual_comment or "").replace("\r\n", "\n").strip()
                cells[comment.name] = cells.get(comment.name, Entered())._replace(comment=text)
    return marks


def write_gradebook(work: Assignment, marks: Marks, gone: Iterable[str]) -> None:
    """Give nbgrader these students' marks, and forget the ids that are no longer in use."""
    # nbgrader makes SQLAlchemy warn at each new submission, about nothing that concerns us.
    with _open(work) as gradebook, warnings.catch_warnings(action="ignore", category=SAWarning):
        for student, cells in marks.items():
            gradebook.update_or_create_student(student)
            (notebook,) = gradebook.update_or_create_submission(work.name, student).notebooks
            for grade in notebook.grades:
                mark = cells.get(grade.name, Entered())
                grade.manual_score, grade.extra_credit = mark.points, mark.extra or None
                grade.auto_score, grade.needs_manual_grade = mark.automatic, mark.is_waiting
            for comment in notebook.comments:
                comment.manual_comment = cells.get(comment.name, Entered()).comment or None
            gradebook.db.commit()
        for student in gone:
            gradebook.remove_submission(work.name, student)
            for folder in ("submitted", "autograded"):
                shutil.rmtree(work.course / folder / student / work.name, ignore_errors=True)


def write_submitted(work: Assignment, entries: Iterable[Entry]) -> None:
    """Put each student's restored notebook where nbgrader looks for it."""
    for entry in entries:
        if entry.work:
            path = notebook_in(work.course / "submitted" / entry.student, work.name)
            save(path, json.dumps(entry.work.notebook))


def write_autograded(
    work: Assignment, student: str, notebook: Notebook, outputs: dict[str, list[Notebook]]
) -> None:
    """Put a notebook and its outputs where nbgrader's formgrader, which would run HTML, looks."""
    cells = [dict(cell) for cell in notebook.cells]
    for cell, shown in zip(notebook.cells, cells, strict=True):
        if cell.cell_type == "code":
            shown["outputs"] = list(map(for_jupyter, harmless(outputs[name_of(cell)])))
        else:
            shown["source"] = TAG_START.sub("<" + WORD_JOINER, cell.source)
    path = notebook_in(work.course / "autograded" / student, work.name)
    save(path, json.dumps({**notebook, "cells": cells}))
