"""Write and read the saved file, and the schema in it. `marslite.storage` has the format."""

import hashlib
import json
import os
import shutil
import uuid
from dataclasses import asdict
from pathlib import Path
from typing import Any

from marslite._data.response import Response
from marslite._data.schema import Column, Schema
from marslite._model.families import find_family

FORMAT = "marslite-model"
VERSION = 2
REMEDY = "Use another copy, or fit and save the model again."

Record = dict[str, Any]  # plain JSON values


def save(thing: Any, path: str | os.PathLike[str]) -> None:
    """Write anything that has a `KIND`, a `schema` and a `_record()`."""
    head = {"format": FORMAT, "version": VERSION, "kind": thing.KIND}
    document = {**head, "schema": _schema_record(thing.schema), **thing._record()}
    document["checksum"] = _checksum(document)
    lines = [
        f' "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
        for key, value in document.items()
    ]
    _replace(Path(path), ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def read(path: str | os.PathLike[str]) -> Record:
    """Return the contents of a saved file, which are as they were written."""
    content = Path(path).read_bytes()
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is cut short, damaged or not JSON ({error}). {REMEDY}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a marslite model. Give a file that Model.save wrote.")
    if type(version := document.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{path} was saved by a newer marslite, in version {version} of the format. "
            f"This one reads up to version {VERSION}: upgrade marslite."
        )
    if document.pop("checksum", None) != _checksum(document):
        raise ValueError(
            f"{path} is damaged: its checksum does not match, so it has changed since it was "
            f"saved. {REMEDY}"
        )
    return document


def read_schema(record: Record) -> Schema:
    """Rebuild a schema from its record."""
    response = _with_tuples(record["response"])
    return Schema(
        tuple(Column(**_with_tuples(column)) for column in record["columns"]),
        record["named"],
        Response(**response | {"family": find_family(response["family"])}),
        tuple(record["missing"]),
    )


def _with_tuples(record: Record) -> Record:
    return {key: tuple(v) if isinstance(v, list) else v for key, v in record.items()}


def _schema_record(schema: Schema) -> Record:
    response = vars(schema.response) | {"family": schema.response.family.name}
    return asdict(schema) | {"response": response}


def _checksum(document: Record) -> str:
    # Another program may reformat the file, reorder its keys or write 1.0 as 1. That is no damage.
    plain = json.loads(json.dumps(document), parse_int=float, parse_float=lambda s: float(s) + 0.0)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _replace(path: Path, content: bytes) -> None:
    """Write a draft beside the file, and put it in the file's place only when it is complete."""
    target = path.resolve()  # so a symbolic link stays a link
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path}: there is no folder {target.parent}.")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise PermissionError(f"Cannot save {path}: it is read-only, or is not an ordinary file.")
    draft = target.with_name(f".marslite-{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
