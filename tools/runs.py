"""Run a chapter and its solutions as the site shows them, once for both the build and the tests."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import nbformat

from tools import notebooks
from tools.fingerprint import fingerprint
from tools.live.cells import served_by_numpy, uses_numpy_alone
from tools.notebooks import ROOT, Notebook

FOLDER = ROOT / "_build" / "runs"
# Besides a chapter's own code.
DEPENDS_ON = [
    "marslite",
    "requirements.txt",
    "tools/notebooks.py",
    "tools/plotted.py",
    "tools/live",
]


@dataclass(frozen=True)
class Run:
    """What a chapter's code gave."""

    package: str  # the fingerprint of all else that it depends on
    code: list[str]
    outputs: list[Any]  # of each code cell
    solutions: dict[str, str]  # what each printed, by its exercise's number
    served: list[int]  # in a chapter that needs more than NumPy, the shown cells that do not

    def fill(self, notebook: Notebook, *, timings: bool) -> None:
        """Put the outputs into a notebook, with or without those of the cells that show a time."""
        for cell, outputs in zip(notebooks.code_cells(notebook), self.outputs, strict=True):
            if timings or "timing" not in notebooks.tags(cell):
                cell.outputs = nbformat.from_dict(outputs)


def _code(notebook: Notebook) -> list[str]:
    return [cell.source for cell in notebooks.code_cells(notebook)]


def last_run(path: Path) -> Run | None:
    """Return the stored run of these very cells, even if the package has changed since."""
    file = FOLDER / f"{path.stem}.json"
    run = Run(**json.loads(file.read_bytes())) if file.exists() else None
    return run if run and run.code == _code(notebooks.read(path)) else None


def current_run(path: Path) -> Run:
    """Run a chapter, unless neither its code nor the package has changed since it last ran."""
    package, run = fingerprint(*(ROOT / name for name in DEPENDS_ON)), last_run(path)
    if run and run.package == package:
        return run
    notebook = notebooks.read(path)
    solutions = notebooks.execute_with_solutions(notebook, static_widgets=True)
    outputs = [cell.outputs for cell in notebooks.code_cells(notebook)]
    served = [] if uses_numpy_alone(path.name) else served_by_numpy(notebook)
    run = Run(package, _code(notebook), outputs, solutions, served)
    FOLDER.mkdir(parents=True, exist_ok=True)
    partial = FOLDER / f"{path.stem}.{os.getpid()}"  # an interruption must not leave half a file
    partial.write_text(json.dumps(asdict(run)))
    partial.replace(partial.with_suffix(".json"))
    return run
