"""Tell whether files have changed, so that the build repeats no work."""

import hashlib
from pathlib import Path

# Folders that running the book leaves behind. Chapter 14 writes the last.
LEFT_BEHIND = {"__pycache__", ".ipynb_checkpoints", "wheat-trial"}


def fingerprint(*paths: Path) -> str:
    """Hash the names and contents of these files, and of all the files in these folders."""
    digest = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file() and not LEFT_BEHIND & set(file.parts):
                digest.update(file.relative_to(path.parent).as_posix().encode())
                digest.update(file.read_bytes())
    return digest.hexdigest()
