import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.app.service.conftest import KEYS
from tests.browser import WIDE
from tests.servers import require

REPORT_POLICY = "addEventListener('securitypolicyviolation', (e) => reportError(new Error(e.violatedDirective)))"


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session: while Playwright runs, no other test can start an event loop."""
    require(program := shutil.which("chromium"), "Chromium (Debian: chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """`visit(server, path, key)` opens the page in a new profile.

    Whatever a test then does, the page fetches nothing from elsewhere, and no script fails or is injected.
    """
    contexts, faults = [], []

    def visit(server, path="", key=None, also=()):
        contexts.append(context := browser.new_context(locale="en-US", viewport=WIDE))
        allowed = (server.url, f"blob:{server.url}", *also)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("dialog", lambda dialog: dialog.accept() if dialog.type == "beforeunload" else faults.append(dialog))
        context.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        context.add_init_script(REPORT_POLICY)
        if key:
            context.add_init_script(f"origin === {server.url!r} && sessionStorage.setItem('key', {key!r})")
        page = context.new_page()
        page.open = lambda path: page.goto(f"{server.url}/#/{path}")
        page.open(path)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, team):
    """Alice's, on the shared server. `page.open("data/ID")` goes to a screen."""
    return visit(team, key=KEYS["alice"])
