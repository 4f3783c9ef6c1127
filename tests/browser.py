"""What tests of the page do in Chromium. Their fixtures are in tests/app/service/page/conftest.py."""

import functools
import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.conftest import SALES

MARKUP = "<img src=x onerror=alert(1)>"
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
expect.set_options(timeout=30_000)
_axe = functools.cache(Axe)


def press(place, name):
    place.get_by_role("button", name=name, exact=True).first.click()


def pick(place, menu, item):
    press(place, menu)
    place.get_by_role("menuitem", name=item, exact=True).click()


def choose(page, name="sales.csv", content=SALES):
    content = content if isinstance(content, bytes) else content.encode()
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def ask(page, question, box="Your question"):
    """Returns its turn of the conversation."""
    page.get_by_role("textbox", name=box, exact=True).fill(question)
    page.keyboard.press("Enter")
    turn = page.get_by_role("article", name=question, exact=True).last
    expect(turn).to_be_visible()
    return turn


def accessible(page, name=None):
    """With PAGE_PICTURES set to a folder, a named screen is also pictured there in each of its looks."""
    expect(page.locator(".loading, .canvas:not([hidden]) > :empty")).to_have_count(0)
    found = _axe().run(page, options={"iframes": False, "resultTypes": ["violations"]}).response["violations"]
    serious = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    assert not serious, serious
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "The page scrolls sideways."
    if name and (folder := os.environ.get("PAGE_PICTURES")):
        _picture(page, Path(folder, name))


def _picture(page, stem):
    """As it is, and in the other language and theme; each wide and narrow."""
    size = page.viewport_size
    for _ in range(2):
        for width, viewport in (("wide", WIDE), ("narrow", NARROW)):
            page.set_viewport_size(viewport)
            page.wait_for_timeout(300)
            page.set_viewport_size(viewport | {"height": page.evaluate("document.documentElement.scrollHeight")})
            page.wait_for_timeout(400)
            look = page.evaluate("(({lang, dataset}) => `${lang}-${dataset.theme}`)(document.documentElement)")
            page.screenshot(path=f"{stem}-{look}-{width}.png")
        page.locator(".top > .row > button").evaluate_all("all => all.slice(0, 2).forEach(each => each.click())")
        page.wait_for_timeout(300)
    page.set_viewport_size(size)
