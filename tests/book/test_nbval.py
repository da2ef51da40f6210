"""nbval notices when a change to marslite changes a number in the book."""

import os
import shutil
import subprocess
import sys

from tools.notebooks import ROOT

CHARGE = "penalty * n_knots"


def test_a_wrong_gcv_penalty_fails_the_welcome_chapter(tmp_path):
    shutil.copytree(
        ROOT / "marslite", tmp_path / "marslite", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(ROOT / "book" / "00-welcome.ipynb", tmp_path)
    gcv = tmp_path / "marslite" / "gcv.py"
    source = gcv.read_text(encoding="utf-8")
    assert CHARGE in source
    gcv.write_text(source.replace(CHARGE, "penalty * (n_knots + 0.5)"), encoding="utf-8")

    result = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval", "00-welcome.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert "Cell outputs differ" in result.stdout
    assert "14.61" in result.stdout
