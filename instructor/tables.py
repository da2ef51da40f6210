"""Read and write CSV files as course websites and spreadsheets do."""

import csv
import io
import json
import math
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from instructor.storage import CourseError, save

Table = list[list[str]]  # the headings, then the rows

FORMULA_STARTS = ("=", "+", "-", "@")  # a spreadsheet would run such a cell
MAX_CELL = 10**8  # characters. Moodle puts a whole online text into one cell


def read_table(path: Path, is_heading: Callable[[list[str]], bool], wanted: str) -> Table:
    """Read a table from its row of headings on, whatever separates its columns."""
    data = path.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, or Blackboard's UTF-16
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    csv.field_size_limit(MAX_CELL)
    for delimiter in ",;\t":
        lines = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
        rows = [row for line in lines if any(row := [_as_typed(cell) for cell in line])]
        for at, row in enumerate(rows):
            if is_heading([plain(cell) for cell in row]):
                return _squared(path, rows[at:])
    raise CourseError(f"{path} has no row of headings with {wanted}.")


def _squared(path: Path, table: Table) -> Table:
    width = len(table[0])
    for row in table:
        if any(row[width:]):
            raise CourseError(
                f"{path}: the row that starts {row[:3]} has more cells than headings."
            )
    return [(row + [""] * width)[:width] for row in table if row != table[0] or row is table[0]]


def plain(heading: str) -> str:
    """Return a heading without the capitals and spacing that vary from file to file."""
    return " ".join(unicodedata.normalize("NFKC", heading).replace("_", " ").casefold().split())


def as_dicts(table: Table) -> list[dict[str, str]]:
    """Return the rows of a table, each with its cells under plain headings."""
    return [dict(zip(map(plain, table[0]), row, strict=True)) for row in table[1:]]


def write_table(path: Path, rows: Iterable[Iterable[object]], quote_all: bool = False) -> None:
    """Write a table in the form of UTF-8 that Excel reads, with no cell that it would run."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([_as_text(show(value)) for value in row] for row in rows)
    save(path, "\ufeff" + text.getvalue())


def show(value: object) -> str:
    """Return a value as it should stand in a cell or a sentence."""
    if isinstance(value, float):
        return f"{value:.10g}"
    return "" if value is None else str(value)


def number(text: str) -> float:
    """Read a number with a decimal point or comma. Anything else is NaN."""
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _as_text(cell: str) -> str:
    is_formula = cell.lstrip().startswith(FORMULA_STARTS) and cell != "-"  # Moodle's "no date"
    return f"'{cell}" if is_formula else cell


def _as_typed(cell: str) -> str:
    cell = cell.strip()
    return cell[1:] if _as_text(cell[1:]) == cell else cell
