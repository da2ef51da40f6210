"""What the reader has chosen, and the link that carries it."""

import math
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qs, urlencode

from marslite.widgets.playground.data import DATA_SETS, TRAINING_ROWS

AUTO = "auto"  # marslite's own default
MAX_POINTS = 200  # changed or drawn: so many make a link of about 3,000 characters
FARTHEST = 1e6  # no drag reaches this far
LINK_VERSION = "1"
# Every value that each setting may take. The controls offer these, and a link may hold no other.
CHOICES: dict[str, Sequence[Any]] = {
    "data": list(DATA_SETS),
    "noise": [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1, 1.5, 2],
    "seed": range(1000),
    "degree": [1, 2],
    "max_terms": range(3, 42, 2),
    "penalty": [AUTO, 0, 1, 2, 3, 4, 5, 7, 10],
    "min_span": [AUTO, 1, 2, 3, 5, 7, 10, 15, 20],
    "end_span": [AUTO, 1, 2, 3, 5, 7, 10, 15, 20],
    "step": [AUTO, *range(100)],  # auto is the last, where GCV has chosen
}
START: dict[str, Any] = dict.fromkeys(CHOICES, AUTO) | {
    "data": "motorcycle",
    "noise": 0,
    "seed": 0,
    "degree": 1,
    "max_terms": 21,
}

Setup = dict[str, Any]  # a value for each of CHOICES
Changes = list[list[Any]]  # [row, x, y] for a point that was moved or added; [row] if removed


def write_link(setup: Setup, changes: Changes) -> str:
    """Write the part of an address that follows the question mark."""
    points = "~".join("_".join(f"{value:.10g}" for value in change) for change in changes)
    return urlencode({"scene": LINK_VERSION, **setup, "points": points, "end": 1})


def read_link(link: str) -> tuple[Setup, Changes, list[str]]:
    """Read what can be read of an address, and list the parts that cannot."""
    query = link.partition("#")[0].rpartition("?")[2]
    given = {key: values[-1] for key, values in parse_qs(query, keep_blank_values=True).items()}
    setup, damaged = dict(START), []
    for key, choices in CHOICES.items():
        by_text = {str(choice): choice for choice in choices}
        if given.get(key) in by_text:
            setup[key] = by_text[given[key]]
        else:
            damaged.append(key.replace("_", " "))
    try:
        if given.get("end") != "1":
            raise ValueError("A link that was cut short may have lost some points, or digits.")
        changes = [_change(text) for text in given["points"].split("~") if text]
        if len(changes) > (MAX_POINTS if len(DATA_SETS[setup["data"]].names) == 1 else 0):
            raise ValueError("The Playground cannot have made so many.")
    except (KeyError, ValueError):
        return setup, [], [*damaged, "points"]
    return setup, changes, damaged


def _change(text: str) -> list[Any]:
    row, *place = text.split("_")
    point = [float(value) for value in place]
    is_near = all(math.fabs(value) < FARTHEST for value in point)  # false for NaN too
    if len(point) not in (0, 2) or not is_near or not 0 <= int(row) < TRAINING_ROWS + FARTHEST:
        raise ValueError(f"{text!r} is not a point.")
    return [int(row), *point]
