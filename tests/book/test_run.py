"""run.py installs what a command needs, once, and says which Python it wants."""

import sys

import pytest

import run


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """What pip is asked for, each time that it is called."""
    asked = []

    def record(module, *args, **_):
        if module == "pip":
            asked.append((tmp_path / "wanted.txt").read_text())

    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "make_venv", lambda: None)
    monkeypatch.setattr(run, "run", record)
    return asked


def test_lab_installs_no_tools_for_building_or_testing(installs):
    run.main(["lab"])
    (wanted,) = installs
    assert "jupyterlab==" in wanted and "-e ." in wanted
    assert not any(name in wanted for name in ("mypy", "playwright", "sphinx", "nbgrader"))


def test_a_later_command_installs_only_what_is_missing(installs):
    for command in ("lab", "lab", "read", "book", "lab"):
        run.main([command])
    _, second = installs
    assert "sphinx==" in second and "jupyterlab" not in second


def test_every_section_is_needed_by_a_command():
    assert {"notebooks"}.union(*run.COMMANDS.values()) == set(run.requirements())


@pytest.mark.parametrize("minor", range(10, 17))
def test_the_supported_pythons(minor, tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(run, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(run.venv, "create", lambda folder, **_: made.append(folder))
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))
    if 11 <= minor <= 15:
        run.make_venv()
        assert made == [run.VENV]
    else:
        with pytest.raises(SystemExit, match=r"3\.11 to 3\.15"):
            run.make_venv()
