"""Pictures of MARS models, and the figure style that the whole book shares.

Every plot takes a `Model`, an average of models, or a fitted estimator. Each is loaded on first
use, so that `marslite.plots.style` needs neither matplotlib nor pandas for its colours.
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "curves": "one_slice slices",
    "errors": "diagnostics intervals residual_distribution residual_qq residuals_vs_fitted",
    "pairs": "surface surfaces",
    "panels": "Panels",
    "path": "importance model_selection",
    "style": "DATA DIVERGING ESTIMATE FIT HELD_OUT KNOT PALETTE RIVAL SEQUENTIAL TRUTH "
    "mark_knots plain scatter styled use_style",
}
_HOME = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = [*_HOME, "style"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"marslite.plots has no {name!r}. It has {', '.join(__all__)}.")
    module = import_module(f"{__name__}.{_HOME.get(name, name)}")
    return getattr(module, name) if name in _HOME else module


def __dir__() -> list[str]:
    return __all__
