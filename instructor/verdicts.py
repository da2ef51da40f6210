"""Judge each task: its points, what to tell the student, and whether a person should look.

Code that runs beside the hidden tests could print or raise any part of them. So no text is taken
from a student's run. It only selects one of the messages that the model solution's run has met.
"""

import ast
import builtins
import functools
import re
from dataclasses import dataclass
from itertools import takewhile

from nbgrader.utils import is_grade, is_solution

from instructor.entries import Entry
from instructor.outputs import Output
from instructor.records import File
from instructor.restore import Work, is_added, is_written, name_of
from instructor.runner import Run, Runner
from tools.notebooks import Notebook

TIME_OUTS = ("KeyboardInterrupt", "CellTimeoutError")
NOT_HERE = ("ModuleNotFoundError", "ImportError", "FileNotFoundError", "MemoryError")
TOO_SLOW = "Stopped: this took too long. Look for a loop that never ends."
PASSED = "The visible checks pass."
NO_ANSWER = "No answer was given."
BINDING = re.compile(r"^ *(?:def|class) +(\w+)|^([\w, ]+)=(?!=)|\bimport +(.+)", re.MULTILINE)
PROSE = 25  # words of comment after the last test, above which they may be a written answer


@dataclass(frozen=True)
class Verdict:
    """The grader's view of one task."""

    points: float | None  # None for writing
    message: str = ""  # for the student
    doubt: str = ""  # for the marker, whose mark is then needed


class Judge:
    """Judges the tasks of one assignment."""

    def __init__(self, runner: Runner) -> None:
        self.tests, self.model = runner.tests, runner.result(runner.model)
        solutions = [cell.source for cell in runner.model.cells if is_solution(cell)]
        self.defined = _bound("\n".join(solutions))
        self.messages = {
            name_of(c): self._messages(name_of(c)) for c in runner.model.cells if is_grade(c)
        }

    def verdicts(self, entry: Entry, work: Work, run: Run) -> dict[str, Verdict]:
        """Return a verdict on each cell that has points."""
        cells = work.notebook.cells
        return {
            name_of(cell): _writing(entry, work, at)
            if is_written(cell)
            else self._test(work, run, at)
            for at, cell in enumerate(cells)
            if is_grade(cell)
        }

    def _test(self, work: Work, run: Run, at: int) -> Verdict:
        cell = work.notebook.cells[at]
        name = name_of(cell)
        if run.crashed:
            return Verdict(0, doubt="The notebook stopped Python.")
        errors = _errors(run.outputs.get(name, []))
        if not errors:
            return Verdict(float(cell.metadata.nbgrader.points))
        return Verdict(0, self._message(work, at, errors[0]), self._doubt(work, run, at))

    def _message(self, work: Work, at: int, error: Notebook) -> str:
        above = work.notebook.cells[: at + 1]
        start = max(i for i, cell in enumerate(above) if is_solution(cell) or i == 0)
        if error.ename in TIME_OUTS:
            return TOO_SLOW
        known = self.messages[name_of(above[-1])]
        if met := [message for message in known if error.evalue.startswith(message)]:
            return f"Not quite: {max(met, key=len)}"
        if error.ename == "NameError" and not any(
            name_of(c) in work.answers for c in above[start:]
        ):
            return NO_ANSWER
        kind = getattr(builtins, error.ename, None)
        is_builtin = isinstance(kind, type) and issubclass(kind, BaseException)
        return f"The test stopped with {error.ename if is_builtin else 'an error'}."

    def _messages(self, test: str) -> set[str]:
        """Return what a test may say: each message given to `close`, and each of an `assert`."""
        outputs = self.model.outputs.get(test, []) if self.model else []
        messages = {line for output in outputs for line in output.get("text", "").splitlines()}
        code = re.sub(r"(?m)^\s*[%!].*", "", self.tests.get(test, ""))
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Assert):
                start = node.msg.values[0] if isinstance(node.msg, ast.JoinedStr) else node.msg
                messages |= {str(start.value)} if isinstance(start, ast.Constant) else set()
        return {message.rstrip(".: ") for message in messages} - {""}

    def _doubt(self, work: Work, run: Run, at: int) -> str:
        """Return a reason to think that a failed test may not be the student's fault."""
        test, above = name_of(work.notebook.cells[at]), work.notebook.cells[: at + 1]
        if not self.model or self.model.crashed or _errors(self.model.outputs.get(test, [])):
            return "The model solution does not pass this test either."
        error, *_ = _errors(run.outputs[test])
        so_far = [e for cell in above for e in _errors(run.outputs.get(name_of(cell), []))]
        if absent := [e for e in so_far if e.ename in NOT_HERE]:
            return f"The code needs something that is not here: {absent[0].ename}."
        passed_visible = any(PASSED in output.get("text", "") for output in run.outputs[test])
        if passed_visible and error.ename in TIME_OUTS:
            return "The visible checks passed, and the hidden ones ran out of time."
        if not passed_visible and _passed_at_home(work.outputs.get(test, [])):
            return "The visible checks passed in the student's own run, and fail here."
        missing = [e.evalue for e in so_far if e.ename == "NameError"]
        wanted = self.defined & set(re.findall(r"\w+", above[-1].source))
        wanted |= set(re.findall(r"'(\w+)'", " ".join(missing)))
        if unused := [name for name in sorted(wanted) if _has_unused(work, at, name)]:
            return f"{unused[0]} is defined in a place that the test did not use."
        return ""


