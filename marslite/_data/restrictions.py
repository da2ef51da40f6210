"""`linear` and `allowed` name the user's columns; the forward pass numbers the encoded ones."""

from collections.abc import Callable, Iterable
from functools import cache

from marslite._data.schema import Schema


def linear_names(schema: Schema, linear: Iterable[str | int] | str | int | None) -> tuple[str, ...]:
    """Check `linear`, and return the names in it. An array's columns may be given by number."""
    if linear is None:
        return ()
    given = [linear] if isinstance(linear, str) or not isinstance(linear, Iterable) else linear
    return tuple(schema.column(name, "In linear, ").name for name in given)


def linear_by_number(schema: Schema, names: tuple[str, ...]) -> set[int]:
    """Return the encoded columns that get no knot: the named ones, and every indicator."""
    numbered = enumerate(schema.encoded)
    return {j for j, each in numbered if each.level is not None or each.source.name in names}


def allowed_by_number(
    schema: Schema, allowed: Callable[[tuple[str, ...]], bool] | None
) -> Callable[[tuple[int, ...]], bool]:
    """Turn the user's rule on column names into one on encoded columns.

    Whatever the rule, a term never has two factors from one of the user's columns.
    """
    if allowed is not None and not callable(allowed):
        raise TypeError(
            "allowed must be a function of a term's column names, such as "
            f"lambda names: len(names) == 1 or 'temp' in names, not {allowed!r}."
        )
    sources = [each.source.name for each in schema.encoded]

    @cache
    def ask(names: tuple[str, ...]) -> bool:
        answer: object = allowed and allowed(names)
        if answer is None:
            raise TypeError(f"allowed returned None for {names}. It must return True or False.")
        return bool(answer)

    def permitted(columns: tuple[int, ...]) -> bool:
        if len({sources[j] for j in columns}) < len(columns):
            return False
        return allowed is None or ask(tuple(sources[j] for j in sorted(columns)))

    return permitted
