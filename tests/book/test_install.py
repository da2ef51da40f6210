"""The package works when installed away from the checkout, data included."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from marslite.exercises.solutions import entry
from tools import notebooks
from tools.notebooks import ROOT

EXAMPLE = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)[1]
CHAPTER = ROOT / "book" / "04-forward-pass.ipynb"


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def project(tmp_path):
    """A copy of the working tree's package, so that uncommitted edits are tested too."""
    folder = tmp_path / "project"
    shutil.copytree(ROOT / "marslite", folder / "marslite")
    for file in [
        *ROOT.glob("LICEN*"),
        *ROOT.glob("*.toml"),
        ROOT / "README.md",
        ROOT / ".gitignore",
    ]:
        shutil.copy(file, folder)
    return folder


def wheel(project):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=project)
    (path,) = (project / "dist").glob("*.whl")
    return str(path)


def git_url(project):
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*settings, "commit", "-m", "Copy the package"]):
        run("git", *command, cwd=project)
    return f"git+{project.as_uri()}"


def test_the_source_archive_holds_the_datas_terms_and_no_solutions(tmp_path):
    run(sys.executable, "-m", "build", "--no-isolation", "--sdist", "-o", tmp_path, cwd=ROOT)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        names = [name.partition("/")[2] for name in archive.getnames()]
    assert {"LICENSE", "marslite/datasets/GPL-2.txt", "marslite/datasets/GPL-3.txt"} <= set(names)
    assert {name.partition("/")[0] for name in names if "/" in name} == {"marslite"}


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_readme_and_a_downloaded_chapter(source, project, tmp_path):
    target = tmp_path / "installed"
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", target]
    run(*pip, source(project), cwd=tmp_path)

    notebook = notebooks.read(CHAPTER)
    notebook.cells += map(new_code_cell, [EXAMPLE, 'hint("4.1")', "print(marslite.__file__)"])
    env = os.environ | {"PYTHONPATH": str(target)}
    NotebookClient(notebook, kernel_name="python3").execute(cwd=tmp_path, env=env)
    example, hint, location = map(notebooks.output_text, notebook.cells[-3:])
    assert Path(location).is_relative_to(target)
    assert "h(temp-58)" in example and hint == entry("4.1").hint
    outputs = [out for cell in notebooks.code_cells(notebook, "hands-on") for out in cell.outputs]
    assert any(notebooks.WIDGET_VIEW in output.get("data", {}) for output in outputs)
