"""Run one cell of a chapter as Jupyter would after running the cells above it."""

import ast
import contextlib
import copy
import importlib
import io
import json
import linecache
import pprint
import sys
import traceback
from collections.abc import Iterator
from typing import Any, NoReturn, TextIO

import numpy as np

from marslite.widgets.showing import collecting
from tools.live.needs import Cell, Step, plan

# Enough for any table, and little enough that an endless loop of prints cannot freeze the page.
MAX_CHARACTERS = 20_000
# Jupyter breaks a list or a dictionary into lines beyond this width.
WIDTH = 79

# One dictionary for all runs, because a function keeps the one in which it was defined.
_namespace: dict[str, Any] = {}
# What each step wrote, by its code and the code behind it, so that a slow step is run once.
_remembered: dict[int, dict[str, Any]] = {}


class _Output(io.TextIOBase):
    """Pass on what a cell prints, up to a limit."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.room = stream, MAX_CHARACTERS

    def write(self, text: str) -> int:
        if self.room >= 0:
            self.stream.write(text[: self.room])
            self.room -= len(text)
            if self.room < 0:
                self.stream.write(f"\n[Only the first {MAX_CHARACTERS:,} characters are shown.]\n")
        return len(text)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() does not work in the page. Write the value in the code.")


def _show(*values: object) -> None:
    for value in values:
        print(
            pprint.pformat(value, width=WIDTH, sort_dicts=False) if _nested(value) else repr(value)
        )


def _nested(value: object) -> bool:
    return type(value) in (list, tuple, dict, set)


def _execute(source: str, cell: Cell, *, show: bool = False) -> None:
    """Run some of a cell. With `show`, print the value of its last line, as Jupyter does."""
    linecache.cache[cell.label] = (0, None, cell.source.splitlines(keepends=True), cell.label)
    tree = ast.parse(source, cell.label)
    last = tree.body[-1] if tree.body and show and not source.rstrip().endswith(";") else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, cell.label, "exec"), _namespace)
    if isinstance(last, ast.Expr):
        value = eval(compile(ast.Expression(last.value), cell.label, "eval"), _namespace)
        if value is not None:
            _show(value)


def _prepare(step: Step, cell: Cell, keys: dict[Step, int]) -> None:
    """Run an earlier step, or restore a copy of what it wrote when it last ran."""
    key = keys[step] = hash((cell.label, step.source, *(keys[need] for need in step.needs)))
    if key in _remembered:
        _namespace.update(copy.deepcopy(_remembered[key]))
        return
    _execute(step.source, cell)
    written = {name: _namespace[name] for name in step.writes if name in _namespace}
    if not step.names.imports:
        with contextlib.suppress(TypeError):  # what cannot be copied is made afresh each time
            _remembered[key] = copy.deepcopy(written)


def _traceback(error: BaseException, cells: list[Cell]) -> str:
    """Describe an error by the lines of the chapter's cells alone."""
    labels = {cell.label for cell in cells}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in labels]
    lines = traceback.format_list(frames)
    lines += traceback.TracebackException.from_exception(error).format_exception_only()
    text = "".join(lines).replace(", in <module>", "")
    for label in labels:
        text = text.replace(f'  File "{label}"', label)
    if isinstance(error, ModuleNotFoundError):
        text += "The page has NumPy and marslite alone. For more, download the notebook.\n"
    return text[-MAX_CHARACTERS:].rstrip()


@contextlib.contextmanager
def _printing_to(stream: Any) -> Iterator[None]:
    with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
        yield


def run(chapter: list[dict[str, Any]]) -> dict[str, Any]:
    """Run the last of these cells, which prints its own output.

    The result lists the earlier cells whose `edits` were used, and the hands-on `figures` that the
    cell showed. After an `error`, it holds the traceback and the `cell` that was running.
    """
    cells = [Cell(**cell) for cell in chapter]
    _namespace.clear()
    _namespace.update(__name__="__main__", input=_no_input, display=_show)
    keys: dict[Step, int] = {}
    steps = plan(cells)
    edits = sorted({step.cell for step in steps if cells[step.cell].edited})
    with np.printoptions(), np.errstate():  # what one run sets, the next does not inherit
        try:
            with _printing_to(io.StringIO()), collecting():
                for step in steps:
                    running = step.cell
                    _prepare(step, cells[running], keys)
            running = len(cells) - 1
            with _printing_to(_Output(sys.stdout)), collecting() as figures:
                _execute(cells[-1].source, cells[-1], show=True)
        except BaseException as error:  # even exit() must leave Python running
            return {"error": _traceback(error, cells), "cell": running, "edits": edits}
    return {"edits": edits, "figures": [figure["text/html"] for figure in figures]}


def call(target: str, argument: str) -> str:
    """Call "module:function" for the page. Its argument and its result are JSON."""
    module, _, name = target.partition(":")
    result = getattr(importlib.import_module(module), name)(json.loads(argument))
    print(end="", flush=True)
    return json.dumps(result, allow_nan=False)
