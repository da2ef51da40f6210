"""A JupyterLab of our own, for the browser tests and the benchmark to drive."""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from playwright.sync_api import Page

from marslite.widgets.showing import STATIC_SWITCH

PATIENCE = 120  # seconds: a busy machine is slow to start a server, and then a kernel
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--expose-app-in-browser",
    "--log-level=ERROR",
    # These three would otherwise go to the internet.
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


@contextmanager
def running_lab(folder: Path) -> Iterator[Callable[[str], str]]:
    """Serve a folder, and give a function from a notebook's name to its address."""
    token, home = secrets.token_hex(), folder / "jupyter"
    settings = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = os.environ | dict.fromkeys(settings, str(home))
    env |= {"JUPYTER_TOKEN": token, STATIC_SWITCH: "0"}
    command = [sys.executable, "-m", "jupyterlab", *OPTIONS]
    with subprocess.Popen(command, cwd=folder, env=env) as server:
        try:
            address = _wait_for_address(server, home)
            yield lambda name: f"{address}lab/tree/{name}?reset&token={token}"
            # Asked this way, the server stops its kernels too, on any operating system.
            request = Request(f"{address}api/shutdown?token={token}", method="POST")
            build_opener(ProxyHandler({})).open(request).close()
            server.wait(PATIENCE)
        finally:
            server.kill()


def wait_for_kernel(page: Page) -> None:
    """Wait until the open notebook has a kernel that is idle."""
    status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus"
    page.wait_for_function(f"{status} === 'idle'", timeout=PATIENCE * 1000)


def run_all(page: Page) -> None:
    """Run every cell of the open notebook."""
    wait_for_kernel(page)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")


def _wait_for_address(server: subprocess.Popen[bytes], home: Path) -> str:
    deadline = time.monotonic() + PATIENCE
    while not list(home.glob("jpserver-*-open.html")):  # written just after the JSON file
        if server.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError("JupyterLab did not start.")
        time.sleep(0.2)
    return str(json.loads(next(home.glob("jpserver-*.json")).read_text())["url"])
