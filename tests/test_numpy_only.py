"""The core runs in a Python that has NumPy, our wheel and nothing else, as in the browser."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from marslite.exercises import solutions
from tools import notebooks

CORE = """
import importlib.util, marslite
from marslite.datasets import column_names, load_ozone, load_titanic, make_friedman

assert not any(map(importlib.util.find_spec, ["pandas", "scipy", "matplotlib", "narwhals"]))
X, y = load_ozone(as_frame=False)
model = marslite.fit(X, y, names=column_names("ozone"))
assert "GCV 14.61004" in model.summary() and str(model.resize(2).terms[1]) == "h(temp-58)"
assert abs(((y - model.predict(X)) ** 2).sum() - model.rss) < 1e-6
assert marslite.splines.truncated_power_basis(X[:, 3], [50.0], 1).shape == (330, 3)
assert marslite.fit(*make_friedman(200, as_frame=False), degree=2).r2 > 0.9

X, y = load_titanic(as_frame=False)
X[::9, 2] = None
model = marslite.fit(X, y, names=column_names("titanic"), family="binomial", degree=2)
model.save("model.json")
assert (marslite.load("model.json").predict(X) == model.predict(X)).all()
assert "[sex=" in marslite.export.to_text(model) and "A missing age" in model._repr_html_()
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Return a function that runs code where only the standard library and one folder are seen."""
    folder = tmp_path_factory.mktemp("numpy-only")
    build = [sys.executable, "-m", "build", "--no-isolation", "--wheel", "-o", folder]
    subprocess.run(build, cwd=notebooks.ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        if part.name in ("numpy", "numpy.libs"):
            shutil.copytree(part, folder / part.name, ignore=shutil.ignore_patterns("tests"))

    def run(code):
        command = [sys.executable, "-S", "-E", "-X", "utf8", "-"]
        done = subprocess.run(command, input=code.encode(), cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return run


def test_the_core(run):
    run(CORE)


def prepares_exercises(cell):
    tags = set(notebooks.tags(cell))
    if "plot" in tags:  # a folded cell that shows nothing may make data that the reader must guess
        return not cell.outputs and "import" not in cell.source
    return not tags & {"timing", "exercise", "setup", "hands-on"}


@pytest.mark.parametrize("number", range(1, 10))
def test_the_checks_pass_their_solutions(run, number):
    (path,) = (path for path in notebooks.chapters() if path.name.startswith(f"{number:02}-"))
    chapter = notebooks.read(path)
    cells = [cell.source for cell in notebooks.code_cells(chapter) if prepares_exercises(cell)]
    answers = [solutions.entry(exercise).code for exercise in notebooks.exercises(chapter)]
    printed = run("\n".join([*cells, "print('solutions')", *answers])).split("\nsolutions\n")[-1]
    assert printed.count("Correct.") >= len(list(filter(None, answers))) >= 3
    assert "Not quite" not in printed and "Not yet" not in printed