def _errors(outputs: list[Notebook]) -> list[Notebook]:
    """Return a cell's errors. nbgrader would count a warning too, although the answer is right."""
    return [output for output in outputs if output.output_type == "error"]


def _passed_at_home(outputs: list[Output]) -> bool:
    return PASSED in "".join(o.content for o in outputs) and all(o.kind != "error" for o in outputs)


@functools.cache
def _bound(code: str) -> set[str]:
    """Return the names that some code defines. It may be in a Markdown cell, or not even parse."""
    return set(re.findall(r"\w+", " ".join(map(" ".join, BINDING.findall(code)))))


def _has_unused(work: Work, test_at: int, name: str) -> bool:
    """Tell whether the student defined a name anywhere but in the last cell run before a test."""
    cells = work.notebook.cells
    places = [at for at, c in enumerate(cells) if name in _bound(work.answers.get(name_of(c), ""))]
    used = [at for at in places if at < test_at and cells[at].cell_type == "code"]
    return bool(set(places) - set(used[-1:]))


def _writing(entry: Entry, work: Work, at: int) -> Verdict:
    """Leave a written answer to the marker. A blank scores 0 only if no answer can be elsewhere."""
    cells = work.notebook.cells
    name = name_of(cells[at])
    if name in work.answers:
        return Verdict(None)
    number = name.rpartition("-")[2]
    label = re.compile(rf"(?im)\b(q|question|answer) ?{number}\b|^\W*{number}[.):]\s")
    report = takewhile(lambda cell: is_written(cell) or not is_grade(cell), reversed(cells))
    code = "\n".join(work.answers.get(name_of(c), "") for c in report if c.cell_type == "code")
    comments = re.findall(r"(?m)^\s*#(.*)", code)
    signs = {
        "there is writing elsewhere in the notebook": (
            any(is_added(cell) and cell.cell_type != "code" for cell in cells)
            or len(" ".join(comments).split()) > PROSE
            or any(map(label.search, work.answers.values()))
        ),
        "a cell was added beside it": any(map(is_added, cells[at - 1 : at + 2])),
        "it was deleted": name not in work.outputs and bool(work.answers),
        "another file came with the notebook": any(map(_may_hold_writing, entry.files)),
    }
    sign = next((sign for sign, is_there in signs.items() if is_there), "")
    return Verdict(0, NO_ANSWER, sign and f"The answer's cell is empty, but {sign}.")


def _may_hold_writing(file: File) -> bool:
    is_receipt = file.aside and file.name.endswith((".txt", "_link.html"))
    return not is_receipt and ".ipynb" not in file.name.lower()
