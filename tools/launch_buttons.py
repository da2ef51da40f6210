"""A Sphinx extension that adds Colab and Binder buttons, once the publisher names a repository."""

import os
import re

from sphinx.application import Sphinx
from sphinx.config import Config

# The environment variable that holds the repository's address.
REPOSITORY = "BOOK_REPOSITORY"
ADDRESS = re.compile(r"(https://(github|gitlab)\.com/[\w.-]+/[\w.-]+?)(\.git)?/?")
# The branch that the workflow publishes.
BRANCH = "main"


def theme_options() -> dict[str, object]:
    """Return the theme's options for the repository, which are empty if there is none."""
    address = os.environ.get(REPOSITORY, "").strip()
    if not address:
        return {"repository_url": "", "launch_buttons": {}}
    found = ADDRESS.fullmatch(address)
    if not found:
        raise ValueError(
            f"{REPOSITORY} is {address!r}. It must be the web address of a repository on GitHub "
            "or GitLab, in the form https://github.com/OWNER/NAME."
        )
    buttons = {"notebook_interface": "jupyterlab", "binderhub_url": "https://mybinder.org"}
    if found[2] == "github":  # Colab opens notebooks from nowhere else
        buttons["colab_url"] = "https://colab.research.google.com"
    return {
        "repository_url": found[1],
        "repository_branch": BRANCH,
        "use_repository_button": True,
        "launch_buttons": buttons,
    }


def _configure(app: Sphinx, config: Config) -> None:
    config.html_theme_options.update(theme_options())


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("config-inited", _configure)
    return {"parallel_read_safe": True}
