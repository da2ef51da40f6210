"""Rank a model's columns by their part in the pruning path."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from marslite._data.schema import Schema
from marslite.backward import Backward
from marslite.basis import Array
from marslite.forward import Forward


def importance(schema: Schema, forward: Forward, path: Backward, size: int) -> Any:
    """Credit each column for every subset that uses it. See `Model.importance`."""
    import pandas as pd  # only here, so that a fit needs NumPy alone

    # uses[k, c]: does the subset of k + 2 terms use column c?
    uses = np.zeros((size - 1, len(schema.columns)), dtype=int)
    for k, subset in enumerate(path.subsets[1:size]):
        uses[k, [schema.sources[j] for i in subset for j in forward.terms[i].columns]] = 1
    table = pd.DataFrame(
        {
            "n_subsets": uses.sum(axis=0),
            "gcv": _credit(uses, path.gcv[:size]),
            "rss": _credit(uses, path.rss[:size]),
        },
        index=pd.Index(schema.labels, name="column"),
    )
    return table.sort_values(["n_subsets", "gcv"], ascending=False)


def _credit(uses: NDArray[np.int_], score: Array) -> Array:
    finite = score[np.isfinite(score)]  # an unpruned model can pass the size where GCV is infinite
    falls = finite[:-1] - finite[1:]
    total = (uses[: len(falls)] * falls[:, None]).sum(axis=0)
    scaled: Array = 100 * np.sign(total) * np.sqrt(abs(total) / (abs(total).max() or 1))
    return scaled
