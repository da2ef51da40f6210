"""`linear` and `allowed` name the user's columns; the forward pass numbers the encoded ones."""

from collections.abc import Callable, Iterable
from functools import cache
from numbers import Integral

from marslite._data.schema import Schema
from marslite._data.tables import listing


def linear_names(schema: Schema, linear: Iterable[str | int] | str | int | None) -> tuple[str, ...]:
    """Check `linear`, and return the names in it. An array's columns may be given by number."""
    if linear is None:
        return ()
    given = [linear] if isinstance(linear, str) or not isinstance(linear, Iterable) else linear
    names = [f"x{j}" if isinstance(j, Integral) and not schema.named else str(j) for j in given]
    for name in names:
        if name not in schema.labels:
            known = listing(schema.labels)
            raise ValueError(f"linear names {name!r}, which is not one of the columns: {known}.")
    return tuple(names)


def linear_by_number(schema: Schema, names: tuple[str, ...]) -> set[int]:
    """Return the encoded columns that get no knot: the named ones, and every indicator."""
    bent = [j for j, c in enumerate(schema.columns) if not c.levels and c.name not in names]
    return set(range(len(schema.names))) - {schema.starts[j] for j in bent}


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

    @cache
    def ask(sources: frozenset[int]) -> bool:
        names = tuple(schema.columns[source].name for source in sorted(sources))
        answer: object = allowed and allowed(names)
        if answer is None:
            raise TypeError(f"allowed returned None for {names}. It must return True or False.")
        return bool(answer)

    def permitted(columns: tuple[int, ...]) -> bool:
        sources = frozenset([schema.sources[j] for j in columns])
        return len(sources) == len(columns) and (allowed is None or ask(sources))

    return permitted
