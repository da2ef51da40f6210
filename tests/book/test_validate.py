"""nbgrader's Validate button tells the truth about a chapter."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.validator import Validator

from tools import notebooks

CHECK = """from marslite.exercises import check, close
check_two = check(lambda answer: close(answer, 2, "that is not two"))"""


@pytest.mark.grading
def test_blank_and_wrong_answers_fail_and_a_right_one_passes(tmp_path):
    answers = [f"check_two({answer})" for answer in ("...", 3, 2)]
    cells = [new_code_cell(source, metadata={"tags": ["exercise"]}) for source in answers]
    chapter = new_notebook(cells=[new_code_cell(CHECK), *cells])
    notebooks.normalise(chapter)
    nbformat.write(chapter, tmp_path / "chapter.ipynb")
    failed = Validator().validate(str(tmp_path / "chapter.ipynb"))["failed"]
    assert [cell["source"] for cell in failed] == answers[:2]
    assert "Not yet" in failed[0]["raw_error"] and "not two" in failed[1]["raw_error"]
