"""Each task gives its points to right answers and only to them. Cells run in this process."""

import contextlib
import re
import tomllib

import matplotlib
import matplotlib.pyplot as plt
import pytest

from instructor.course import PUBLIC_SEED, copy_sources
from tools.notebooks import ROOT, code_cells, read, tags

NAMES = sorted(path.stem for path in (ROOT / "book" / "assignments").glob("*.ipynb"))
SEEDS = [PUBLIC_SEED, 31, 654_321]
HIDDEN = "### BEGIN HIDDEN TESTS"

pytestmark = [pytest.mark.grading, pytest.mark.parametrize("name", NAMES)]


@pytest.fixture(scope="module")
def courses(tmp_path_factory):
    folders = {seed: tmp_path_factory.mktemp("course") for seed in SEEDS}
    for seed, folder in folders.items():
        copy_sources(folder, seed)
    return folders


@pytest.fixture
def run(courses, name, monkeypatch):
    """Run the assignment with some answers replaced. Return the failed cells, and the names."""
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run(answers=None, seed=SEEDS[1], show=False, until=None):
        folder, failed, names = courses[seed] / "source" / name, {}, {}
        with contextlib.chdir(folder), matplotlib.rc_context():
            for cell in code_cells(read(folder / f"{name}.ipynb")):
                try:
                    if show or "show" not in tags(cell):
                        code = (answers or {}).get(cell.id, cell.source)
                        is_earlier = until not in (
                            None,
                            cell.id,
                        )  # so its hidden test is not needed
                        exec(code.split(HIDDEN)[0] if is_earlier else code, names)
                except Exception as error:
                    failed[cell.id] = error
                if cell.id == until:
                    break
        return failed, names

    return run


@pytest.fixture
def tasks(kit, name):
    """Each answer cell that is tested, its test, and its variants."""
    variants = tomllib.loads((kit / "variants.toml").read_text(encoding="utf-8"))
    cells = code_cells(read(kit / "source" / name / f"{name}.ipynb"))
    found = [
        (cells[i - 1], cell, variants[cells[i - 1].id])
        for i, cell in enumerate(cells)
        if cell.metadata.nbgrader.grade
    ]
    assert len(found) >= 4
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_the_solutions_pass_and_find_what_the_text_says(run, name, seed):
    failed, names = run(seed=seed, show=True)
    assert failed == {}
    findings = {
        "1-bases": "list(errors.argmin(axis=1)) == [0, 1, 2]",
        "2-forward": "2 not in dict(advice) and acidity_gains[0] < 500 and missed > 0",
        "3-pruning": "mean_kept[0] > mean_kept[1] > 3 and mean_error[0] > max(mean_error[1:])",
        "4-smooth": "list(slope_errors.argmin(axis=1)) == [1, 0]",
        "5-analysis": "rmse[1] < rmse[0] and X.temp.max() < 36",
    }
    assert eval(findings[name], names)


def test_a_plausible_slip_or_a_shortcut_loses_the_task(run, tasks):
    for answer, test, variants in tasks:
        slip = answer.source.replace(*variants["slips"][0])
        for wrong in filter(None, [slip, variants.get("shortcut")]):
            failed, _ = run({answer.id: wrong}, until=test.id)
            assert list(failed) == [test.id], answer.id
            assert type(failed[test.id]).__name__ in ("_Wrong", "AssertionError"), failed


def test_the_visible_checks_catch_every_slip_of_someone_working_alone(run, tasks):
    missed = []
    for answer, test, variants in tasks:
        visible, _ = test.source.split(HIDDEN)
        for old, new in variants["slips"]:
            assert old in answer.source
            slip = answer.source.replace(old, new)
            failed, _ = run({answer.id: slip, test.id: visible}, seed=PUBLIC_SEED, until=test.id)
            if type(failed.get(test.id)).__name__ not in ("_Wrong", "AssertionError"):
                missed.append((answer.id, new, failed))
    assert missed == []


def test_right_answers_written_another_way_pass(run, tasks):
    assert run({answer.id: variants["other"] for answer, _, variants in tasks})[0] == {}


def test_the_numbers_of_the_public_seed_fail_in_a_course(run, tasks, kit, name):
    answer, test, _ = tasks[-1]
    setup = code_cells(read(kit / "source" / name / f"{name}.ipynb"))[0]
    assert re.search("^COURSE_SEED = 0$", setup.source, re.MULTILINE)
    failed, _ = run({setup.id: setup.source}, until=test.id)
    assert list(failed) == [test.id], answer.id


def test_the_stated_points_are_the_points_given(kit, name):
    cells = read(kit / "source" / name / f"{name}.ipynb").cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    points = [cell.metadata.nbgrader.points for cell in cells if cell.metadata.nbgrader.grade]
    assert [int(n) for n in re.findall(r"^#.*\((\d+) points\)$", text, re.MULTILINE)] == points
    assert f"**Points:** {sum(points)}" in text
