"""Time the redraw of each widget in a chapter, as a reader in Jupyter meets it."""

import io
import itertools
import os
import statistics
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell

from benchmarks.measure import FEWEST_ROUNDS, timer
from marslite.widgets.showing import STATIC_SWITCH
from marslite.widgets.frames import Frames
from marslite.widgets.live import live_widget
from marslite.widgets.slider import Slider
from tools.notebooks import code_cells, read


def frame_times(frames: Frames, sliders: Mapping[str, Slider]) -> list[float]:
    """Return a median for each setting that has every slider at an end or in the middle."""
    stops = [
        dict.fromkeys((s.live[0], s.live[len(s.live) // 2], s.live[-1])) for s in sliders.values()
    ]
    settings = [dict(zip(sliders, values, strict=True)) for values in itertools.product(*stops)]
    timers = [timer(partial(frames.png, setting)) for setting in settings]
    return [statistics.median(each() for _ in range(FEWEST_ROUNDS)) for each in timers]


def chapter_redraws(path: Path) -> list[tuple[str, list[float]]]:
    """Run a chapter as far as its last widget, and return each one's sliders and frame times.

    Call this in a process of its own: the chapter's code changes folder, style and names.
    """
    found = []

    def timed_widget(frames: Frames, sliders: Mapping[str, Slider], alt: str) -> Any:
        found.append((", ".join(s.label for s in sliders.values()), frame_times(frames, sliders)))
        return live_widget(frames, sliders, alt)

    cells = code_cells(read(path))
    while cells and "explore(" not in cells[-1].source:
        cells.pop()
    os.chdir(path.parent)
    os.environ.pop(STATIC_SWITCH, None)
    with (
        patch("marslite.widgets.display.live_widget", timed_widget),
        redirect_stdout(io.StringIO()),
    ):
        shell = InteractiveShell.instance()
        shell.run_cell("import warnings; warnings.filterwarnings('ignore', '.*non-interactive')")
        for cell in cells:
            result = shell.run_cell(cell.source, silent=True)
            if "raises-exception" not in cell.metadata.get("tags", []):
                result.raise_error()
    return found
