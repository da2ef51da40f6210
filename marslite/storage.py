"""The file that `Model.save` writes and `marslite.load` reads.

It is one object of strict JSON in UTF-8, and holds no training rows and no code. Every later
marslite must open every earlier version, so a change to this layout needs a new version number.
Positions count from 0. An "encoded column" is a position in the list that has one entry for each
numeric column, and one indicator for each level of a categorical column. Version 1 is::

    format      "marslite-model"
    version     1
    columns     [{name, levels, low, high}]; levels is [] for a numeric column
    named       whether the training input had column names
    settings    {degree, max_terms, penalty, min_gain, min_span, end_span, prune, textbook};
                null stands for the default
    linear      the names of the columns that were given no knots
    restricted, weighted, n_rows      as in Model
    coef        a coefficient for each term of backward.subsets[len(coef) - 1]
    forward     terms        the m grown terms, each [{column, kind, knot}]: the encoded column,
                             and "upper", "lower" or "linear". The first, [], is the intercept
                steps        [{parent, column, knot, terms, gain, rss}]; parent and terms are
                             positions in forward.terms, and knot is null for a linear factor
                stop_reason, tss
                triangle     the m + 1 rows of R in [grown terms, y] = QR
    backward    subsets      for each size from 1 to m, positions in forward.terms
                rss, gcv     for each size; an infinite GCV is null
                removed      positions in forward.terms, in the order of their removal
    checksum    SHA-256, in hex, of Python's json.dumps(all the other fields, sort_keys=True),
                with every number as a float and -0.0 as 0.0
"""

import hashlib
import json
import math
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from marslite.backward import Backward
from marslite.basis import Array, Factor, Term
from marslite.forward import Forward, Step
from marslite.inputs import Column, Schema
from marslite.settings import Settings

if TYPE_CHECKING:
    from marslite.model import Model

FORMAT = "marslite-model"
VERSION = 1
# Listed here, so that a new field of Settings cannot change the format by accident.
_SETTINGS = (
    *("degree", "max_terms", "penalty", "min_gain"),
    *("min_span", "end_span", "prune", "textbook"),
)


