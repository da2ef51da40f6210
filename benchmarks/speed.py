"""Time earth and marslite side by side, on the same data."""

import resource
import statistics
import sys
from dataclasses import dataclass
from functools import partial

import pandas as pd

import marslite
from benchmarks.earth import R, start_r
from benchmarks.measure import (
    REPEATS,
    extra_memory,
    friedman_arrays,
    in_new_process,
    medians,
    timer,
)
from benchmarks.report import Report, Row, duration, megabytes, verdict
from benchmarks.workloads import MILLION, NINE, OTHERS, TIED_VALUES, WEIGHTED, Workload
from marslite.basis import Array

# The targets that no one workload holds.
MEAN_TARGET = 5  # times faster than earth, as a geometric mean of the nine
PREDICT_TARGET = 2  # times faster than earth
WEIGHTS_TARGET = 1.3  # the most that weights may multiply our own time by
PEAK_TARGET = 3e9  # bytes, for a million rows

WARM_UP_ROWS = 200  # enough to load and compile all the code that a fit runs
PREDICT_ROWS, PREDICT_TRAINING_ROWS = 1_000_000, 10_000
HEADING = "data, degree, max_terms"
METHOD = (
    "Only the call is timed, after a warm-up, with the two taking turns. "
    f"{REPEATS} Terms are those grown by earth / by marslite."
)


@dataclass(frozen=True)
class Race:
    """The seconds that each took on a workload, and the terms that each grew."""

    workload: Workload
    earth: float
    ours: float
    terms: str

    @property
    def ratio(self) -> float:
        """How many times faster marslite was."""
        return self.earth / self.ours


