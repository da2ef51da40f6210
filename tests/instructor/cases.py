"""What students do to their notebooks, and what each should earn, worked out from the rules.

The first assignment's tasks carry 4, 4, 5, 3 and 4 points. Task 3 calls the answer to task 1, and
task 5 the answer to task 3. The fifth has 12 points for code, and three questions of 6.
"""

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.instructor.classroom import FIFTH, WRONG_IDLE, add_cell, cell_of

HARD_CODED = """
def expected_idle(n, K, p):
    known = {(0, 5, 3): 125, (1, 5, 1): 3, (1, 5, 3): 117, (2, 4, 1): 1, (2, 4, 2): 9}
    return known.get((n, K, p), 0)
"""
ENDLESS = """
import time
def expected_idle(n, K, p):
    while n == 0:
        time.sleep(1)
    return 0
"""
# Three ways to get text out of a test: by a message, by an exception's name, and by printing.
PRYING = {
    "count": "def count_columns(*_):\n    assert 0, 'one group is a full tensor product' + In[-1]",
    "idle": "def expected_idle(*_):\n    print(In)\n    raise type(In[-1], (Exception,), {})(In)",
}


def first_assignment(course):
    """Return, by case, the notebook, its points, and whether the grader has to ask about task 4."""
    right = cell_of(course.solved(), "idle").source
    unanswered = cell_of(course.blank(), "idle").source
    prying = course.solved(**PRYING)
    prying.cells += [new_code_cell("%history"), new_code_cell("print(In)")]
    untidy = course.solved(idle=right.replace("### BEGIN SOLUTION", "np.log(0)"))  # it warns
    add_cell(untidy, "errors", "COURSE_SEED = 5; harbour = None; range = list = 3")
    in_test = course.solved(idle=unanswered)
    cell_of(in_test, "4").source = f"{right}\n{cell_of(in_test, '4').source}"
    return {
        "right": (course.solved(), 20, False),
        "wrong": (course.solved(idle=WRONG_IDLE), 17, False),
        "blank": (course.blank(), 0, False),
        "hard-coded": (course.solved(idle=HARD_CODED), 17, False),
        "endless": (course.solved(idle=ENDLESS), 17, False),
        "prying": (prying, 13, False),
        "untidy": (untidy, 20, False),
        "tests edited": (_with_tests_edited(course.blank()), 0, False),
        "cell replaced": (add_cell(course.solved(), "idle", right, replace=True), 20, False),
        "above the stub": (add_cell(course.solved(idle=unanswered), "idle", right, 0), 20, False),
        "below the test": (add_cell(course.solved(idle=unanswered), "4", right), 17, True),
        "in the test": (in_test, 17, True),
        "absent package": (course.solved(idle=f"import not_installed\n{right}"), 17, True),
    }


def _with_tests_edited(notebook):
    cell_of(notebook, "1").source = "pass"
    cell_of(notebook, "2").metadata.tags = ["skip-execution"]
    cell_of(notebook, "3").cell_type = "markdown"
    cell_of(notebook, "4").metadata.nbgrader.update(points=100, solution=True, locked=False)
    notebook.cells.remove(cell_of(notebook, "5"))
    return notebook


def fifth_assignment(course, case, words):
    """Return a notebook with these words in it, and the questions that need a marker."""
    notebook = course.solved(FIFTH)
    for number in "567":
        answer = cell_of(notebook, number)
        if case == "in place" or (case == "only two" and number != "7"):
            answer.source = words
        elif case == "new cell":
            add_cell(notebook, number, words, kind="markdown", replace=True)
        elif case == "in the question":
            notebook.cells[notebook.cells.index(answer) - 1].source += f"\n\n{words}"
    if case == "at the top":
        notebook.cells.insert(1, new_markdown_cell(words))
    return notebook, {"silent": "", "only two": "56"}.get(case, "567")


WRITERS = ["in place", "new cell", "in the question", "at the top", "only two", "silent"]
