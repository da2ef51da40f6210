"""Gradebooks are read as the websites and spreadsheets save them, and lateness is counted."""

import pytest

from instructor.lateness import lateness, share_lost
from instructor.records import Record
from instructor.sites import import_table, maximum, students_in
from tests.instructor.classroom import FIRST, csv_text

CANVAS = [
    ["Student", "ID", "SIS Login ID", "Section", "Quiz (7)", "The harbour wall (8)", "Final Score"],
    ["", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "5.00", "40.00", "(read only)"],
    ["O'Neil, Zoë", "12", "007", "A", "4.00", "", "80"],
    ["Student, Test", "99", "a1b2", "A", "", "", ""],
]
WORKSHEET = "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)\n"


@pytest.mark.parametrize(
    "content",
    [
        csv_text(CANVAS).encode("utf-8-sig"),
        csv_text(CANVAS, delimiter=";").replace(".00", ",00"),
        csv_text(CANVAS, delimiter="\t").encode("utf-16"),
        "Spring term\n\n" + csv_text(CANVAS, lineterminator="\n") + ",,,\n",
        csv_text(row[::-1] for row in CANVAS),
    ],
    ids=["as exported", "semicolons", "UTF-16 with tabs", "title and empty rows", "reordered"],
)
def test_a_gradebook_gives_the_same_import_however_it_was_saved(desk, content):
    desk.roster(content)
    record = Record.load(desk.folder, FIRST)
    ((_, row),) = students_in(record.roster, FIRST)
    assert list(desk.entries()) == ["oneilzoe-12"]
    assert import_table(record.roster, record.column, [(row, 34.0)]) == [
        ["Student", "ID", "SIS Login ID", "Section", "The harbour wall (8)"],
        ["Points Possible", "", "", "", 40],
        ["O'Neil, Zoë", "12", "007", "A", 34],
    ]


def test_a_column_is_never_guessed(desk):
    gradebook = "Username,Quiz [Total Pts: 5 Score] |1,HW [Total Pts: 12.5 Score] |2\nann,,\n"
    with pytest.raises(SystemExit, match=r"(?s)--column.*Quiz.*HW"):
        desk.roster(gradebook)
    desk.roster(gradebook, "--column", "hw")
    record = Record.load(desk.folder, FIRST)
    assert maximum(record.roster, record.column) == 12.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Name,Mark\nAnn,3\n", "no row of headings"),
        ("Username\n", "no students"),
        ("Username\nann\nann\n", "two rows for ann"),
        ("Username\nzoë\n".encode("cp1252"), "CSV UTF-8"),
        ("Student,ID,Section\nLee, Ann,1,A\n", "more cells than headings"),
        ("Student,ID,Section\nAnn,1.2E+07,A\n", "whole number"),
    ],
)
def test_a_bad_gradebook_is_refused_with_the_cause(desk, content, message):
    with pytest.raises(SystemExit, match=message):
        desk.roster(content)


def test_moodles_course_gradebook_is_matched_by_name(desk):
    desk.collect({"Zoë ONeil_4_assignsubmission_file/a.ipynb": desk.blank()})
    headings = "First name,Last name,Email address,Assignment: 1-bases (Real),Course total (Real)\n"
    desk.roster(headings + "Zoë,O'Neil,z@example.org,-,-\nBo,Li,b@example.org,-,-\n")
    found = {who: (e.row["email address"], len(e.files)) for who, e in desk.entries().items()}
    assert found == {"zoe-oneil-4": ("z@example.org", 1), "bo-li": ("b@example.org", 0)}


def lost(desk, *rule):
    desk.run("late", FIRST, *rule)
    record = Record.load(desk.folder, FIRST)
    return [share_lost(lateness(e, record, None), record) for e in desk.entries().values()]


def test_blackboard_is_late_from_the_minute_after_the_deadline(desk):
    times = ["01-17-00-59", "01-17-01-00", "02-17-00-00", "02-17-01-00"]
    desk.collect({f"A_u{n}_attempt_2027-03-{t}_a.ipynb": desk.blank() for n, t in enumerate(times)})
    assert lost(desk, "--per-day", 10) == [None] * 4
    assert lost(desk, "--due", "2027-03-01 17:00") == [0, 0.1, 0.1, 0.2]
    assert lost(desk, "--due", "2027-03-01") == [0, 0, 0.1, 0.1]
    with pytest.raises(SystemExit, match="2027-03-01 17:00"):
        lost(desk, "--due", "01/03/2027")


def test_canvas_does_not_say_how_late_so_a_daily_rule_must_ask(desk):
    desk.collect({"a_1_100_a.ipynb": desk.blank(), "b_LATE_2_101_a.ipynb": desk.blank()})
    assert lost(desk, "--percent", 25) == [0, 0.25]
    assert lost(desk, "--per-day", 10) == [0, None]


def test_moodle_is_as_late_as_its_worksheet_says(desk):
    ends = ["", "3 mins 31 secs late", "2 days late", "2 days 1 hour late", "Extension granted"]
    when = '"Wednesday, 3 March 2027, 2:14 PM"'
    rows = [f"Participant {n},S{n},Submitted - {end},,{when},-\n" for n, end in enumerate(ends)]
    desk.collect({f"S{n}_{n}_assignsubmission_file/a.ipynb": desk.blank() for n in range(5)})
    assert lost(desk, "--per-day", 10) == [None] * 5
    desk.roster(WORKSHEET + "".join(rows))
    assert lost(desk) == [0, 0.1, 0.2, 0.3, 0]
    assert lost(desk, "--due", "2027-03-03 14:00") == [0.1, 0.1, 0.1, 0.1, 0]