def race(r: R, workload: Workload, same_steps: bool) -> Race:
    """Time both fits, either to max_terms or with each one's own rule for stopping."""
    X, y = workload.load()
    weights, degree, max_terms = workload.weights(len(y)), workload.degree, workload.max_terms
    options = f"degree = {degree}, nk = {max_terms}" + (", thresh = 0" if same_steps else "")
    theirs = r.timer(f"model <- earth(x, y, weights = w, {options})")
    fit = partial(
        marslite.fit, degree=degree, max_terms=max_terms, min_gain=0 if same_steps else None
    )

    few = slice(None, None, len(y) // WARM_UP_ROWS)  # spread out, as the rows may be sorted by y
    few_weights = None if weights is None else weights[few]
    _send(r, X[few], y[few], few_weights)
    theirs()
    models = [fit(X[few], y[few], weights=few_weights)]

    _send(r, X, y, weights)
    seconds = medians(theirs, timer(lambda: models.append(fit(X, y, weights=weights))))
    return Race(workload, seconds[0], seconds[1], _terms(r, models[-1], same_steps))


def _send(r: R, X: Array | pd.DataFrame, y: Array, weights: Array | None) -> None:
    r.put("y", y)
    if isinstance(X, pd.DataFrame):
        r.put("x", X.select_dtypes("number"))
        r.do("x <- as.data.frame(x)")
        for name in X.select_dtypes("category"):
            r.put("codes", X[name].cat.codes)
            r.do(f"x${name} <- factor(codes)")
    else:
        r.put("x", X)
    if weights is None:
        r.do("w <- NULL")
    else:
        r.put("w", weights)


def _terms(r: R, model: marslite.Model, same_steps: bool) -> str:
    """Count the grown terms, and mark a pass that should have run to max_terms but did not."""
    counts = int(r.ask("nrow(model$dirs)")), len(model.forward.terms)
    finished = (
        r.ask("any(grepl('Reached nk', capture.output(print(model))))").strip() == "TRUE",
        "max_terms" in model.forward.stop_reason,
    )
    marks = ("†" if same_steps and not each else "" for each in finished)
    return "\u00a0/\u00a0".join(f"{n}{mark}" for n, mark in zip(counts, marks, strict=True))


def race_table(r: R, report: Report, same_steps: bool) -> list[Row]:
    """Race the workloads. The two on which earth is slowest are raced only to the same steps."""
    workloads = [*NINE, *OTHERS, *([WEIGHTED, MILLION] if same_steps else [])]
    races = [race(r, each, same_steps) for each in workloads if report.wants(each.title)]
    rows: list[Row] = [
        {
            HEADING: each.workload.title,
            "terms": each.terms,
            "earth": duration(each.earth),
            "marslite": duration(each.ours),
            **_against(each.ratio, each.workload.target),
        }
        for each in races
    ]
    nine = [each.ratio for each in races if each.workload in NINE]
    if len(nine) == len(NINE):
        mean = _against(statistics.geometric_mean(nine), MEAN_TARGET)
        rows.insert(len(NINE), {HEADING: "**geometric mean of these nine**", **mean})
    return rows


def _against(ratio: float, target: float) -> Row:
    return {"times faster": f"{ratio:.2f}", "target": f"{target:g}: {verdict(ratio >= target)}"}


def _limit(name: str, measured: str, target: str, met: bool) -> Row:
    return {"what": name, "measured": measured, "target": f"{target}: {verdict(met)}"}


def million_peak() -> int:
    """Fit a million rows, and return the most bytes that this process has held."""
    marslite.fit(*MILLION.load(), degree=MILLION.degree, max_terms=MILLION.max_terms, min_gain=0)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def peak_rows(report: Report) -> list[Row]:
    """Measure the memory of a process that makes a million rows and fits them."""
    if not report.wants(name := f"peak memory of the process, {MILLION.title}"):
        return []
    peak = in_new_process(million_peak)
    return [_limit(name, megabytes(peak), f"under {megabytes(PEAK_TARGET)}", peak < PEAK_TARGET)]


def weights_rows(report: Report) -> list[Row]:
    """Measure what weights cost marslite."""
    if not report.wants(name := f"time over unweighted time, {WEIGHTED.title}"):
        return []
    X, y = WEIGHTED.load()
    weights, degree = WEIGHTED.weights(len(y)), WEIGHTED.degree
    weighted, plain = medians(
        timer(lambda: marslite.fit(X, y, degree=degree, min_gain=0, weights=weights)),
        timer(lambda: marslite.fit(X, y, degree=degree, min_gain=0)),
    )
    ratio = weighted / plain
    return [_limit(name, f"{ratio:.2f}", f"at most {WEIGHTS_TARGET}", ratio <= WEIGHTS_TARGET)]


def predict_rows(r: R, report: Report) -> list[Row]:
    """Race predictions from each one's own model, and measure the memory that ours takes."""
    if not report.wants(name := f"`predict` on {PREDICT_ROWS:,} rows"):
        return []
    X, y = friedman_arrays(PREDICT_TRAINING_ROWS)
    new, _ = friedman_arrays(PREDICT_ROWS)
    for key, values in {"x": X, "y": y, "new": new}.items():
        r.put(key, values)
    r.do("model <- earth(x, y, degree = 2)")
    model = marslite.fit(X, y, degree=2)
    theirs, ours = medians(r.timer("predict(model, new)"), timer(lambda: model.predict(new)))
    ratio, extra = theirs / ours, extra_memory(lambda: model.predict(new))
    basis = len(new) * len(model.terms) * new.itemsize
    detail = (
        f"earth {duration(theirs)} with {int(r.ask('length(model$selected.terms)'))} terms, "
        f"marslite {duration(ours)} with {len(model.terms)}"
    )
    return [
        _limit(
            f"{name}, times faster ({detail})",
            f"{ratio:.2f}",
            f"at least {PREDICT_TARGET}",
            ratio >= PREDICT_TARGET,
        ),
        _limit(
            f"{name}, extra memory",
            megabytes(extra),
            f"under its basis matrix, {megabytes(basis)}",
            extra < basis,
        ),
    ]


def run(report: Report) -> None:
    """Make the three tables of speed."""
    with start_r() as r:
        # Peak memory comes first, while this process is still small. The system is busy taking
        # that memory back for a moment, so the quickest races do not follow it directly.
        limits = [*peak_rows(report), *predict_rows(r, report), *weights_rows(report)]
        rows = race_table(r, report, same_steps=True)
        method = (
            "Both run to `max_terms` (`thresh=0`, `min_gain=0`). Data given as rows × columns is "
            f"Friedman's test function; tied columns have {TIED_VALUES} values. Ozone is passed as "
            f"a data frame, and the rest as matrices. {METHOD}"
        )
        if any("†" in str(row) for row in rows):
            method += " † It stopped before `max_terms`."
        report.table("speed-same-steps", rows, method, r.versions())
        method = f"Each stops by its own default rule. {METHOD}"
        report.table("speed-defaults", race_table(r, report, False), method, r.versions())
        method = (
            f"Predictions are from a degree 2 fit to {PREDICT_TRAINING_ROWS:,} rows. Extra memory "
            f"is the peak by `tracemalloc`, with the result. {REPEATS}"
        )
        report.table("speed-limits", limits, method, r.versions())
