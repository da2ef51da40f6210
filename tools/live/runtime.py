"""Put Python itself into the site: Pyodide, NumPy, marslite and the code that runs a cell."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from tools import javascript
from tools.notebooks import ROOT

# NumPy's own wheel for the Pyodide in package.json. The three change together.
NUMPY = "2.6.0"
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"

PYODIDE_SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"]
PYODIDE_DATA = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]
RUNNER = ["__init__.py", "live/__init__.py", "live/needs.py", "live/runner.py"]
DOWNLOADS = ROOT / "_build" / "downloads"


def _numpy_wheel() -> Path:
    pattern = f"numpy-{NUMPY}-*-{PLATFORM}.whl"
    if not any(DOWNLOADS.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
        target = ["--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"]
        subprocess.run([*pip, *target, f"--dest={DOWNLOADS}", f"numpy=={NUMPY}"], check=True)
    return next(DOWNLOADS.glob(pattern))


def _marslite_wheel(folder: Path) -> Path:
    hatchling = [sys.executable, "-m", "hatchling", "build", "--target=wheel"]
    subprocess.run([*hatchling, f"--directory={folder}"], cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("marslite-*.whl"))


def _runner(folder: Path) -> Path:
    with ZipFile(folder / "runner.zip", "w", ZIP_DEFLATED) as archive:
        for name in RUNNER:
            archive.write(ROOT / "tools" / name, f"tools/{name}")
    return folder / "runner.zip"


def write_runtime(folder: Path) -> None:
    """Fill a folder with all that tools/web/worker.js loads, and a list of it."""
    javascript.install()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name in PYODIDE_SCRIPTS + PYODIDE_DATA:
        shutil.copy(javascript.MODULES / "pyodide" / name, folder)
    packages = [Path(shutil.copy(_numpy_wheel(), folder)), _marslite_wheel(folder), _runner(folder)]
    names = [package.name for package in packages]
    size = sum((folder / name).stat().st_size for name in PYODIDE_DATA + names)
    (folder / "contents.json").write_text(json.dumps({"packages": names, "bytes": size}))
