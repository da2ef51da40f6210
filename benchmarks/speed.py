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
from benchmarks.report import Report, Row, duration, megabytes
from benchmarks.workloads import (
    CATEGORIES,
    LARGE_MIXED,
    MILLION,
    NINE,
    OTHERS,
    TIED_VALUES,
    WEIGHTED,
    Workload,
)
from marslite._data.sample import read_sample
from marslite.basis import Array
from marslite.limits import memory_needed
from marslite.settings import Settings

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


def race_table(r: R, report: Report, workloads: list[Workload], same_steps: bool) -> list[Row]:
    """Race the workloads, and add the geometric mean of the first nine if they all ran."""
    races = [race(r, each, same_steps) for each in workloads if report.wants(each.title)]
    rows: list[Row] = [
        {
            HEADING: each.workload.title,
            "terms": each.terms,
            "earth": duration(each.earth),
            "marslite": duration(each.ours),
            "times faster": f"{each.ratio:.1f}",
        }
        for each in races
    ]
    nine = [each.ratio for each in races if each.workload in NINE]
    if len(nine) == len(NINE):
        mean = f"**{statistics.geometric_mean(nine):.1f}**"
        rows.insert(len(NINE), {HEADING: "**geometric mean of these nine**", "times faster": mean})
    return rows


def memory_table(report: Report) -> None:
    """Compare the estimate by which a fit is refused with the fit's real peak."""
    rows: list[Row] = []
    for each in [*NINE, *OTHERS, *CATEGORIES, LARGE_MIXED, MILLION]:
        if not report.wants(f"memory, {each.title}"):
            continue
        X, y = each.load()
        sample = read_sample(X[: WARM_UP_ROWS * 10])
        n_indicators = sum(len(column.levels) for column in sample.schema.columns)
        settings = Settings(each.degree, each.max_terms)
        estimate = memory_needed(len(y), len(sample.schema.names), settings, n_indicators)
        peak = extra_memory(partial(marslite.fit, X, y, **vars(settings)))
        rows.append(
            {
                HEADING: each.title,
                "estimate": megabytes(estimate),
                "peak": megabytes(peak),
                "estimate / peak": f"{estimate / peak:.2f}",
            }
        )
    method = (
        "The estimate is the one that `fit` compares with `MEMORY_LIMIT`. The peak is that of a "
        "fit with the default stop rule, by `tracemalloc`, without the data."
    )
    report.table("speed-memory", rows, method)


def million_peak() -> int:
    """Fit a million rows by default, and return the most bytes that this process has held."""
    marslite.fit(*MILLION.load(), degree=MILLION.degree)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def peak_rows(report: Report) -> list[Row]:
    """Measure the memory of a process that makes a million rows and fits them."""
    if not report.wants(name := f"peak memory of the process, {MILLION.name} at degree 2"):
        return []
    return [{"what": name, "measured": megabytes(in_new_process(million_peak))}]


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
    return [{"what": name, "measured": f"{weighted / plain:.2f}"}]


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
        {"what": f"{name}, times faster ({detail})", "measured": f"{ratio:.1f}"},
        {
            "what": f"{name}, extra memory (its basis matrix would take {megabytes(basis)})",
            "measured": megabytes(extra),
        },
    ]


def run(report: Report) -> None:
    """Make the tables of speed and memory."""
    with start_r() as r:
        # Peak memory comes first, while this process is still small. The system is busy taking
        # that memory back for a moment, so the quickest races do not follow it directly.
        limits = [*peak_rows(report), *predict_rows(r, report), *weights_rows(report)]
        rows = race_table(r, report, [*NINE, *OTHERS, WEIGHTED], same_steps=True)
        method = (
            "Both run to `max_terms` (`thresh=0`, `min_gain=0`). Data given as rows × columns is "
            f"Friedman's test function; tied columns have {TIED_VALUES} values. Ozone is passed as "
            f"a data frame, and the rest as matrices. {METHOD}"
        )
        if any("†" in str(row) for row in rows):
            method += " † It stopped before `max_terms`."
        report.table("speed-same-steps", rows, method, r.versions())
        rows = race_table(r, report, [*NINE, *OTHERS, *CATEGORIES], same_steps=False)
        method = (
            "Each stops by its own default rule. The tables with levels are data frames of "
            f"Friedman's five useful columns and one category that shifts the response. {METHOD}"
        )
        report.table("speed-defaults", rows, method, r.versions())
        method = (
            f"Predictions are from a degree 2 fit to {PREDICT_TRAINING_ROWS:,} rows. Extra memory "
            f"is the peak by `tracemalloc`, with the result. {REPEATS}"
        )
        report.table("speed-limits", limits, method, r.versions())
    memory_table(report)
