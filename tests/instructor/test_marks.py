"""A mark or comment that a person gave is never lost, wherever it was entered."""

import tarfile

import nbformat
import pytest
from nbformat.v4 import new_output

from instructor.runner import Runner
from tests.instructor.classroom import FIFTH, FIRST, WRONG_IDLE, Course, cell_of, read_csv
from tools.notebooks import read

pytestmark = pytest.mark.grading


@pytest.fixture
def essay(course):
    """One student with 12 points for code, and questions 5 and 6 waiting for marks."""
    course.collect({"ann.ipynb": course.solved(FIFTH, q5="=1+1", q6="Six.")}, FIFTH)
    assert course.scores(FIFTH) == {"ann": "needs marking"}
    return course


def mark(course, **points):
    rows = course.sheet()
    for row in rows:
        row["points"] = points.get(f"q{row['question'][-1]}", row["points"])
    course.write_sheet(rows, delimiter=";")
    return course.scores(FIFTH)


def test_marks_from_everywhere_outlast_a_release_and_a_regrade(course):
    students = ["by-nbgrader", "by-row", "by-override", "by-nobody"]
    course.collect({f"{who}.ipynb": course.solved(idle=WRONG_IDLE) for who in students})
    course.grade()
    course.mark_in_nbgrader("by-nbgrader", "a1-task-4", 1, comment=("a1-answer-idle", "Kept 1."))
    row = {"student": "by-row", "question": "4", "points": "2,5", "comment": "Kept 2."}
    course.write_sheet([row], FIRST)
    course.run("override", FIRST, "by-override", 4, 3, "Kept 3.")
    source = read(path := course.folder / "source" / FIRST / f"{FIRST}.ipynb")
    cell_of(source, "1").source += "\nassert False, 'Badly mended.'"
    nbformat.write(source, path)
    course.run("release", FIRST)
    course.run("regrade", FIRST, "by-row")
    grades = course.grade()
    assert [grades[who]["a1-task-4"] for who in students] == ["1", "2.5", "3", "0"]
    assert all(f"Kept {n}." in course.feedback(who) for n, who in enumerate(students[:3], 1))
    assert "a1-task-1: The model solution does not pass" in grades["by-nobody"]["notes"]
    assert grades["by-nobody"]["status"] == "needs marking"


def test_only_an_override_passes_to_a_resubmission_unasked(course):
    course.collect(dict.fromkeys(["ann.ipynb", "bo.ipynb"], course.solved(idle=WRONG_IDLE)))
    course.grade()
    course.mark_in_nbgrader("ann", "a1-task-4", 2)
    course.run("override", FIRST, "bo", "total", 19, "Agreed at the appeal.")
    again = course.solved(idle=WRONG_IDLE) | {"nbformat_minor": 4}
    course.collect(dict.fromkeys(["ann.ipynb", "bo.ipynb"], again))
    assert course.scores() == {"ann": "needs marking", "bo": 19}
    course.run("choose", FIRST, "ann", f"v{course.entries()['ann'].files[0].version}")
    course.run("override", FIRST, "bo", "total", "none")
    assert course.scores() == {"ann": 19, "bo": 17}


def test_no_zero_is_exported_for_a_student_whose_work_may_be_under_another_name(course):
    course.roster("Username,1-bases [Total Pts: 20 Score] |7\nann,\nbo,\n")
    course.collect({"Ann's homework.ipynb": course.solved(idle=WRONG_IDLE)})
    (stranger,) = course.grade().keys() - {"ann", "bo"}
    course.run("export", FIRST, "--missing-as-zero")
    assert read_csv(course.result("import.csv")) == []
    course.run("link", stranger, "ann")
    course.run("export", FIRST, "--missing-as-zero")
    rows = read_csv(course.result("import.csv"))
    assert [list(row.values()) for row in rows] == [["ann", "17"], ["bo", "0"]]


def test_a_check_that_passed_for_the_student_is_not_failed_unseen(course):
    notebook = course.solved(idle=WRONG_IDLE)
    cell_of(notebook, "4").outputs = [new_output("stream", text="The visible checks pass.\n")]
    course.collect({"ann.ipynb": notebook})
    assert course.scores() == {"ann": "needs marking"}