def write(model: "Model", path: str | os.PathLike[str]) -> None:
    """Write the model to `path`. If that fails, the file that was there stays whole."""
    document = _document(model)
    document["checksum"] = _checksum(document)
    lines = [
        f' "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}'
        for key, value in document.items()
    ]
    _replace(Path(path), ("{\n" + ",\n".join(lines) + "\n}\n").encode())


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Check the file at `path`, and return the fields of its Model."""
    content, remedy = Path(path).read_bytes(), "Use another copy, or fit and save the model again."
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is cut short, damaged or not JSON ({error}). {remedy}") from error
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a marslite model. Give a file that Model.save wrote.")
    if type(version := document.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{path} was saved by a newer marslite, in version {version} of the format. "
            f"This one reads up to version {VERSION}: upgrade marslite."
        )
    try:
        fields = _fields(_Entry(document, ""))
        # Only this can notice a changed digit, which leaves a valid model that predicts wrongly.
        if document.pop("checksum", None) != _checksum(document):
            raise ValueError("its checksum does not match, so it has changed since it was saved")
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"{path} is damaged: {str(error).rstrip('.')}. {remedy}") from error
    return fields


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


def _checksum(document: dict[str, Any]) -> str:
    # Another program may reformat the file, reorder its keys or write 1.0 as 1. That is no damage.
    plain = json.loads(json.dumps(document), parse_int=float, parse_float=lambda s: float(s) + 0.0)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _document(model: "Model") -> dict[str, Any]:
    forward, backward = model.forward, model.backward
    position = {term: i for i, term in enumerate(forward.terms)}
    return {
        "format": FORMAT,
        "version": VERSION,
        "columns": [
            {"name": c.name, "levels": c.levels, "low": c.low, "high": c.high}
            for c in model.schema.columns
        ],
        "named": model.schema.named,
        "settings": {name: getattr(model.settings, name) for name in _SETTINGS},
        "linear": model.linear,
        "restricted": model.restricted,
        "weighted": model.weighted,
        "n_rows": model.n_rows,
        "coef": model.coef.tolist(),
        "forward": {
            "terms": [
                [{"column": f.column, "kind": f.kind, "knot": f.knot} for f in term.factors]
                for term in forward.terms
            ],
            "steps": [
                {
                    "parent": position[step.parent],
                    "column": step.column,
                    "knot": step.knot,
                    "terms": [position[term] for term in step.terms],
                    "gain": step.gain,
                    "rss": step.rss,
                }
                for step in forward.steps
            ],
            "stop_reason": forward.stop_reason,
            "tss": forward.tss,
            "triangle": forward.triangle.tolist(),
        },
        "backward": {
            "subsets": backward.subsets,
            "rss": backward.rss.tolist(),
            "gcv": [None if gcv == math.inf else gcv for gcv in backward.gcv.tolist()],
            "removed": backward.removed,
        },
    }


@dataclass(frozen=True)
class _Entry:
    """A value from the file, which knows its place there and so can say what is wrong with it."""

    value: Any
    place: str

    def refuse(self, wanted: str) -> NoReturn:
        raise ValueError(f"{self.place} should be {wanted}, but is {self.value!r:.40}")

    def __getitem__(self, key: str) -> "_Entry":
        place = f"{self.place}.{key}".lstrip(".")
        if key not in self._typed(dict, "an object"):
            raise ValueError(f"{place} is missing")
        return _Entry(self.value[key], place)

    def _typed(self, kind: type, wanted: str) -> Any:
        return self.value if type(self.value) is kind else self.refuse(wanted)

    def text(self) -> str:
        return str(self._typed(str, "text"))

    def flag(self) -> bool:
        return bool(self._typed(bool, "true or false"))

    def whole(self, low: int, high: int) -> int:
        wanted = f"a whole number from {low} to {high}"
        return int(self.value) if low <= self._typed(int, wanted) <= high else self.refuse(wanted)

    def number(self) -> float:
        if type(self.value) not in (int, float) or not math.isfinite(self.value):
            self.refuse("a finite number")
        return float(self.value)

    def items(self, length: int | None = None) -> Iterator["_Entry"]:
        found = len(self._typed(list, "a list"))
        if length not in (None, found):
            raise ValueError(f"{self.place} should have {length} entries, but has {found}")
        return (_Entry(value, f"{self.place}[{i}]") for i, value in enumerate(self.value))

    def numbers(self, length: int | None = None) -> Array:
        return np.array([item.number() for item in self.items(length)])

    def positions(self, among: int, length: int | None = None) -> tuple[int, ...]:
        return tuple(item.whole(0, among - 1) for item in self.items(length))


def _fields(file: _Entry) -> dict[str, Any]:
    file["version"].whole(1, VERSION)
    schema = Schema(tuple(map(_column, file["columns"].items())), file["named"].flag())
    settings = Settings(**{name: file["settings"][name].value for name in _SETTINGS})
    p = len(schema.names)
    forward = _forward(file["forward"], schema.names, settings.term_limit(p))
    backward = _backward(file["backward"], len(forward.terms), settings.knot_penalty(p))
    coef = file["coef"].numbers()
    if len(coef) not in backward.sizes:
        file["coef"].refuse(f"a list of 1 to {len(forward.terms)} numbers")
    return {
        "terms": tuple(forward.terms[i] for i in backward.subsets[len(coef) - 1]),
        "coef": coef,
        "forward": forward,
        "backward": backward,
        "schema": schema,
        "settings": settings,
        "linear": tuple(name.text() for name in file["linear"].items()),
        "restricted": file["restricted"].flag(),
        "weighted": file["weighted"].flag(),
        "n_rows": file["n_rows"].whole(1, sys.maxsize),
    }


def _column(entry: _Entry) -> Column:
    levels = tuple(level.text() for level in entry["levels"].items())
    return Column(entry["name"].text(), levels, entry["low"].number(), entry["high"].number())


def _factor(entry: _Entry, names: tuple[str, ...]) -> Factor:
    column, kind = entry["column"].whole(0, len(names) - 1), entry["kind"]
    if kind.value not in ("upper", "lower", "linear"):
        kind.refuse("upper, lower or linear")
    return Factor(column, names[column], kind.value, entry["knot"].number())


def _forward(entry: _Entry, names: tuple[str, ...], max_terms: int) -> Forward:
    terms = tuple(
        Term(tuple(_factor(factor, names) for factor in term.items()))
        for term in entry["terms"].items()
    )
    steps = tuple(
        Step(
            parent=terms[step["parent"].whole(0, len(terms) - 1)],
            column=step["column"].whole(0, len(names) - 1),
            knot=None if step["knot"].value is None else step["knot"].number(),
            terms=tuple(terms[i] for i in step["terms"].positions(len(terms))),
            gain=step["gain"].number(),
            rss=step["rss"].number(),
        )
        for step in entry["steps"].items()
    )
    side = len(terms) + 1
    triangle = np.array([row.numbers(side) for row in entry["triangle"].items(side)])
    reason, tss = entry["stop_reason"].text(), entry["tss"].number()
    return Forward(terms, steps, reason, tss, triangle, max_terms)


def _backward(entry: _Entry, grown: int, penalty: float) -> Backward:
    subsets = enumerate(entry["subsets"].items(grown), start=1)
    gcv = [math.inf if item.value is None else item.number() for item in entry["gcv"].items(grown)]
    return Backward(
        subsets=tuple(subset.positions(grown, length=size) for size, subset in subsets),
        rss=entry["rss"].numbers(grown),
        gcv=np.array(gcv),
        removed=entry["removed"].positions(grown, length=grown - 1),
        penalty=penalty,
    )
