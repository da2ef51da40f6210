"""Set up, build and test the book. Run `python run.py COMMAND`.

  read                    build the site if it must, serve it on this machine and open it
  book                    only build the site, into _build/html
  pdf                     print the book to one PDF; needs Chromium, Chrome or Edge
  lab                     open the notebooks in JupyterLab
  test [--quick] [ARGS]   run the tests; --quick leaves out the browser and grading tests,
                          and other arguments go to pytest
  refresh [NOTEBOOK ...]  rerun notebooks and store their outputs
  lint                    check style and types
  bench [PART ...]        measure speed and accuracy beside R's earth; see `bench --help`
  course COMMAND ...      set, collect and grade the assignments; see `course --help`

Each command first installs what it needs, and no more, into the folder .venv.
"""

# This file must be readable by an old Python too, so that it can say which one to install.
from __future__ import annotations

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# The versions for which requirements.txt is known to install.
OLDEST, NEWEST = (3, 11), (3, 15)
TYPED = ["marslite", "tools", "benchmarks", "instructor", "run.py"]


def run(module: str, *args: str, cwd: Path = ROOT) -> None:
    """Run a module with the project's Python, and stop if it fails."""
    env = {
        **os.environ,
        "PATH": os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")]),
        "PYTHONUTF8": "1",  # Windows would otherwise read the notebooks in a local encoding
    }
    code = subprocess.call([str(PYTHON), "-m", module, *args], cwd=cwd, env=env)
    if code:
        sys.exit(code)


def requirements() -> dict[str, list[str]]:
    """Return the lines of requirements.txt, by section."""
    _, *parts = re.split(r"(?m)^# \[(\w+)\].*", (ROOT / "requirements.txt").read_text())
    return {parts[k]: parts[k + 1].strip().splitlines() for k in range(0, len(parts), 2)}


def make_venv() -> None:
    """Make .venv, unless it is there, or say which Python it needs."""
    if PYTHON.exists() and list(PYTHON.parent.glob("pip*")):
        return
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        oldest, newest = (".".join(map(str, version)) for version in (OLDEST, NEWEST))
        sys.exit(
            f"This is Python {sys.version.split()[0]}, and the book needs {oldest} to {newest}. "
            f"Install one from python.org and name it: `py -{newest} run.py read` on Windows, "
            f"`python{newest} run.py read` elsewhere."
        )
    venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")


def set_up(sections: list[str]) -> None:
    """Install the package and these sections of the requirements, unless they are there."""
    make_venv()
    known, stamp = requirements(), VENV / "installed.txt"
    # The package is installed by its path, so a moved folder needs installing again.
    files = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    edition = hashlib.sha256(bytes(ROOT) + files).hexdigest()
    done = stamp.read_text().split() if stamp.exists() else []
    done = done if edition in done else [edition]
    missing = [section for section in ["notebooks", *sections] if section not in done]
    if not missing:
        return
    print("Installing what this command needs into .venv. This takes a few minutes.", flush=True)
    wanted, pins = VENV / "wanted.txt", VENV / "pins.txt"
    wanted.write_text("\n".join(line for section in missing for line in known[section]))
    pins.write_text("\n".join(line for lines in known.values() for line in lines if "==" in line))
    quietly = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
    run("pip", "install", *quietly, "--requirement", str(wanted), "--constraint", str(pins))
    stamp.write_text("\n".join([*done, *missing]))


def read(args: list[str]) -> None:
    """Build the site if it must, serve it and open it."""
    run("tools.serve", *args)


def book(args: list[str]) -> None:
    """Build the site."""
    run("tools.build", *args)


def pdf(args: list[str]) -> None:
    """Print the book to one PDF."""
    run("tools.pdf", *args)


def lab(args: list[str]) -> None:
    """Open JupyterLab in the folder of chapters."""
    run("jupyterlab", "00-welcome.ipynb", *args, cwd=ROOT / "book")


def test(args: list[str]) -> None:
    """Run the unit tests, the doctests, and every chapter under nbval."""
    if "--quick" in args:
        args = ["-m", "not browser and not grading", *(arg for arg in args if arg != "--quick")]
    # In the order of the folders, which starts the slow browser tests early. xdist's own order
    # leaves them to the end, where one processor would wait for the other.
    sharing = ["-n2", "--dist=loadscope", "--no-loadscope-reorder"]
    run("pytest", "--nbval", "--nbval-current-env", *sharing, *args)


def refresh(args: list[str]) -> None:
    """Rerun notebooks and store their outputs."""
    run("tools.notebooks", *(arg if arg.startswith("-") else os.path.abspath(arg) for arg in args))


def lint(args: list[str]) -> None:
    """Check the style of all the code, and the types of the source."""
    run("ruff", "check", *args)
    run("ruff", "format", "--check", *args)
    run("mypy", *(name for name in TYPED if (ROOT / name).exists()))
    run("tools.javascript", "lint")


def bench(args: list[str]) -> None:
    """Run the benchmarks."""
    run("benchmarks", *args)


def course(args: list[str]) -> None:
    """Set, collect and grade the assignments."""
    if not (ROOT / "instructor").is_dir():
        sys.exit("This copy of the book has no instructor folder, so it cannot run a course.")
    run("instructor", *args, cwd=Path.cwd())  # so that paths mean what they meant when typed


SITE = ["runner", "site"]
CHECKS = [*SITE, "lab", "browser", "course", "checks"]
# Each command, and the sections of requirements.txt that it needs beyond [notebooks].
COMMANDS = {
    read: SITE,
    book: SITE,
    pdf: [*SITE, "browser"],
    lab: ["lab"],
    test: CHECKS,
    refresh: ["runner"],
    lint: CHECKS,
    bench: [*SITE, "lab", "browser", "bench"],
    course: ["runner", "course"],
}


def main(args: list[str]) -> None:
    """Run the command named by the first argument."""
    commands = {command.__name__: command for command in COMMANDS}
    if not args or args[0] in ("-h", "--help"):
        print(__doc__)
    elif args[0] not in commands:
        sys.exit(f"There is no command {args[0]!r}. Choose from: {', '.join(commands)}.")
    else:
        set_up(COMMANDS[commands[args[0]]])
        commands[args[0]](args[1:])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)  # the shell's code for Ctrl+C, which is how JupyterLab is stopped
