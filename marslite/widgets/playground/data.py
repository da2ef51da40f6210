"""The Playground's data sets."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from marslite.basis import Array, hinge
from marslite.datasets import column_names, load_mcycle, load_ozone

OWN = "your own"
SIDE = 10.0  # made-up columns run from 0 to this
TRAINING_ROWS = 100  # for each made-up column
NEW_ROWS = 500  # made-up rows cost nothing, and more of them steady the held-out error
HELD_OUT_EVERY = 3  # of real rows

Point = tuple[float, float]


@dataclass(frozen=True)
class DataSet:
    """The names of some columns, and either the true function or how to load real rows."""

    names: tuple[str, ...]
    labels: tuple[str, ...]  # for each column, and then y
    noise: float  # to start with
    truth: Callable[..., Array] | None = None
    load: Callable[[], tuple[Array, Array]] | None = None


def _motorcycle() -> tuple[Array, Array]:
    return load_mcycle(as_frame=False)


def _ozone() -> tuple[Array, Array]:
    X, y = load_ozone(as_frame=False)
    return X[:, [column_names("ozone").index(name) for name in ("temp", "humidity")]], y


def _made_up(truth: Callable[..., Array], *names: str, noise: float = 0.3) -> DataSet:
    return DataSet(names, (*names, "y"), noise, truth=truth)


DATA_SETS = {
    "motorcycle": DataSet(("time",), ("time (ms)", "acceleration (g)"), 0, load=_motorcycle),
    "bends": _made_up(lambda x: 1.2 * hinge(x - 2) - 2.2 * hinge(x - 5) + 1.3 * hinge(x - 8), "x"),
    "wave": _made_up(lambda x: 1.5 * np.sin(x), "x"),
    "jump": _made_up(lambda x: 2.0 * (x > 5), "x"),
    "no signal": _made_up(lambda x: 0 * x, "x", noise=1),
    OWN: DataSet(("x",), ("x", "y"), 0, load=lambda: (np.empty((0, 1)), np.empty(0))),
    "ozone": DataSet(("temp", "humidity"), ("temp (°F)", "humidity (%)", "ozone"), 0, load=_ozone),
    "corner": _made_up(lambda a, b: 0.2 * hinge(a - 4) * hinge(b - 5), "a", "b"),
    "hill": _made_up(lambda a, b: 4 * np.exp(-((a - 5) ** 2 + (b - 5) ** 2) / 10), "a", "b"),
}


def playground_data(
    name: str, *, noise: float = 0, seed: int = 0, points: Mapping[int, Point | None] | None = None
) -> tuple[Array, Array, Array, Array]:
    """Return one of the Playground's data sets as X, y, X_new, y_new. The new rows are held out.

    Parameters
    ----------
    name : str
        As the Playground shows it. Of real data, every third row is held out.
    noise : float
        The standard deviation of the noise that is added to y. For real data it is in units of
        the standard deviation of y.
    seed : int
        Chooses the noise.
    points : dict, optional
        Changes to the training rows of a data set with one column. For a row's number, give its
        new (x, y), or None to drop it. A number past the last row adds a row.

    Examples
    --------
    >>> from marslite.widgets import playground_data
    >>> X, y, X_new, y_new = playground_data("your own", points={0: (1, 5), 1: (2, 7)})
    >>> X.tolist(), y.tolist(), len(y_new)
    ([[1.0], [2.0]], [5.0, 7.0], 0)
    """
    if name not in DATA_SETS:
        raise ValueError(f"There is no data set {name!r}. Choose from {', '.join(DATA_SETS)}.")
    X, y, training = _clean_rows(DATA_SETS[name])
    unit = 1.0 if DATA_SETS[name].truth or not len(y) else y.std()
    y = y + noise * unit * np.random.default_rng(seed).normal(size=len(y))
    table = np.column_stack([X, y])[training]
    if points:
        if X.shape[1] > 1:
            raise ValueError(f"Points can be changed only with one column, and {name} has two.")
        table = np.reshape(list(numbered(table, points).values()), (-1, 2)).astype(float)
    return table[:, :-1], table[:, -1], X[~training], y[~training]


def numbered(table: Array, points: Mapping[int, Point | None]) -> dict[int, Point]:
    """Return the rows of x and y by their numbers, after the reader's changes."""
    changed = dict(enumerate(map(tuple, table.tolist()))) | dict(points)
    return {row: point for row, point in sorted(changed.items()) if point is not None}


@cache
def _clean_rows(data: DataSet) -> tuple[Array, Array, np.ndarray]:
    """Return X, y before any noise is added, and which rows are for training."""
    if data.load:
        X, y = data.load()
        return X, y, np.arange(len(y)) % HELD_OUT_EVERY != 1
    assert data.truth
    n_training = TRAINING_ROWS * len(data.names)
    shape = (n_training + NEW_ROWS, len(data.names))
    X = np.random.default_rng(0).uniform(0, SIDE, shape).round(2)
    X[:n_training] = X[np.argsort(X[:n_training, 0], kind="stable")]
    return X, data.truth(*X.T), np.arange(len(X)) < n_training
