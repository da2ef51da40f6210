"""A reader's hands, for tests of hands-on figures."""

import json

import numpy as np
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from marslite.widgets.markup import figures
from tools.lab import PATIENCE

FINGER_RESTS = 100  # milliseconds


def open_with(page, site, served, markup):
    """Open the Playground's page, with other content in the Playground's place."""
    shell = BeautifulSoup((site / "book/playground.html").read_bytes(), "html.parser")
    shell.select_one("article.bd-article").string = "CONTENT"
    body = str(shell).replace("CONTENT", f"<section>{markup}</section>")
    page.route("**/made.html", lambda route: route.fulfill(body=body, content_type="text/html"))
    page.goto(f"{served}book/made.html")
    return page


class Figure:
    """One figure on the screen."""

    def __init__(self, page, position=0, *, root=None):
        self.page, self.root = page, root or page.locator(".hands-on").nth(position)

    def pixel(self, x, y=None, plot=0):
        frame = self.root.locator(".ho-frame").nth(plot)
        frame.evaluate("frame => frame.scrollIntoView({block: 'center', behavior: 'instant'})")
        box, view = frame.bounding_box(), json.loads(frame.get_attribute("data-view"))
        across = np.interp(x, view["x"]["ends"], [0, 1])
        down = 0.5 if y is None else np.interp(y, view["y"]["ends"], [1, 0])
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, start, end, plot=0):
        self.page.mouse.move(*self.pixel(*start, plot=plot))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end, plot=plot), steps=4)
        self.page.mouse.up()
        self.settle()

    def touch(self, *pixels):
        session = self.page.context.new_cdp_session(self.page)
        for k, (across, down) in enumerate(pixels):
            event = {"type": "touchMove" if k else "touchStart"}
            session.send(
                "Input.dispatchTouchEvent", event | {"touchPoints": [{"x": across, "y": down}]}
            )
        if len(pixels) > 1:  # rest before lifting: after a fling, the next tap would only stop it
            self.page.wait_for_timeout(FINGER_RESTS)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()
        self.settle()

    def click(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def press(self, name, *keys):
        self.root.get_by_role("slider", name=name, exact=True).focus()
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.root).not_to_have_attribute("aria-busy", "true", timeout=PATIENCE * 1000)
        expect(self.root.get_by_role("status")).to_be_empty()

    def place(self, name):
        handle = self.root.get_by_role("slider", name=name, exact=True)
        return [track["at"] for track in json.loads(handle.get_attribute("data-tracks")).values()]

    def shows(self, label, value):
        number = self.root.locator(
            f".ho-scene [data-label={json.dumps(label, ensure_ascii=False)}] b"
        )
        expect(number).to_have_text(value if isinstance(value, str) else figures(value))
