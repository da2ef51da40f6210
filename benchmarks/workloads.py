"""The fits that the speed benchmark times."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import friedman_arrays
from marslite.basis import Array
from marslite.datasets import load_ozone, load_spam

TIED_VALUES = 20  # too many for the rule for few values, so the knot grid meets the ties


@dataclass(frozen=True)
class Workload:
    """Data, and the settings for it."""

    name: str
    load: Callable[[], tuple[Any, Any]]
    degree: int
    max_terms: int = 21
    weighted: bool = False

    @property
    def title(self) -> str:
        """The name and the settings."""
        return f"{self.name}, {self.degree}, {self.max_terms}"

    def weights(self, n_rows: int) -> Array | None:
        """Return the row weights, if there are any."""
        return np.random.default_rng(1).uniform(0.5, 2, n_rows) if self.weighted else None


def _friedman(n_rows: int, n_columns: int, degree: int, max_terms: int) -> Workload:
    load = partial(friedman_arrays, n_rows, n_columns)
    return Workload(f"{n_rows:,} × {n_columns}", load, degree, max_terms)


def _mixed(n_rows: int, n_levels: int, degree: int, max_terms: int) -> Workload:
    """Friedman's five columns, and a category that shifts y. max_terms is the default for them."""

    def load() -> tuple[pd.DataFrame, Array]:
        (X, y), rng = friedman_arrays(n_rows, 5), np.random.default_rng(1)
        level, effects = rng.integers(n_levels, size=n_rows), rng.normal(0, 2, n_levels)
        group = pd.Categorical.from_codes(level, pd.Index([f"g{k}" for k in range(n_levels)]))
        return pd.DataFrame(X).add_prefix("x").assign(group=group), y + effects[level]

    return Workload(f"{n_rows:,} × 5 + {n_levels} levels", load, degree, max_terms)


def _tied() -> tuple[Array, Array]:
    X, y = friedman_arrays(10_000)
    return np.floor(X * TIED_VALUES), y


def _spam() -> tuple[Array, Array]:
    X, y = load_spam()
    return np.ascontiguousarray(X, dtype=float), np.array(y == "spam", dtype=float)


NINE = [
    _friedman(1_000, 10, 1, 21),
    _friedman(1_000, 10, 2, 21),
    _friedman(10_000, 10, 1, 21),
    _friedman(10_000, 10, 2, 21),
    _friedman(10_000, 20, 2, 51),
    _friedman(10_000, 20, 3, 101),
    _friedman(5_000, 100, 1, 101),
    _friedman(100_000, 10, 1, 21),
    _friedman(100_000, 10, 2, 21),
]
OTHERS = [
    Workload("ozone", load_ozone, 1),
    Workload("ozone", load_ozone, 2),
    Workload("spam", _spam, 1, 21),  # earth finds no new term after this many
    Workload("spam", _spam, 1, 115),  # the default max_terms for its 57 columns
    Workload("tied 10,000 × 10", _tied, 2),
]
CATEGORIES = [
    _mixed(10_000, 10, 2, 31),
    _mixed(10_000, 50, 1, 111),
    _mixed(10_000, 50, 2, 111),
    _mixed(10_000, 100, 1, 201),
    _mixed(5_000, 100, 2, 201),
]
LARGE_MIXED = _mixed(100_000, 50, 2, 111)  # like MILLION, it would take earth minutes
WEIGHTED = Workload("weighted 2,000 × 10", partial(friedman_arrays, 2_000), 1, weighted=True)
MILLION = Workload("1,000,000 × 10", partial(friedman_arrays, 1_000_000), 2)
