"""Build the site into _build/html, with every warning an error."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tools import javascript, launch_buttons
from tools.downloads import PYTHON_FOLDER
from tools.fingerprint import fingerprint
from tools.live.runtime import write_runtime
from tools.notebooks import ROOT
from tools.sphinx_book import DRAFT

SITE = ROOT / "_build" / "html"
# Holds the fingerprint of the sources, once a whole build from them has succeeded.
STAMP = ROOT / "_build" / "built-from.txt"
SOURCES = [
    "_config.yml",
    "_toc.yml",
    "package-lock.json",
    "pyproject.toml",
    "requirements.txt",
    "benchmarks/results",  # the speed appendix includes these tables
    "book",
    "marslite",
    "tools",
]


def _write_assets() -> None:
    """Write all that Sphinx does not make: the scripts, the typefaces and the page's Python."""
    javascript.bundle(SITE / "_static" / "web")
    javascript.copy_fonts(SITE / "_static" / "fonts")
    write_runtime(SITE / PYTHON_FOLDER)


def _write_pages(*options: str, env: dict[str, str]) -> None:
    jupyter_book = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    command = [*jupyter_book, "build", ".", "-q", *options]
    subprocess.run(command, cwd=ROOT, env=os.environ | env, check=True)


def _sources() -> str:
    return fingerprint(*(ROOT / name for name in SOURCES)) + str(launch_buttons.theme_options())


def is_current() -> bool:
    """Say whether the site was built from the sources as they are now."""
    return (SITE / "index.html").exists() and STAMP.exists() and STAMP.read_text() == _sources()


def build() -> Path:
    """Bring the site up to date, and return its folder."""
    if is_current():
        return SITE
    sources = _sources()
    STAMP.unlink(missing_ok=True)
    # Only the chapters' outputs are kept, so that no removed page or figure lingers.
    for folder in (SITE, SITE.with_name(".doctrees")):
        shutil.rmtree(folder, ignore_errors=True)
    _write_assets()
    _write_pages("-W", "--keep-going", env={})
    STAMP.write_text(sources)
    return SITE


def draft(pages: Sequence[str]) -> Path:
    """Update the scripts, the styles and the pages whose names contain one of these words.

    Other chapters are not run, and a warning is not an error.
    """
    STAMP.unlink(missing_ok=True)
    _write_assets()
    shutil.copytree(ROOT / "book" / "_static", SITE / "_static", dirs_exist_ok=True)
    if pages:
        _write_pages(env={DRAFT: " ".join(pages)})
    return SITE


def build_for_reader(only: Sequence[str] | None = None) -> Path:
    """Build the site for someone at a terminal, who wants a message and no traceback."""
    try:
        if only is None and not is_current():
            print("Building the book. Running every chapter takes a few minutes.", flush=True)
        return build() if only is None else draft(only)
    except ValueError as error:
        sys.exit(str(error))
    except subprocess.CalledProcessError:
        sys.exit("The build failed: see the messages above.")


def main() -> None:
    """Build the site and say what to open."""
    parser = argparse.ArgumentParser(prog="run.py book", description=__doc__)
    parser.add_argument(
        "--only",
        nargs="*",
        metavar="PAGE",
        help="a quick draft: run only these pages, such as 04; with none, update only the scripts, "
        "the styles and the page's copy of marslite",
    )
    site = build_for_reader(parser.parse_args().only)
    print(f"The site is in {site}. To read it with its code running: python run.py read")


if __name__ == "__main__":
    main()
