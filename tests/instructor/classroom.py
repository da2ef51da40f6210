"""Play the instructor and the students: hand files in, give commands, and read the results."""

import csv
import io
import json
import tempfile
import zipfile
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from instructor.__main__ import main
from instructor.entries import Assignment
from tools.notebooks import ROOT, read

FIRST, FIFTH = "1-bases", "5-analysis"
PAGE = (ROOT / "book" / "instructors.md").read_text(encoding="utf-8")
PLACEHOLDER = "*Replace this line with your answer.*"
WRONG_IDLE = "def expected_idle(n, K, p):\n    return 0"  # loses task 4 of the first: 17 of 20


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def csv_text(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def cell_of(notebook, ending):
    (cell,) = (c for c in notebook.cells if c.id.endswith((f"answer-{ending}", f"task-{ending}")))
    return cell


def add_cell(notebook, beside, text, offset=1, kind="code", replace=False):
    """Put a new cell below one of ours, or above it (offset 0), or in its place."""
    cell = cell_of(notebook, beside)
    new = new_code_cell(text) if kind == "code" else new_markdown_cell(text)
    notebook.cells.insert(notebook.cells.index(cell) + offset, new)
    if replace:
        notebook.cells.remove(cell)
    return notebook


class Course:
    def __init__(self, folder):
        self.folder, self.home = folder, folder.parent

    def run(self, command, *words):
        main([command, str(self.folder), *map(str, words)])

    def blank(self, name=FIRST, **answers):
        notebook = read(self.folder / "release" / name / f"{name}.ipynb")
        for ending, text in answers.items():
            cell_of(notebook, ending.removeprefix("q")).source = text
        return notebook

    def solved(self, name=FIRST, **answers):
        """The model's code and no writing, but for the answers given: idle="...", q5="..."."""
        source = read(self.folder / "source" / name / f"{name}.ipynb")
        model = {c.id.split("-")[-1]: c.source for c in source.cells if "-answer-" in c.id}
        model.pop("explore", None)
        return self.blank(name, **model | answers)

    def collect(self, files, name=FIRST):
        downloads = save(Path(tempfile.mkdtemp(dir=self.home)), files)
        self.run("collect", name, downloads)
        return downloads

    def roster(self, content, *options, name=FIRST):
        self.run("roster", name, save(self.home, {"roster.csv": content}) / "roster.csv", *options)

    def entries(self, name=FIRST):
        return Assignment(self.folder, name).entries()

    def grade(self, name=FIRST):
        self.run("grade", name)
        return {row["student"]: row for row in read_csv(self.result("grades.csv", name))}

    def scores(self, name=FIRST):
        """Grade, and return each student's score, or their status if they have none."""
        rows = self.grade(name).items()
        return {who: float(row["score"]) if row["score"] else row["status"] for who, row in rows}

    def result(self, path, name=FIRST):
        return self.folder / "results" / name / path

    def feedback(self, student, name=FIRST):
        return self.result(f"feedback/{student}.html", name).read_text("utf-8")

    def sheet(self, name=FIFTH):
        return read_csv(self.result("written-marks.csv", name))

    def write_sheet(self, rows, name=FIFTH, **options):
        text = csv_text([rows[0].keys(), *(row.values() for row in rows)], **options)
        self.result("written-marks.csv", name).write_bytes(text.encode("utf-8-sig"))

    def mark_in_nbgrader(self, student, task, points, name=FIRST, comment=None):
        with Gradebook(f"sqlite:///{self.folder / 'gradebook.db'}", "mars") as gradebook:
            gradebook.find_grade(task, name, name, student).manual_score = points
            if comment:
                gradebook.find_comment(comment[0], name, name, student).manual_comment = comment[1]
            gradebook.db.commit()

    def snapshot(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
