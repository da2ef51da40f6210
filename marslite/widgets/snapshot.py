"""Give a notebook's function its own copy of the names that it reads."""

import builtins
import copy
import functools
from types import CellType, CodeType, FunctionType
from typing import Any


def snapshot(value: Any, copies: dict[int, Any] | None = None) -> Any:
    """Copy a value, so that no later cell can change it by assigning a name or altering an array.

    A function that was defined in the notebook is copied with all that it reads, other such
    functions included. Modules, classes and things that cannot be copied are shared.

    Examples
    --------
    >>> from marslite.widgets.snapshot import snapshot
    >>> notebook = {"__name__": "__main__"}
    >>> exec("y = [1, 2]; first = lambda: y[0]", notebook)
    >>> first = snapshot(notebook["first"])
    >>> notebook["y"].reverse()
    >>> first(), notebook["first"]()
    (1, 2)
    """
    copies = {} if copies is None else copies
    if id(value) in copies:
        return copies[id(value)]
    if isinstance(value, FunctionType) and value.__globals__.get("__name__") == "__main__":
        return _function(value, copies)
    if hasattr(value, "cache_clear") and value.__module__ == "__main__":
        return functools.lru_cache(**value.cache_parameters())(snapshot(value.__wrapped__, copies))
    if isinstance(value, functools.partial):
        function, arguments, keywords = snapshot((value.func, value.args, value.keywords), copies)
        return functools.partial(function, *arguments, **keywords)
    if type(value) in (list, tuple):
        return type(value)(snapshot(item, copies) for item in value)
    if type(value) is dict:
        return {key: snapshot(item, copies) for key, item in value.items()}
    try:
        return copy.deepcopy(value, copies)
    except TypeError:  # a module, an open file or a connection
        return value


def _function(function: FunctionType, copies: dict[int, Any]) -> FunctionType:
    names: dict[str, Any] = {"__name__": "__main__", "__builtins__": builtins}
    cells = function.__closure__ or ()
    closure = tuple(CellType() for _ in cells)
    twin = FunctionType(function.__code__, names, closure=closure)
    copies[id(function)] = twin  # before its parts, one of which may be the function itself
    for name in _names(function.__code__) & function.__globals__.keys():
        names[name] = snapshot(function.__globals__[name], copies)
    for cell, own in zip(cells, closure, strict=True):
        own.cell_contents = snapshot(cell.cell_contents, copies)
    twin.__defaults__ = snapshot(function.__defaults__, copies)
    twin.__kwdefaults__ = snapshot(function.__kwdefaults__, copies)
    return twin


def _names(code: CodeType) -> set[str]:
    """List the names that some code uses, and those of any function inside it."""
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)
