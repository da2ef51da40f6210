"""Fixtures that more than one folder of tests needs."""

import os

import pytest
from filelock import FileLock

# Tests run two at a time on small matrices, where more threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def site():
    """The folder of the built site, brought up to date unless BOOK_AS_BUILT is set."""
    from tools.build import ROOT, SITE, build

    if os.environ.get("BOOK_AS_BUILT"):
        return SITE
    (ROOT / "_build").mkdir(exist_ok=True)
    with FileLock(ROOT / "_build" / "lock"):  # each pytest worker has a session of its own
        return build()