def test_one_markers_copy_of_the_sheet_does_not_erase_anothers_marks(essay):
    copy = essay.sheet()
    assert "not final" in essay.feedback("ann", FIFTH)
    mark(essay, q5="4,5")
    copy[1] |= {"points": "3", "comment": "- bien écrit"}
    essay.write_sheet([row | {"marker": "Second"} for row in copy])
    assert essay.scores(FIFTH) == {"ann": 19.5}
    assert "not final" not in essay.feedback("ann", FIFTH)
    assert [
        (row["points"], row["comment"], row["answer"], row["marker"]) for row in essay.sheet()
    ] == [
        ("4.5", "", "'=1+1", "Second"),
        ("3", "'- bien écrit", "Six.", "Second"),
    ]
    assert mark(essay, q5="?") == {"ann": "needs marking"}
    assert '"comment">- bien écrit' in essay.feedback("ann", FIFTH)


def test_two_different_marks_for_one_answer_are_put_to_the_marker(essay):
    essay.mark_in_nbgrader("ann", "a5-task-5", 2, FIFTH)
    essay.mark_in_nbgrader("ann", "a5-task-6", 1, FIFTH)
    assert mark(essay, q5="5") == {"ann": "needs marking"}
    assert "sheet said 5 and nbgrader said 2" in essay.sheet()[0]["note"]
    assert mark(essay, q5="4") == {"ann": 17}


def test_a_row_that_cannot_be_counted_is_refused_with_the_cause(essay):
    good, _ = essay.sheet()
    slips = [{"points": p} for p in ("7", "-1", "nan", "4/6")] + [
        {"student": "an"},
        {"question": "9"},
    ]
    for slip, cause in zip(slips, ["from 0 to 6"] * 4 + ["No file", "no task"], strict=True):
        essay.write_sheet([good | slip])
        with pytest.raises(SystemExit, match=f"in the row for .*{cause}"):
            essay.grade(FIFTH)
    essay.write_sheet([good | {"points": "1"}, good | {"points": "2"}])
    with pytest.raises(SystemExit, match="Another row"):
        essay.grade(FIFTH)


def test_an_interrupted_grading_carries_on_where_it_stopped(course, monkeypatch, capsys):
    course.collect({f"s{n}.ipynb": course.blank(tents=f"interrupted = {n}") for n in range(3)})
    ran, execute = [], Runner._execute

    def interrupt_the_last(runner, code, folder):
        ran.extend(cell.source[-1] for cell in code.cells if "interrupted" in cell.source)
        if ran == ["0", "1", "2"]:
            raise KeyboardInterrupt
        return execute(runner, code, folder)

    monkeypatch.setattr(Runner, "_execute", interrupt_the_last)
    with pytest.raises(SystemExit, match="carry on"):
        course.run("grade", FIRST, "--jobs", 1)
    with pytest.raises(SystemExit, match="Run `grade` first"):
        course.run("totals")
    assert course.scores() == {"s0": 0, "s1": 0, "s2": 0}
    assert ran == ["0", "1", "2", "2"]
    assert "[1/1] s2" in capsys.readouterr().out


def test_a_half_marked_folder_of_format_1_opens_whole(kit, tmp_path):
    """The archive was made by release 0.1.0. Never make it again."""
    with tarfile.open(kit / "fixtures" / "course-v1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "course")
    before = {path: data for path, data in course.snapshot().items() if "collected" in path.parts}
    first = {"canvasone-11": 18.5, "damaged": "not graded", "moodle-two-21": 20}
    assert course.scores() == first | {"j_smith": 20, "a_smith": 18}  # 1 is extra credit
    assert "Right on paper." in course.feedback("canvasone-11")
    waiting = dict.fromkeys(["moodle-two-21", "three"], "needs marking")
    assert course.scores(FIFTH) == {"canvasone-11": 27} | waiting
    marked = [row for row in course.sheet() if row["points"]]
    assert [(r["student"], r["question"][-1], r["points"], r["comment"]) for r in marked] == [
        ("canvasone-11", "5", "5", "Clear, très bien."),
        ("moodle-two-21", "5", "4.5", "Typed after the last grade."),
        ("three", "5", "1", "For the first file."),
        ("canvasone-11", "6", "4", "First reading."),  # corrected in the sheet
        ("moodle-two-21", "6", "3", "Entered in nbgrader."),
        ("canvasone-11", "7", "6", ""),  # corrected in nbgrader
    ]
    assert "Answer 5 of three, again." in course.feedback("three", FIFTH)
    course.run("release", FIRST)
    course.run("totals")
    totals = {row["student"]: row["total"] for row in read_csv(course.result("../totals.csv"))}
    assert totals["canvasone-11"] == "45.5"
    assert before.items() <= course.snapshot().items()
    assert "timeout = 240" in (course.folder / "nbgrader_config.py").read_text()
