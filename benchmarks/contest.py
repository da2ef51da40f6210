"""An average of MARS models against its rivals, on the tables of the accuracy benchmark."""

import json
from functools import partial
from importlib.metadata import version
from pathlib import Path
from statistics import geometric_mean, median

import pandas as pd

from benchmarks import tables
from benchmarks.earth import R, start_r
from benchmarks.held_out import Score, score, score_earth
from benchmarks.report import Report, Row, duration
from benchmarks.rivals import RIVALS
from marslite.averaging import fit_average
from marslite.basis import Array

# The rivals take over an hour, and do not change with marslite. Delete this to run them again.
KEPT = Path(__file__).parents[1] / "_build" / "rivals.json"
VERSIONS = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "interpret-core"))
# The Explainable Boosting Machine takes minutes for one large fit, so it gets one fold of the five.
FOLDS_OF = {"boosting": tables.FOLDS, "forest": tables.FOLDS, "splines": tables.FOLDS, "EBM": 1}
HALVES = {"tuning half": slice(0, None, 2), "other half": slice(1, None, 2), "all": slice(None)}
METHOD = (
    f"Held-out mean squared error from {tables.FOLDS} folds, as a multiple of that of earth at "
    "degree 1 on the same rows. Every method has its defaults. The defaults of `fit_average` were "
    "chosen on the tuning half, which is the first table, the third and so on. The rivals are "
    "scikit-learn's `HistGradientBoostingRegressor` and `RandomForestRegressor`, additive cubic "
    "splines with a ridge penalty, and the Explainable Boosting Machine (EBM). The EBM is slow, so "
    "it is scored on the first fold only, with the average beside it on that fold. Means are "
    "geometric. Times are processor time to fit and predict one fold."
)


def rival(method: str, name: str, X: pd.DataFrame, y: pd.Series, folds: list[Array]) -> Score:
    """Return a rival's score on a table, from an earlier run if there was one."""
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {}
    key = f"{method} on {name}; {VERSIONS}"
    if key not in kept:
        kept[key] = score(RIVALS[method], X, y, folds, FOLDS_OF[method])
        KEPT.parent.mkdir(exist_ok=True)
        KEPT.write_text(json.dumps(kept))
    return Score(*kept[key])


def contest(r: R, name: str) -> dict[str, Score]:
    """Return each method's score on a table, with its error as a multiple of earth's."""
    X, y = tables.load(r, name)
    folds = tables.shuffled_folds(len(y))[:1]
    earth = {n: score_earth(r, 1, y, folds, n).error for n in set(FOLDS_OF.values())}
    average = partial(score, partial(fit_average, progress=False), X, y, folds)
    results = {
        "average": (average(), tables.FOLDS),
        **{method: (rival(method, name, X, y, folds), n) for method, n in FOLDS_OF.items()},
        "average, EBM's fold": (average(FOLDS_OF["EBM"]), FOLDS_OF["EBM"]),
    }
    return {m: Score(each.error / earth[n], each.seconds) for m, (each, n) in results.items()}


def run(report: Report) -> None:
    """Run the contest."""
    with start_r(*tables.PACKAGES) as r:
        results = {name: contest(r, name) for name in tables.TABLES if report.wants(name)}
        versions = r.versions()
    if not results:
        return
    rows: list[Row] = [
        {"table": name, **{m: f"{each.error:.2f}" for m, each in scores.items()}}
        for name, scores in results.items()
    ]
    by_method = {m: [each[m] for each in results.values()] for m in next(iter(results.values()))}
    errors = {m: [each.error for each in scores] for m, scores in by_method.items()}
    for half, part in HALVES.items() if len(results) > 1 else ():
        means = {m: f"**{geometric_mean(ratios[part]):.3f}**" for m, ratios in errors.items()}
        rows.append({"table": f"**mean, {half}**", **means})
    rows.append({"table": "median", **{m: f"{median(e):.3f}" for m, e in errors.items()}})
    times = {m: geometric_mean(each.seconds for each in scores) for m, scores in by_method.items()}
    rows.append({"table": "mean time", **{m: duration(t) for m, t in times.items()}})
    report.table("contest", rows, METHOD, versions, VERSIONS)
