"""Run a hidden test among the names of the source notebook, where a student's cannot reach it."""

import contextlib
import copy
import functools
import io
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import nbformat
import numpy as np

from marslite import exercises

# Joined to the course seed, so that hidden tests draw numbers that no visible cell has drawn.
HIDDEN_STREAM = 7919


def hidden_test(answer: object) -> Callable[[Callable[..., None]], None]:
    """Call the decorated function at once, with a random generator and the student's answer.

    Inside it every global name means what it means in the source notebook, so a function's name
    is the model solution, and the data and the course seed are as the instructor set them.
    """

    def run(test: Callable[..., None]) -> None:
        names = model_names(Path.cwd())
        rng = np.random.default_rng([names["COURSE_SEED"], HIDDEN_STREAM])
        FunctionType(test.__code__, dict(names))(rng, _given_copies(answer))

    return run


def announce_messages() -> None:
    """Make `close` print each message that it is given, so that the grader can learn them all."""
    close = exercises.close

    def announce(got: Any, want: Any, message: str, **tolerances: Any) -> None:
        print(message)
        close(got, want, message, **tolerances)

    exercises.close = announce


def _given_copies(answer: Any) -> Any:
    """Keep a student's function from changing the inputs that the model solution gets next."""
    return (lambda *args: answer(*copy.deepcopy(args))) if callable(answer) else answer


@functools.cache
def model_names(folder: Path) -> dict[str, Any]:
    """Run the given cells and the solutions of the assignment after which `folder` is named."""
    places = (parent / "source" / folder.name / f"{folder.name}.ipynb" for parent in folder.parents)
    source = next((place for place in places if place.exists()), None)
    if source is None:
        raise FileNotFoundError(f"No folder above {folder} holds this assignment's source.")
    names: dict[str, Any] = {}
    for cell in nbformat.read(source, as_version=4).cells:
        is_test = cell.metadata.get("nbgrader", {}).get("grade")
        if cell.cell_type == "code" and not is_test and "show" not in cell.metadata.get("tags", []):
            with contextlib.redirect_stdout(io.StringIO()):
                exec(cell.source, names)
    return names
