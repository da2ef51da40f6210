"""Colab has ipywidgets 7.7.1."""

import subprocess
import sys

from nbformat.v4 import new_code_cell, new_notebook

from marslite.widgets.showing import WIDGET_VIEW
from tools.notebooks import execute

BOTH_KINDS = """
import anywidget, ipywidgets
from marslite.widgets import BeForward, Slider, explore

assert ipywidgets.__version__ == "7.7.1"
explore(lambda ax, k: ax.plot([0, k]), alt="A line.", k=Slider("Slope", [1, 2]))
BeForward(range(8), [2, 2, 3, 2, 5, 8, 8, 10]).show()
"""
MOVE_THEM = """
def only(kind):
    (widget,) = (w for w in ipywidgets.Widget.widgets.values() if isinstance(w, kind))
    return widget

picture = next(w for w in ipywidgets.Widget.widgets.values() if isinstance(w, ipywidgets.HTML))
first = picture.value
only(ipywidgets.SelectionSlider).value = 2
assert picture.value.startswith("<img") and picture.value != first

figure, replies = only(anywidget.AnyWidget), []
figure.send = replies.append
event = {"id": 1, "state": figure.start["state"], "on": ["take_greedy"], "values": []}
figure._handle_custom_msg(event, [])
assert "The pair at 3 gained 70.64" in replies[0]["html"]
"""


def test_sliders_and_hands_on_figures_show_and_move(tmp_path):
    install = ["install", "--quiet", "--no-deps", "--target", tmp_path]
    packages = ["ipywidgets==7.7.1", "ipython_genutils==0.2.0"]
    subprocess.run([sys.executable, "-m", "pip", *install, *packages], check=True)
    first = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{BOTH_KINDS}"
    notebook = new_notebook(cells=[new_code_cell(first), new_code_cell(MOVE_THEM)])
    execute(notebook)
    assert sum(WIDGET_VIEW in output.get("data", {}) for output in notebook.cells[0].outputs) == 2
