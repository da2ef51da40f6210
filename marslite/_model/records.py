"""The fields of a Model as plain JSON values, and back."""

import math
from typing import Any

import numpy as np

from marslite._model.families import Fit
from marslite._model.file import Record
from marslite.backward import Backward
from marslite.basis import Factor, Term
from marslite.forward import Forward, Step
from marslite.settings import Settings

_PLAIN = ("ridge", "restricted", "weighted", "n_rows")  # JSON holds these as they are


def model_record(fields: dict[str, Any]) -> Record:
    """Write a model's fields, other than its schema."""
    return {name: fields[name] for name in _PLAIN} | {
        "settings": vars(fields["settings"]),
        "linear": fields["linear"],
        "coef": fields["coef"].tolist(),
        "fits": [vars(fit) | {"coef": fit.coef.tolist()} for fit in fields["fits"].values()],
        "forward": _forward_record(fields["forward"]),
        "backward": _backward_record(fields["backward"]),
    }


def read_model(record: Record, names: tuple[str, ...]) -> dict[str, Any]:
    """Rebuild those fields. `names` are those of the encoded columns."""
    forward, backward = _read_forward(record["forward"], names), _read_backward(record["backward"])
    fits = [Fit(**fit | {"coef": np.array(fit["coef"], dtype=float)}) for fit in record["fits"]]
    return {name: record[name] for name in _PLAIN} | {
        "settings": Settings(**record["settings"]),
        "linear": tuple(record["linear"]),
        "terms": tuple(forward.terms[i] for i in backward.subsets[len(record["coef"]) - 1]),
        "coef": np.array(record["coef"], dtype=float),
        "fits": {len(fit.coef): fit for fit in fits},
        "forward": forward,
        "backward": backward,
    }


def _forward_record(forward: Forward) -> Record:
    """Write the forward pass. A step gives its terms as positions among the grown ones."""
    position = {term: i for i, term in enumerate(forward.terms)}
    factors = [[dict(vars(factor)) for factor in term.factors] for term in forward.terms]
    for factor in (factor for term in factors for factor in term):
        del factor["name"]  # the schema has it
    steps = [
        vars(step) | {"parent": position[step.parent], "terms": [position[t] for t in step.terms]}
        for step in forward.steps
    ]
    return vars(forward) | {"terms": factors, "steps": steps, "triangle": forward.triangle.tolist()}


def _read_forward(record: Record, names: tuple[str, ...]) -> Forward:
    terms = tuple(
        Term(tuple(Factor(name=names[factor["column"]], **factor) for factor in term))
        for term in record["terms"]
    )
    steps = []
    for step in record["steps"]:
        added = tuple(terms[i] for i in step["terms"])
        steps.append(Step(**step | {"parent": terms[step["parent"]], "terms": added}))
    triangle = np.array(record["triangle"], dtype=float)
    return Forward(**record | {"terms": terms, "steps": tuple(steps), "triangle": triangle})


def _backward_record(backward: Backward) -> Record:
    """Write the pruning path. JSON has no infinity, so that GCV becomes null."""
    gcv = [None if score == math.inf else score for score in backward.gcv.tolist()]
    return vars(backward) | {"rss": backward.rss.tolist(), "gcv": gcv}


def _read_backward(record: Record) -> Backward:
    return Backward(
        subsets=tuple(map(tuple, record["subsets"])),
        rss=np.array(record["rss"], dtype=float),
        gcv=np.array([math.inf if score is None else score for score in record["gcv"]], float),
        removed=tuple(record["removed"]),
        penalty=record["penalty"],
    )
