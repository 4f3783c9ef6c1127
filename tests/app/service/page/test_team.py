"""Signing in at a real OpenID provider, sharing, and the administrator's page."""

import os

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from tests.app.service.team.conftest import SALES, SCRIPT, made
from tests.browser import MARKUP, accessible, press
from tests.servers import Server
from tests.standin import StandIn

QUESTION = "Which units did North sell?"
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:authlib")  # of the provider
PEOPLE = [
    User(sub="u-1", claims={"name": "Data Lead", "email": "lead@example.com", "groups": ["Admins"]}),
    User(sub="u-2", claims={"name": MARKUP, "email": "analyst@example.com", "groups": ["Sales"]}),
]


@pytest.fixture(scope="module")
def office(tmp_path_factory, no_settings_of_the_developer):
    folder, model = tmp_path_factory.mktemp("office"), StandIn()
    model.script(SCRIPT)
    with run_server_in_thread(require_nonce=True, user_claims=PEOPLE) as provider:
        settings = {
            "OPENAI_MODEL": "stand-in",
            "OPENAI_BASE_URL": model.url,
            "DSSTAR_HOME": str(folder / "home"),
            "DSSTAR_API_KEYS": "ci:ci-secret",
            "DSSTAR_OIDC_ISSUER": f"http://localhost:{provider.server_port}",
            "DSSTAR_OIDC_AUDIENCE": "dsstar",
            "DSSTAR_OIDC_CLIENT_SECRET": "client-secret",
            "DSSTAR_ADMINS": "group:Admins",
            "DSSTAR_INPUT_PRICE": "2.5",
            "DSSTAR_MONTHLY_TOKENS": "2000",
        }
        server = Server({**os.environ, **settings}, folder)
        server.issuer = settings["DSSTAR_OIDC_ISSUER"]
        yield server
        server.kill()
    model.close()


@pytest.fixture
def arrive(visit, office):
    def arrive(path=""):
        page = visit(office, path, also=[office.issuer, "https://"])
        page.route("https://**", lambda route: route.abort())  # the provider's form names a style sheet on the web
        return page

    return arrive


def sign_in(page, subject):
    page.get_by_role("link", name="Sign in with your organization").click()
    page.locator(f"button[value={subject}]").click()
    expect(page.locator(".account-name")).to_be_visible()
    return page


def as_program(office, page):
    """A caller with the page's cookie."""
    caller = office.caller()
    caller.cookies.update({cookie["name"]: cookie["value"] for cookie in page.context.cookies(office.url)})
    caller.headers["X-DSStar-Way"] = "page"
    return caller


def test_signing_in_comes_back_to_the_same_place_and_signing_out_ends_the_session(office, arrive):
    page = arrive("history")
    page.get_by_role("link", name="Sign in with your organization").click()
    press(page, "Deny")
    expect(page.get_by_role("alert")).to_contain_text("The provider refused the sign-in (access_denied).")
    accessible(page, "sign-in")
    sign_in(page, "u-2")
    assert (page.url, page.evaluate("document.cookie")) == (f"{office.url}/#/history", "")
    expect(page.get_by_role("link", name="Admin")).to_have_count(0)

    session = as_program(office, page)
    assert session.get("/v1/me").json()["groups"] == ["group:Sales"]
    del session.headers["X-DSStar-Way"]  # as another site's form would be sent
    assert [session.upload(SALES).status_code, session.post("/auth/logout").status_code] == [403, 403]
    press(page, MARKUP)
    expect(page.get_by_role("dialog")).to_contain_text("0 of 2,000 tokens")
    accessible(page, "account")
    press(page, "Sign out")
    page.get_by_text("Use a key instead").click()
    assert session.get("/v1/me").status_code == 401
    page.get_by_label("Key").fill("ci-secret")
    press(page, "Sign in")
    expect(page.locator(".account-name")).to_have_text("ci")


def test_sharing_a_conversation_and_its_data_and_reading_it_all_in_the_audit_trail(office, arrive):
    lead, analyst = sign_in(arrive(), "u-1"), sign_in(arrive(), "u-2")
    program = as_program(office, lead)
    dataset = made(program.upload(SALES))
    run = made(program.ask(QUESTION, dataset=dataset))

    def share(path, name):
        lead.open(path)
        press(lead, "Share")
        lead.get_by_label("Person or group").fill(name)
        press(lead.get_by_role("dialog"), "Add")
        return lead.get_by_role("dialog")

    def sees(path, text):
        analyst.open(path)
        analyst.reload()
        expect(analyst.locator("main")).to_contain_text(text)

    dialog = share(f"runs/{run}", "analyst@example.com")
    expect(dialog.get_by_role("listitem").last).to_contain_text(MARKUP)
    sees(f"runs/{run}", "This shows data that is not shared with you.")
    with lead.expect_response("**/publication"):
        dialog.get_by_role("checkbox", name=QUESTION).check()
    accessible(lead, "share")
    sees(f"runs/{run}", "You may read this conversation")
    expect(analyst.get_by_role("row", name="North 3")).to_be_visible()
    press(dialog, "Close")

    dialog = share(f"data/{dataset}", "group:Sales")
    with lead.expect_response("**/members/*"):
        dialog.get_by_label("Role of Sales").select_option("editor")
    sees("", "sales.csv")
    press(dialog, "Stop sharing with Sales")
    expect(dialog.get_by_role("listitem")).to_have_count(1)
    sees(f"data/{dataset}", "There is no such data set.")
    press(dialog, "Close")

    lead.get_by_role("link", name="Admin").click()
    press(lead, "Budget of Data Lead")
    lead.get_by_label("Tokens a day").fill("400")
    accessible(lead, "budget")
    press(lead, "Save")
    expect(lead.get_by_role("row", name="Data Lead")).to_contain_text("440 of 400 tokens Used up")
    accessible(lead, "usage")
    assert program.ask(QUESTION, dataset=dataset).status_code == 429
    lead.get_by_role("link", name="Audit trail").click()
    expect(lead.get_by_role("row", name="Asked")).to_contain_text(QUESTION)
    expect(lead.get_by_text(f"A conversation, with {MARKUP} as viewer")).to_be_visible()
    accessible(lead, "audit")
    lead.get_by_role("combobox", name="Action").select_option("unshare")
    expect(lead.locator("tbody tr td:nth-child(5)")).to_have_text(["Sales"])
