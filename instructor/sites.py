"""The gradebooks that Canvas, Moodle and Blackboard export, and the files that they import."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from instructor.senders import Sender, id_from, slug
from instructor.storage import CourseError
from instructor.tables import Table, as_dicts, number, plain, read_table

Row = dict[str, str]


@dataclass(frozen=True)
class Site:
    """The form of one website's table."""

    name: str
    needs: tuple[str, ...]  # the headings by which we know it
    keeps: str  # the headings that go back beside the marks, in the order that it wants
    marks: str  # a pattern for the heading of a column of marks
    student: Callable[[Row, str], Sender | None]  # None for a row that is no student's


def _canvas_student(row: Row, assignment: str) -> Sender | None:
    name = row.get("student") or f"{row.get('lastname')}, {row.get('firstname')}"
    if not row["id"] or name in ("Student, Test", "Test Student"):
        return None
    if not row["id"].isdecimal():
        raise CourseError(f"Canvas's ID is a whole number, but that of {name!r} is {row['id']!r}.")
    logins = [f"name:{row[part]}" for part in ("sis login id", "sis user id") if row.get(part)]
    in_file_names = slug(re.sub(r"\W", "", name))
    keys = (f"canvas:{int(row['id'])}", *logins)
    return Sender(keys, name, f"{in_file_names}-{int(row['id'])}", "Canvas")


def _worksheet_student(row: Row, assignment: str) -> Sender | None:
    found = re.fullmatch(r"\D*(\d+)", row["identifier"])
    if not found:
        raise CourseError(f"Moodle's Identifier ends in a number, unlike {row['identifier']!r}.")
    name, address = row.get("full name") or "Participant", row.get("email address")
    keys = [f"email:{address.lower()}"] if address else []
    keys += [f"name:{row[part]}" for part in ("username", "id number") if row.get(part)]
    keys += [f"moodle:{assignment}:{found[1]}"]
    return Sender(tuple(keys), name, f"{slug(name)}-{found[1]}", "Moodle")


def _moodle_student(row: Row, assignment: str) -> Sender | None:
    name = f"{row['first name']} {row.get('last name') or row.get('surname', '')}".strip()
    if not row["email address"]:
        raise CourseError(f"{name!r} has no email address, by which Moodle would find them.")
    return Sender((f"email:{row['email address'].lower()}",), name, slug(name), "Moodle")


def _blackboard_student(row: Row, assignment: str) -> Sender | None:
    user, name = row["username"], f"{row.get('first name', '')} {row.get('last name', '')}".strip()
    if not user or user.endswith("_previewuser"):
        return None
    return Sender((f"name:{user}",), name or user, id_from(user), "Blackboard")


CANVAS = Site(
    "Canvas",
    ("id", "section"),
    "student|lastname|firstname|id|sis user id|sis login id|integration id|root account|section",
    r".* \(\d+\)",
    _canvas_student,
)
WORKSHEET = Site(
    "Moodle",
    ("identifier", "grade", "last modified (grade)"),
    "identifier|full name|email address|username|id number|status|maximum grade|"
    "last modified (submission)|last modified (grade)",
    "grade",
    _worksheet_student,
)
MOODLE = Site(
    "Moodle",
    ("first name", "email address"),
    "first name|last name|surname|id number|email address",
    r"(?!course total).* \(real\)",
    _moodle_student,
)
BLACKBOARD = Site(
    "Blackboard",
    ("username",),
    "last name|first name|username|student id",
    r".*\| ?\d+",
    _blackboard_student,
)
SITES = (CANVAS, WORKSHEET, MOODLE, BLACKBOARD)


def read_export(path: Path) -> Table:
    """Read a roster or gradebook as any of the websites exports it."""
    wanted = (
        "ID and Section (Canvas), Identifier, Grade and Last modified (grade) (Moodle's grading "
        "worksheet), First name and Email address (Moodle's gradebook), or Username (Blackboard). "
        "Export it with the website set to English"
    )
    return read_table(path, lambda headings: bool(_sites(headings)), wanted)


def _sites(headings: list[str]) -> list[Site]:
    return [site for site in SITES if set(site.needs) <= set(map(plain, headings))]


def site_of(table: Table) -> Site:
    """Tell which website a table came from."""
    return _sites(table[0])[0]


def students_in(table: Table, assignment: str) -> list[tuple[Sender, Row]]:
    """List the students in a website's table, each with their row."""
    rows = ((site_of(table).student(row, assignment), row) for row in as_dicts(table))
    return [(sender, row) for sender, row in rows if sender]


def mark_columns(table: Table) -> list[str]:
    """List the headings under which the website holds marks."""
    return [heading for heading in table[0] if re.fullmatch(site_of(table).marks, plain(heading))]


def maximum(table: Table, column: str) -> float | None:
    """Return the mark that the website takes for full marks in a column, if it says."""
    stated = re.findall(r"\[Total Pts: ([\d.,]+)", column, re.IGNORECASE)
    for row in as_dicts(table):
        if "points possible" in map(plain, row.values()):
            stated.append(row.get(plain(column), ""))
        stated.append(row.get("maximum grade", ""))
    return next((value for value in map(number, stated) if value > 0), None)


def import_table(table: Table, column: str, marks: list[tuple[Row, float]]) -> list[list[object]]:
    """Return the table to import. It has no other column or row, so it can erase no other mark."""
    site = site_of(table)
    kept = [h for wanted in site.keeps.split("|") for h in table[0] if plain(h) == wanted]
    headings = [*kept, column]
    rows: list[dict[str, object]] = [{**row, plain(column): mark} for row, mark in marks]
    if site is CANVAS:
        rows.insert(
            0, {plain(headings[0]): "Points Possible", plain(column): maximum(table, column)}
        )
    return [list(headings), *([row.get(plain(h), "") for h in headings] for row in rows)]
