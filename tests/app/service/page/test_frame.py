"""The frame around every screen, and the files that it is made of."""

from playwright.sync_api import expect

from app.http.page import FOLDER
from tests.app.service.conftest import KEYS
from tests.browser import accessible


def test_signing_in_and_out_by_key(visit, team):
    page = visit(team, "history")
    page.get_by_label("Key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not known")
    accessible(page, "sign-in")
    page.get_by_label("Key").fill(KEYS["bob"])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("History")
    page.open("runs/..%2Fdatasets")
    expect(page.locator("h1")).to_have_text("There is no such page")


def test_the_reference_of_the_api_needs_no_internet(visit, team):
    page = visit(team, "nowhere")
    page.goto(f"{team.url}/docs")
    page.get_by_text("Ask a question", exact=True).click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()


def test_only_the_embedded_page_may_be_framed(alice):
    policies = {path: alice.get(path).headers["Content-Security-Policy"] for path in ("/", "/docs", "/embed")}
    assert [path for path, policy in policies.items() if "frame-ancestors 'none'" not in policy] == ["/embed"]
    assert "unsafe" not in policies["/"]


def test_no_line_is_long():
    """The formatter leaves templates and comments as they are."""
    scripts = [path for path in FOLDER.rglob("*.js") if path.parent.name != "vendor"]
    lines = [(path.name, *line) for path in scripts for line in enumerate(path.read_text("utf-8").splitlines(), 1)]
    assert [(name, number) for name, number, line in lines if len(line) > 120] == []
