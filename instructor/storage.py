"""Write the course's files whole, and only when they change."""

import hashlib
import json
from pathlib import Path
from typing import Any


class CourseError(Exception):
    """A problem that the instructor can put right, shown without a traceback."""


def fingerprint(content: bytes | str, length: int = 8) -> str:
    """Return a short code that changes whenever the content does."""
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]


def save(path: Path, content: bytes | str) -> None:
    """Write a file so that an interruption leaves either the old one or the new."""
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if path.exists() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(data)
    try:
        draft.replace(path)
    except PermissionError:
        draft.unlink()
        raise CourseError(f"{path} cannot be written. Close it, and try again.") from None


def save_json(path: Path, content: Any) -> None:
    """Write lists and dictionaries in a form that a person can read."""
    save(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")
