"""How a fit's time and memory grow with ten times the rows."""

from functools import partial

import marslite
from benchmarks.measure import REPEATS, extra_memory, friedman_arrays, medians, timer
from benchmarks.report import Report, Row, duration, megabytes

ROWS = (1_000, 10_000, 100_000, 1_000_000)


def run(report: Report) -> None:
    """Make the table of growth, for degrees 1 and 2."""
    rows: list[Row] = []
    for degree in (1, 2):
        measured: dict[int, tuple[float, int]] = {}
        for n in ROWS:
            if not report.wants(name := f"{n:,} × 10, {degree}"):
                continue
            fit = partial(
                marslite.fit, *friedman_arrays(n), degree=degree, max_terms=21, min_gain=0
            )
            memory = extra_memory(fit)  # apart from the timing, which it would slow; it warms up
            (seconds,) = medians(timer(fit))
            measured[n] = seconds, memory
            before = measured.get(n // 10)
            rows.append(
                {
                    "data, degree": name,
                    "time": duration(seconds),
                    "time grew by": f"{seconds / before[0]:.1f}" if before else "",
                    "memory": megabytes(memory),
                    "memory grew by": f"{memory / before[1]:.1f}" if before else "",
                }
            )
    method = (
        "Friedman's test function, with `max_terms=21` and `min_gain=0`. Memory is the "
        f"fit's peak by `tracemalloc`, without the data. {REPEATS}"
    )
    report.table("scaling", rows, method)
