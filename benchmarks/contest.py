"""An average of MARS models against its rivals, on the tables of the accuracy benchmark."""

import json
import math
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from benchmarks import tables
from benchmarks.earth import R, start_r
from benchmarks.held_out import Fitter, Score, score, score_earth
from benchmarks.report import Report, Row, duration
from benchmarks.rivals import RIVALS
from marslite.averaging import fit_average

# The rivals take hours, and do not change with marslite. Delete this to run them again.
KEPT = Path(__file__).parents[1] / "_build" / "rivals.json"
VERSIONS = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "interpret-core"))
# One fit of the Explainable Boosting Machine takes minutes on a table with more cells.
EBM_CELLS = 20_000
OURS: dict[str, Fitter] = {
    "plain mean": partial(fit_average, blend=False, progress=False),
    "average": partial(fit_average, progress=False),
}
HALVES = {"tuning half": list(tables.TABLES)[::2], "other half": list(tables.TABLES)[1::2]}
METHOD = (
    f"Held-out mean squared error from {tables.FOLDS} folds, as a multiple of that of earth at "
    "degree 1 on the same rows. Every method has its defaults. Those of `fit_average` were chosen "
    "on the tuning half, which is the first table, the third and so on, and on 18 tables outside "
    "this list. The rivals are "
    "scikit-learn's `HistGradientBoostingRegressor` and `RandomForestRegressor`, additive cubic "
    "splines with a ridge penalty, and the Explainable Boosting Machine (EBM). The EBM is slow, so "
    f"on a table of {EBM_CELLS:,} cells or more it meets only the first fold. The last column is "
    "the average on the same rows as the EBM. The plain mean is `blend=False`. Means are "
    "geometric. Times are processor time to fit and predict one fold."
)


def rival(method: str, name: str, n_folds: int, measure: Callable[[Fitter], Score]) -> Score:
    """Return a rival's score on a table, from an earlier run if there was one."""
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    key = f"{method} on {name}, {n_folds} folds; {VERSIONS}"
    if key not in kept:
        kept[key] = measure(RIVALS[method])
        KEPT.parent.mkdir(exist_ok=True)
        KEPT.write_text(json.dumps(kept))
    return Score(*kept[key])


def heat(r: R, name: str) -> dict[str, Score]:
    """Score every method on a table, each error as a multiple of earth's on the same rows."""
    X, y = tables.load(r, name)
    folds = tables.shuffled_folds(len(y))[:1]

    @cache
    def earth(n_folds: int) -> float:
        return score_earth(r, 1, y, folds, n_folds).error

    @cache
    def result(method: str, n_folds: int) -> Score:
        measure = partial(score, X=X, y=y, shuffles=folds, n_folds=n_folds)
        found = measure(OURS[method]) if method in OURS else rival(method, name, n_folds, measure)
        return Score(found.error / earth(n_folds), found.seconds)

    ebm_folds = tables.FOLDS if X.size < EBM_CELLS else 1
    scores = {m: result(m, tables.FOLDS) for m in ("boosting", "forest", "splines", *OURS)}
    last = {"EBM": "EBM", "average, same rows": "average"}
    return scores | {label: result(method, ebm_folds) for label, method in last.items()}


def run(report: Report) -> None:
    """Run the contest."""
    with start_r(*tables.PACKAGES) as r:
        results = {name: heat(r, name) for name in tables.TABLES if report.wants(name)}
        versions = r.versions()
    if not results:
        return
    errors, seconds = (
        pd.DataFrame([{m: s[k] for m, s in each.items()} for each in results.values()], [*results])
        for k in range(2)
    )
    summaries = {
        f"mean, {half}": _means(errors.filter(names, axis=0)) for half, names in HALVES.items()
    }
    summaries |= {"mean, all": _means(errors), "median, all": errors.median()}
    cells = {name: row.map("{:.2f}".format) for name, row in errors.iterrows()}
    cells |= {f"**{name}**": row.map("**{:.3f}**".format) for name, row in summaries.items()}
    cells["**mean time**"] = _means(seconds).map(duration)
    rows: list[Row] = [
        {"table": name, **{method: row[method] for method in map(str, errors)}}
        for name, row in cells.items()
    ]
    report.table("contest", rows, METHOD, versions, VERSIONS)


def _means(table: pd.DataFrame) -> pd.Series:
    """Return each column's geometric mean."""
    return table.map(math.log).mean().map(math.exp)
