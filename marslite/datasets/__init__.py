"""The book's data sets. They ship with the package, so nothing is downloaded.

Each loader returns a fresh ``(X, y)``, ready for ``marslite.fit(X, y)``: a pandas DataFrame and
Series or, with ``as_frame=False``, two NumPy arrays, whose names `column_names` gives. The terms of
each data set are in the ``README.md`` beside this file.
"""

import csv
from importlib.resources import files
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "column_names",
    "friedman",
    "load_mcycle",
    "load_ozone",
    "load_spam",
    "load_titanic",
    "make_friedman",
]

# Friedman's function reads this many columns. Any further ones are there to distract the fit.
_FRIEDMAN_COLUMNS = 5
_RESPONSES = {"mcycle": "accel", "ozone": "O3", "spam": "type", "titanic": "survived"}


def column_names(data_set: str) -> list[str]:
    """Return the names of X's columns in "ozone", "mcycle", "spam" or "titanic".

    Examples
    --------
    >>> from marslite.datasets import column_names, load_ozone
    >>> X, y = load_ozone(as_frame=False)
    >>> column_names("ozone")[3], float(X[0, 3])
    ('temp', 40.0)
    """
    if data_set not in _RESPONSES:
        raise ValueError(f"data_set must be one of {list(_RESPONSES)}, not {data_set!r}.")
    with _open(data_set) as file:
        return [name for name in next(csv.reader(file)) if name != _RESPONSES[data_set]]


def _open(data_set: str) -> IO[str]:
    return (files(__name__) / f"{data_set}.csv").open(encoding="utf-8")


def _load(data_set: str, as_frame: bool) -> tuple[Any, Any]:
    response = _RESPONSES[data_set]
    with _open(data_set) as file:
        if as_frame:
            import pandas as pd  # only here, so that the arrays load with NumPy alone

            frame = pd.read_csv(file)
            return frame.drop(columns=response), frame[response]
        table = np.genfromtxt(file, delimiter=",", names=True, dtype=None, encoding="utf-8")
    columns = [table[name] for name in column_names(data_set)]
    return _as_array(columns), _as_array([table[response]])[:, 0]


def _as_array(columns: list[NDArray[Any]]) -> NDArray[Any]:
    """Stack columns as floats or, if any is text, as objects, among which numbers stay numbers."""
    text = any(column.dtype.kind == "U" for column in columns)
    return np.column_stack([column.astype(object if text else float) for column in columns])


def load_ozone(*, as_frame: bool = True) -> tuple[Any, Any]:
    """Load 330 days of ozone and weather readings from Los Angeles.

    Leo Breiman made the data available (Breiman and Friedman 1985). This copy is ``ozone1`` from
    the R package earth, which leaves out the days with a missing reading.

    Returns
    -------
    X : DataFrame
        Nine columns. LAX is Los Angeles airport.

        - ``vh``: height of the 500 millibar pressure level, at Vandenberg Air Force Base, in metres
        - ``wind``: wind speed at LAX, in miles per hour
        - ``humidity``: humidity at LAX, in per cent
        - ``temp``: temperature at Sandburg Air Force Base, in degrees Fahrenheit
        - ``ibh``: height of the base of the temperature inversion, in feet
        - ``dpg``: pressure gradient from LAX to Daggett, in mm Hg
        - ``ibt``: temperature at the base of the inversion at LAX, in tenths of a degree Celsius
        - ``vis``: visibility at LAX, in miles
        - ``doy``: day of the year, counted as 30 times the month plus the day: 33 is 3 January
    y : Series
        ``O3``: the day's highest hourly average ozone concentration in Upland, California.

    Notes
    -----
    The units are from earth's help page, which gives none for ``O3``. Those of ``vh``, ``ibt`` and
    ``doy`` come from matching the rows with the dated copy, ``Ozone``, in the R package mlbench.

    Examples
    --------
    >>> from marslite.datasets import load_ozone
    >>> X, y = load_ozone()
    >>> X.shape, y.name
    ((330, 9), 'O3')
    """
    return _load("ozone", as_frame)


def load_mcycle(*, as_frame: bool = True) -> tuple[Any, Any]:
    """Load 133 readings of head acceleration in a simulated motorcycle crash.

    The data, from a test of crash helmets, were published by Silverman (1985). This copy is
    ``mcycle`` from the R package MASS.

    Returns
    -------
    X : DataFrame
        One column, ``times``: milliseconds after the impact.
    y : Series
        ``accel``: the acceleration of the head, in g.

    Examples
    --------
    >>> from marslite.datasets import load_mcycle
    >>> X, y = load_mcycle()
    >>> list(X.columns), y.name, len(y)
    (['times'], 'accel', 133)
    """
    return _load("mcycle", as_frame)


