"""Multivariate adaptive regression splines, written to be read.

Start with `fit`, which returns a `Model`; `help(Model)` says what to do with one. The other modules
that `dir(marslite)` lists are loaded when they are first used.

The algorithm is in six files. Read them in this order: basis, knots, search, forward, backward
and gcv. `projection` holds the least-squares fit that the forward pass grows, and `fast_search`
gives the answers of `search` many times faster. `model` ties the passes together.
"""

from importlib import import_module
from types import ModuleType

from marslite.model import Model, fit
from marslite.storage import load

__all__ = ["Model", "fit", "load"]

_MODULES = (
    *("basis", "knots", "search", "forward", "backward", "gcv", "fast_search", "splines"),
    *("datasets", "explain", "diagnostics", "plots", "export", "extrapolation", "intervals"),
    *("averaging", "selection", "estimators", "limits", "storage", "widgets", "exercises"),
)


def __getattr__(name: str) -> ModuleType:
    if name not in _MODULES:
        raise AttributeError(f"module 'marslite' has no attribute {name!r}")
    return import_module(f"marslite.{name}")


def __dir__() -> list[str]:
    return [*__all__, *_MODULES]
