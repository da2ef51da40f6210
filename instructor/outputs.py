"""Reduce a cell's outputs to text and pictures. HTML or SVG would run in the reader's browser."""

import re
from typing import Any, NamedTuple

PICTURES = ("image/png", "image/jpeg")
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
MAX_TEXT = 10_000  # characters of one output, which is more than anyone reads


class Output(NamedTuple):
    """One thing that a cell showed."""

    kind: str  # "text", "error" or one of PICTURES
    content: str


def harmless(outputs: list[dict[str, Any]]) -> list[Output]:
    """Return the text, the errors and the pictures among a cell's outputs."""
    return [shown for shown in map(_reduce, outputs) if shown.content]


def _reduce(output: dict[str, Any]) -> Output:
    data = output.get("data", {})
    if "ename" in output:
        trace = "\n".join(output.get("traceback", [])) or f"{output['ename']}: {output['evalue']}"
        return Output("error", COLOUR_CODE.sub("", trace)[-MAX_TEXT:])
    for kind in PICTURES:
        if kind in data:
            return Output(kind, "".join("".join(data[kind]).split()))
    text = "".join(output.get("text", data.get("text/plain", "")))
    return Output("text", COLOUR_CODE.sub("", text[:MAX_TEXT]))


def for_jupyter(output: Output) -> dict[str, Any]:
    """Return an output in the form that a notebook stores."""
    kind = output.kind if output.kind in PICTURES else "text/plain"
    return {"output_type": "display_data", "metadata": {}, "data": {kind: output.content}}
