"""Work out who was late from whatever the website says, and what the late rule takes off."""

import math
import re
from datetime import datetime, timedelta
from typing import NamedTuple

from dateutil import parser

from instructor.entries import Entry
from instructor.records import Record

MOODLE_LATE = re.compile(r"(?:(\d+) days? ?)?(\d+ (?:hour|min|sec)[\w ]*)?late\b")


class Lateness(NamedTuple):
    """Whether work was late, and by how many days, each counted once begun. None is unknown."""

    is_late: bool | None = False
    days: int | None = 0

    def __str__(self) -> str:
        if not self.is_late:
            return "unknown" if self.is_late is None else ""
        return "yes" if self.days is None else f"{self.days} day{'s' * (self.days > 1)}"


def lateness(entry: Entry, record: Record, ruled: int | None) -> Lateness:
    """Return how late a student was. An emailed correction is as late as the upload it replaces."""
    uploads = [file for file in entry.files if file.site and not file.aside]
    if ruled is not None:
        return Lateness(ruled > 0, ruled)
    if not uploads:
        return Lateness()
    file = entry.file if entry.file in uploads else max(uploads, key=lambda file: file.attempt)
    if file.site == "Canvas":  # which gives no time
        return Lateness(True, None) if file.late else Lateness()
    if file.site == "Moodle":
        return _in_moodle(entry.row, record.due)
    return _after(datetime.strptime(str(file.attempt), "%Y%m%d%H%M%S"), record.due)


def _in_moodle(row: dict[str, str], due: str) -> Lateness:
    status, when = row.get("status", ""), row.get("last modified (submission)", "")
    if not when.strip("-"):
        return Lateness(None, None)
    if due and "Extension" not in status:
        try:
            return _after(parser.parse(when, ignoretz=True), due)
        except ValueError:
            return Lateness(None, None)
    found = MOODLE_LATE.search(status)
    if found and not any(found.groups()):
        return Lateness(True, None)
    return Lateness(True, int(found[1] or 0) + bool(found[2])) if found else Lateness()


def _after(time: datetime, due: str) -> Lateness:
    if not due:
        return Lateness(None, None)
    late_by = time.replace(second=0) - datetime.fromisoformat(due)  # 17:00:59 is still 17:00
    days = max(math.ceil(late_by / timedelta(days=1)), 0)
    return Lateness(days > 0, days)


def share_lost(late: Lateness, record: Record) -> float | None:
    """Return the share of the available points that lateness costs, or None if we cannot tell."""
    if late.is_late is False or not (record.percent or record.per_day):
        return 0
    if late.is_late is None or (late.days is None and record.per_day):
        return None
    return (record.percent + record.per_day * (late.days or 0)) / 100
