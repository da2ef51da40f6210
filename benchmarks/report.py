"""Choose which rows to run, and print and save them as Markdown tables."""

import os
import platform
import re
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

RESULTS = Path(__file__).parent / "results"

Row = dict[str, object]  # cells by their column's heading


class Report:
    """Collects a run's tables. With `only` the run is partial, and the saved tables are kept."""

    def __init__(self, only: Sequence[str] = ()) -> None:
        self.only = [_plain(text) for text in only]
        self.tables = 0

    def wants(self, name: str) -> bool:
        """Say whether to run the row of this name, and if so announce it."""
        wanted = not self.only or any(text in _plain(name) for text in self.only)
        if wanted:
            print(f"... {name}", file=sys.stderr, flush=True)
        return wanted

    def table(self, name: str, rows: Sequence[Row], method: str, *peers: str) -> None:
        """Print a table with its method and the machine, and save it as results/NAME.md."""
        if not rows:
            return
        lines = [list(rows[0]), [":--", *["--:"] * (len(rows[0]) - 1)]]
        lines += [[str(row.get(heading, "")) for heading in rows[0]] for row in rows]
        grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        text = f"{grid}\n\n{method}\n\n*{'; '.join([machine(), *peers])}.*\n"
        print(f"\n## {name}\n\n{text}", flush=True)
        self.tables += 1
        if not self.only:
            (RESULTS / f"{name}.md").write_text(text, encoding="utf-8")


def _plain(text: str) -> str:
    """Reduce a name to what is easy to type."""
    return text.lower().replace("×", "x").replace(" ", "")


def machine() -> str:
    """Describe the hardware and the versions."""
    info = Path("/proc/cpuinfo")  # platform.processor() does not name the model on Linux
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    packages = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "pandas"))
    return (
        f"{processor}, one thread of {os.cpu_count()}, {platform.system()}; "
        f"Python {platform.python_version()}, {packages}"
    )


def duration(seconds: float) -> str:
    """Write a time with a unit that suits it. The space does not break."""
    if seconds >= 1:
        return f"{seconds:.{2 if seconds < 10 else 1}f}\u00a0s"
    return f"{seconds * 1e3:.{1 if seconds < 0.1 else 0}f}\u00a0ms"


def megabytes(size: float) -> str:
    """Write a number of bytes in millions."""
    return f"{size / 1e6:,.{1 if size < 1e8 else 0}f}\u00a0MB"
