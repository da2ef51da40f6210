"""Repack Python's library and NumPy with bytecode for the modules that every page imports.

Compiling those is most of the time that Python takes to start in a browser. Bytecode belongs to
one version of Python, so tools/web/bytecode.js runs this file inside Pyodide.
"""

import importlib.util
import py_compile
import re
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

# With all that they import, these are nearly all that marslite and the runner need.
COMMON = [
    *("numpy", "numpy.random", "numpy.linalg", "numpy.typing", "numpy.ma"),
    *("csv", "dataclasses", "decimal", "fractions", "hashlib", "html", "importlib.resources"),
    *("json", "pprint", "traceback", "tracemalloc", "urllib.parse", "uuid", "zipfile"),
]
# NumPy's own tests, type stubs and C files are half of its wheel.
UNUSED = re.compile(r"/tests/|\.(pyi|h|a|pxd)$")


def _bytecode(source: bytes, name: str) -> bytes:
    file, compiled = Path("module.py"), Path("module.pyc")
    file.write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH  # unpacking changes a file's date
    py_compile.compile(str(file), str(compiled), name, doraise=True, invalidation_mode=mode)
    return compiled.read_bytes()


def repack(source: str, target: str, unpacked: bool) -> None:
    """Copy an archive. Python seeks bytecode in one place if it is `unpacked`, another if not."""
    for module in COMMON:
        importlib.import_module(module)
    with ZipFile(source) as old, ZipFile(target, "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            if UNUSED.search(name):
                continue
            new.writestr(name, old.read(name))
            module = name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if name.endswith(".py") and module in sys.modules:
                place = importlib.util.cache_from_source(name) if unpacked else f"{name}c"
                new.writestr(place, _bytecode(old.read(name), name))
