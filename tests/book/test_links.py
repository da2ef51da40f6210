"""Every link and picture in the built pages leads to something."""

from functools import cache
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname

import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.browser  # it needs the built site


@cache
def parse(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@cache
def anchors(path):
    return {element["id"] for element in parse(path).find_all(id=True)}


def lands(address):
    path = Path(url2pathname(address.path))
    if not path.is_file():
        return False
    return not address.fragment or unquote(address.fragment) in anchors(path)


def test_internal_links_and_anchors_land(site):
    links = [
        (page.name, urlsplit(urljoin(page.as_uri(), element.get("href") or element["src"])))
        for page in (site / "book").rglob("*.html")
        for element in parse(page).select("article :is(a[href], img[src]), nav a[href]")
    ]
    internal = [(name, address) for name, address in links if address.scheme == "file"]
    assert internal
    assert [(name, address.geturl()) for name, address in internal if not lands(address)] == []
