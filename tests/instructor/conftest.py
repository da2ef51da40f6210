"""Courses to test with. A copy of the book that was handed out has none of this."""

import shutil

import pytest

from tools.notebooks import ROOT

KIT = ROOT / "instructor"
collect_ignore_glob = [] if KIT.is_dir() else ["*"]


@pytest.fixture(scope="session")
def kit():
    return KIT


@pytest.fixture(scope="session")
def started(tmp_path_factory):
    from instructor.course import start

    start(folder := tmp_path_factory.mktemp("started") / "course", seed=31)
    return folder


@pytest.fixture
def course(started, tmp_path):
    """A new course. It starts with the runs of earlier tests, so no code is run twice."""
    from tests.instructor.classroom import Course

    yield Course(shutil.copytree(started, tmp_path / "mars-course"))
    if (runs := tmp_path / "mars-course" / "runs").exists():
        shutil.copytree(runs, started / "runs", dirs_exist_ok=True)


@pytest.fixture
def desk(tmp_path):
    """A course that can collect but not grade, which is far quicker to make."""
    from instructor.records import Class
    from tests.instructor.classroom import Course

    for path in (ROOT / "book" / "assignments").glob("*.ipynb"):
        (release := tmp_path / "mars-course" / "release" / path.stem).mkdir(parents=True)
        shutil.copy(path, release)
    Class().save(tmp_path / "mars-course")
    return Course(tmp_path / "mars-course")
