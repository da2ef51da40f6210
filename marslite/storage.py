"""The file that `save` writes and `marslite.load` reads.

It is one object of strict JSON in UTF-8, and holds no training rows and no code. Every later
marslite must open every earlier version, so a change to this layout needs a new version number.
Positions count from 0. The "encoded columns" are, for each column in turn, the column itself or an
indicator for each of its levels, and then an indicator for its gaps if it had any. Version 2 is::

    format      "marslite-model"
    version     2
    kind        "model", "average" or "intervals"
    schema      columns      [{name, levels, low, high, typical, gaps, shown, shares}]: `typical`
                             stands in for a missing number, and `shares` for the indicators of a
                             new level. levels is [] for a column of numbers
                named        whether the training input had column names
                response     {family, name, classes, spread}
                missing      the numbers that stand for a gap
    ...         the fields of its kind
    checksum    SHA-256, in hex, of Python's json.dumps(all the other fields, sort_keys=True),
                with every number as a float and -0.0 as 0.0

The fields of a model are::

    settings    the settings of fit as they were given; null stands for the default
    linear, restricted, weighted, n_rows, ridge      as in Model
    coef        a coefficient for each term of backward.subsets[len(coef) - 1]
    fits        [{coef, deviance, ridge}] for each size, unless the family is "gaussian"
    forward     terms        the m grown terms, each [{column, kind, knot, slack}]: the encoded
                             column, "upper", "lower" or "linear", and how far the knot may be
                             rounded in print. The first, [], is the intercept
                steps        [{parent, column, knot, terms, gain, rss}]; parent and terms are
                             positions in forward.terms, and knot is null for a linear factor
                stop_reason, tss, max_terms, n_lines
                triangle     the m + 1 rows of R in [grown terms, y] = QR
    backward    subsets      for each size from 1 to m, positions in forward.terms
                rss, gcv     for each size; an infinite GCV is null
                removed      positions in forward.terms, in the order of their removal
                penalty      the one in gcv

An average and intervals hold the fields of each of their models, beside their own.

A version 1 file predicts as it always did. It recorded no medians and no shares, so there a gap
gets the middle of its column's range, and a new level the plain average over the levels.
"""

import math
import os
from importlib import import_module
from typing import Any

from marslite._data.cells import display_order
from marslite._model import file

# Where each kind is defined. Only the one that a file needs is imported.
_KINDS = {
    "model": ("marslite.model", "Model"),
    "average": ("marslite.averaging", "Average"),
    "intervals": ("marslite.intervals", "Intervals"),
}


def load(path: str | os.PathLike[str]) -> Any:
    """Read a saved model, average or intervals. A damaged or edited file raises a ValueError.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from marslite import fit
    >>> with TemporaryDirectory() as folder:
    ...     fit({"x": range(9)}, [3, 2, 1, 0, 1, 2, 3, 4, 5]).save(f"{folder}/model.json")
    ...     model = load(f"{folder}/model.json")
    >>> model.predict({"x": [10]}).round(6)
    array([7.])
    """
    document = file.read(path)
    try:
        document = _from_version_1(document) if document["version"] == 1 else document
        module, name = _KINDS[document["kind"]]
        schema = file.read_schema(document["schema"])
        return getattr(import_module(module), name)._from_record(document, schema)
    except (LookupError, TypeError, ValueError) as error:
        raise ValueError(f"{path} is damaged: {error!r}. {file.REMEDY}") from error


def _from_version_1(old: file.Record) -> file.Record:
    """Add what version 2 records. The defaults written out here are those of version 1."""
    settings, columns = old["settings"], []
    for column in old["columns"]:
        levels = column["levels"]
        typical = 0.0 if levels else column["low"] / 2 + column["high"] / 2
        shown, shares = display_order(set(levels)), [1 / len(levels) for _ in levels]
        columns.append(column | {"typical": typical, "shown": shown, "shares": shares})
    width = sum(len(column["levels"]) or 1 for column in columns)
    max_terms = settings["max_terms"] or min(200, max(20, 2 * width)) + 1
    usual = 2.0 if settings["degree"] == 1 else 3.0
    penalty = usual if settings["penalty"] is None else settings["penalty"]
    spread = math.sqrt(old["forward"]["tss"] / old["n_rows"]) or 1.0
    response = {"family": "gaussian", "spread": spread}
    return old | {
        "kind": "model",
        "schema": {"columns": columns, "named": old["named"], "response": response, "missing": []},
        "settings": settings | {"max_share": None if settings["textbook"] else 1.0},
        "ridge": None,
        "fits": [],
        "forward": old["forward"] | {"max_terms": max_terms},
        "backward": old["backward"] | {"penalty": penalty},
    }