def load_spam(*, as_frame: bool = True) -> tuple[Any, Any]:
    """Load 4601 e-mails, described by their words and labelled as spam or not.

    Mark Hopkins, Erik Reeber, George Forman and Jaap Suermondt collected them at Hewlett-Packard
    Labs. This copy is ``spam`` from the R package kernlab. All the spam comes first, so shuffle
    the rows before you split them.

    Returns
    -------
    X : DataFrame
        57 columns: the frequencies of 48 words (``num650`` is the "word" 650) and of 6 characters
        (``charDollar`` is $), then the average, longest and total length of the runs of capitals.
    y : Series
        ``type``: "spam" or "nonspam".

    Examples
    --------
    >>> from marslite.datasets import load_spam
    >>> X, y = load_spam()
    >>> X.shape, int((y == "spam").sum())
    ((4601, 57), 1813)
    """
    return _load("spam", as_frame)


def load_titanic(*, as_frame: bool = True) -> tuple[Any, Any]:
    """Load 1046 passengers of the Titanic, and whether they survived.

    Frank Harrell and Robert Dawson compiled the data. This copy is ``etitanic`` from the R package
    earth, which leaves out the passengers of unknown age. The crew are not included.

    Returns
    -------
    X : DataFrame
        ``pclass`` (text: "1st", "2nd" or "3rd"), ``sex`` (text: "female" or "male"), ``age`` in
        years, ``sibsp`` (siblings and spouses aboard) and ``parch`` (parents and children aboard).
    y : Series
        ``survived``: 1 or 0.

    Examples
    --------
    >>> from marslite.datasets import load_titanic
    >>> X, y = load_titanic()
    >>> list(X.columns)
    ['pclass', 'sex', 'age', 'sibsp', 'parch']
    """
    return _load("titanic", as_frame)


def friedman(X: Any) -> NDArray[np.float64]:
    """Evaluate the test function of Friedman (1991), without noise.

    It is ``10 sin(pi x0 x1) + 20 (x2 - 0.5)^2 + 10 x3 + 5 x4``: an interaction, a curve and two
    straight lines.

    Parameters
    ----------
    X : DataFrame or 2-D array
        A DataFrame's columns ``x0`` to ``x4`` are used, or an array's first five.

    Examples
    --------
    >>> from marslite.datasets import friedman
    >>> friedman([[0, 0, 0.5, 1, 1]])
    array([15.])
    """
    if hasattr(X, "columns"):
        X = X[[name for j in range(_FRIEDMAN_COLUMNS) if (name := f"x{j}") in X.columns]]
    values = np.asarray(X, dtype=np.float64)
    if values.ndim != 2 or values.shape[1] < _FRIEDMAN_COLUMNS:
        raise ValueError("X must be a table with columns x0 to x4, or an array at least as wide.")
    x0, x1, x2, x3, x4 = values[:, :_FRIEDMAN_COLUMNS].T
    return np.asarray(10 * np.sin(np.pi * x0 * x1) + 20 * (x2 - 0.5) ** 2 + 10 * x3 + 5 * x4)


def make_friedman(
    n_rows: int, n_columns: int = 10, noise: float = 1.0, seed: int = 0, *, as_frame: bool = True
) -> tuple[Any, Any]:
    """Simulate data whose true function, `friedman`, is known.

    Parameters
    ----------
    n_rows : int
        The number of rows.
    n_columns : int
        The number of columns, at least 5. Only the first five affect y.
    noise : float
        The standard deviation of the normal noise that is added to y.
    seed : int
        The same seed gives the same data.
    as_frame : bool
        False gives NumPy arrays.

    Returns
    -------
    X : DataFrame
        Columns ``x0``, ``x1``, .., each uniform between 0 and 1.
    y : Series
        ``friedman(X)`` plus the noise.

    Examples
    --------
    >>> from marslite.datasets import friedman, make_friedman
    >>> X, y = make_friedman(200, noise=0)
    >>> X.shape, bool((y == friedman(X)).all())
    ((200, 10), True)
    """
    if n_rows < 1:
        raise ValueError(f"n_rows must be at least 1, not {n_rows}.")
    if n_columns < _FRIEDMAN_COLUMNS:
        raise ValueError(f"n_columns must be at least {_FRIEDMAN_COLUMNS}, not {n_columns}.")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise must be a finite number, 0 or more, not {noise}.")
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, n_columns))
    y = friedman(X) + noise * rng.standard_normal(n_rows)
    if not as_frame:
        return X, y
    import pandas as pd

    return pd.DataFrame(X, columns=[f"x{j}" for j in range(n_columns)]), pd.Series(y, name="y")
