"""The page in Chromium, on a real server."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.app.cli.test_requests import DATES, JANUARY
from tests.app.service.conftest import KEYS, UNITS
from tests.conftest import SALES
from tests.servers import require
from tests.standin import python
from tests.tables import customers

BY_REGION = "result = df.groupby('region')['units'].sum()"
MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    require(program := shutil.which("chromium"), "Chromium (Debian: chromium)")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visitor(browser, team):
    """Whatever a test does, the page fetches nothing from elsewhere, and no script fails or is injected."""
    page, faults = browser.new_context(locale="en-US").new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog))
    page.on("request", lambda sent: sent.url.removeprefix("blob:").startswith(team.url) or faults.append(sent.url))
    page.model = team.model
    page.goto(team.url)
    yield page
    page.context.close()
    assert faults == []


@pytest.fixture
def page(visitor):
    sign_in(visitor, KEYS["alice"])
    return visitor


def sign_in(page, key):
    page.get_by_label("Key").fill(key)
    page.keyboard.press("Enter")


def choose(page, name="sales.csv", content=SALES):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content.encode()})


def ask(page, question, box="Your question"):
    page.get_by_label(box).fill(question)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(question)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def visit(page, name):
    """The click returns before the page changes, so wait until the old view is gone."""
    old = page.locator("main h1").element_handle()
    page.get_by_role("link", name=name, exact=True).first.click()
    old.wait_for_element_state("hidden")


def accessible(page):
    expect(page.get_by_text("Loading…")).to_have_count(0)
    found = Axe().run(page, options={"iframes": False}).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_signing_in_and_out(visitor):
    sign_in(visitor, "wrong")
    expect(visitor.get_by_role("alert")).to_contain_text("not known")
    accessible(visitor)
    sign_in(visitor, KEYS["bob"])
    expect(visitor.locator("h1")).to_have_text("Ask your data")
    accessible(visitor)
    press(visitor, "Sign out")
    expect(visitor.locator("h1")).to_have_text("Sign in")


def test_upload_ask_follow_up_save_and_replay_on_a_new_version(page):
    choose(page)
    expect(page.get_by_role("columnheader").nth(2)).to_contain_text("unitsnumber1 – 10")
    accessible(page)
    data = page.url
    ask(page, "How many units were sold?")
    expect(page.locator(".figure")).to_have_text("25")
    expect(page.locator(".verdict")).to_contain_text("Verified")

    page.model.script(BY_REGION)
    ask(page, "by region", "Follow up")
    page.get_by_role("button", name="units").dblclick()  # the second press comes while the first one's rows load
    expect(page.locator(".answer td")).to_have_text(["West", "5", "North", "7", "East", "13"])
    page.get_by_role("button", name="units").press("Enter")
    expect(page.locator(".answer td")).to_have_text(["East", "13", "North", "7", "West", "5"])
    for label, ending in (("Excel", ".xlsx"), ("Notebook", ".ipynb")):
        with page.expect_download() as saved:
            press(page, label)
        assert saved.value.suggested_filename.endswith(ending)
    press(page, "Save to the board")
    expect(page.get_by_text("Saved.")).to_be_visible()
    accessible(page)

    page.goto(f"{data}/versions")
    expect(page.get_by_text("Drop the new version")).to_be_visible()
    choose(page, content=f"{SALES}South,Pen,99,1\n")
    expect(page.get_by_text(re.compile("^Version 2"))).to_be_visible()
    page.model.script()
    visit(page, "Board")
    expect(page.locator(".tile").first).to_contain_text("South99")
    assert page.model.requests == []
    accessible(page)


def test_progress_is_live_and_survives_a_reload(page, hold):
    coder = hold(python(UNITS))
    replies = iter([lambda _: python("result = len(df)"), coder])
    page.model.script(
        UNITS,
        planner=["Count rows.", "Sum units."],
        coder=lambda prompt: next(replies)(prompt),
        verifier=["No", "Yes"],
        router="Step 1",
    )
    choose(page)
    ask(page, "How many units were sold?")
    coder.wait()
    for _ in range(2):
        expect(page.locator(".plan del")).to_have_text("Count rows.")
        expect(page.locator(".plan li").last).to_have_text("Sum units.")
        expect(page.locator("[aria-current=step]")).to_have_text("Code and run")
        page.reload()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    accessible(page)
    coder.released.set()
    expect(page.locator(".figure")).to_have_text("25")
    expect(page.locator(".plan li")).to_have_count(2)


def test_cancel_history_and_editing_a_script(page, hold):
    page.model.script(UNITS, planner=hold("Never."))
    choose(page)
    ask(page, "How many units, slowly?")
    press(page, "Cancel")
    expect(page.locator(".verdict")).to_contain_text("Cancelled")
    page.model.script(UNITS)
    press(page, "Ask again")
    press(page, "Edit and run")
    page.get_by_label("Your script").fill("result = int(df['units'].max())")
    press(page, "Run it")
    expect(page.locator(".figure")).to_have_text("10")
    expect(page.locator(".verdict")).to_contain_text("Not verified")
    visit(page, "History")
    expect(page.locator(".items .badge").nth(2)).to_have_text("Cancelled")
    accessible(page)


def test_a_doubt_is_settled_on_the_page_and_a_follow_up_names_its_version(page, hold):
    choose(page, "days.csv", DATES)
    expect(page.locator(".doubts")).to_contain_text("day")
    expect(page.locator("main")).not_to_contain_text(re.compile("--date-order|date_order|/v1/"))
    accessible(page)
    data = page.url
    page.model.script(JANUARY, planner=hold("Never."))
    page.get_by_label("Dates such as").select_option("mdy")
    ask(page, "January's amount?")
    press(page, "Cancel")
    expect(page.locator(".verdict")).to_contain_text("Cancelled")
    page.model.script(JANUARY)
    press(page, "Ask again")
    expect(page.locator(".figure")).to_have_text("100")
    expect(page.locator(".crumbs")).to_contain_text("Version 1")
    first = page.url

    page.goto(data)
    page.get_by_text("Reading options", exact=True).click()
    page.locator("details").get_by_label("Dates such as").select_option("dmy")
    press(page, "Apply")
    expect(page.get_by_text(re.compile("^Version 2"))).to_be_visible()
    expect(page.locator(".doubts")).to_have_count(0)
    page.goto(first)
    ask(page, "once more", "Follow up")
    expect(page.locator(".figure")).to_have_text("4,020")
    expect(page.locator(".crumbs")).to_contain_text("Version 2; the run before had version 1")

    page.goto(data)
    page.get_by_text("Reading options", exact=True).click()
    page.get_by_label("Recipe").fill("{")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("The recipe is not valid")
    page.get_by_label("Recipe").fill('{"version": 1, "tables": [{"columns": [{"name": "amount", "type": "text"}]}]}')
    press(page, "Apply")
    expect(page.get_by_role("columnheader").nth(1)).to_contain_text("amounttext")


def test_the_answer_shows_while_it_is_checked_and_then_its_assumptions(page, hold):
    verifier = hold("Yes")
    page.model.script(f"{UNITS}\nassume('Returns are counted.', otherwise=21)", verifier=verifier)
    choose(page)
    ask(page, "How many units were sold?")
    expect(page.locator(".early")).to_contain_text(re.compile("Being checked.*25", re.DOTALL))
    accessible(page)
    verifier.released.set()
    expect(page.locator(".assumed li")).to_have_text("Returns are counted. Otherwise: 21")
    expect(page.locator(".early")).to_have_count(0)


def test_a_name_that_the_data_lacks_is_said_before_the_zero(page):
    page.model.script("result = int(df[df.region == 'Paris'].units.sum())")
    choose(page)
    ask(page, "How many units were sold in Paris?")
    expect(page.locator(".answer p").first).to_contain_text(re.compile("has no.*Paris"))
    expect(page.locator(".answer .figure")).to_have_text("0")


def test_markup_stays_text_in_the_dark_in_japanese_on_a_narrow_screen(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.model.script(f"result = df.groupby({MARKUP!r})['n'].sum()\nresult.plot.bar()  # {MARKUP}", planner=MARKUP)
    press(page, "Dark")
    press(page, "日本語")
    expect(page.locator("h1")).to_have_text("データに質問する")
    choose(page, f"{MARKUP}.csv", f"{MARKUP},n\n<b>a</b>,1\n{MARKUP},2\n")
    expect(page.locator("h1")).to_have_text(f"{MARKUP}.csv")
    expect(page.get_by_role("cell", name="<b>a</b>")).to_be_visible()
    accessible(page)
    visit(page, "メモ")
    page.get_by_label("用語やルール").fill(MARKUP)
    press(page, "メモを追加")
    expect(page.locator(".items .text")).to_have_text(MARKUP)
    accessible(page)
    visit(page, "質問")
    page.get_by_role("textbox", name="質問", exact=True).fill(MARKUP)
    press(page, "質問する")
    expect(page.locator(".plan li")).to_have_text(MARKUP)
    expect(page.locator(".answer td").nth(2)).to_have_text(MARKUP)
    expect(page.locator("img.chart")).to_be_visible()
    expect(page.locator("main b, main img:not(.chart)")).to_have_count(0)
    accessible(page)


def test_a_report_and_a_prediction_model(page):
    choose(page, "customers.csv", customers().to_csv(index=False))
    code = "result = df.groupby('plan')['months'].count()"
    page.model.script(
        code, splitter="1. How many are on each plan?", writer=f"- [1] Plans differ {MARKUP[:9]}.", engineer=""
    )
    page.get_by_label("Your question").fill("Who are they?")
    press(page, "Write a report")
    expect(page.locator(".claims")).to_contain_text(f"Plans differ {MARKUP[:9]}. [1]")
    expect(page.locator("img.chart")).to_be_visible()
    accessible(page)

    visit(page, "Models")
    expect(page.locator("h1")).to_have_text("Prediction models")
    visit(page, "customers.csv")
    page.get_by_label("The column to predict").select_option("left")
    page.get_by_label("Seconds of training").fill("3")
    accessible(page)
    press(page, "Build the model")
    expect(page.locator(".figure")).to_contain_text("ROC-AUC 0.")
    expect(page.frame_locator("iframe").get_by_text("Leaderboard")).to_be_visible()
    choose(page, "new.csv", "plan,fee\nbasic,3\n")
    expect(page.get_by_role("alert")).to_contain_text("'months'")
    choose(page, "new.csv", "months,plan,fee,shoe\n1,basic,30,0\n59,plus,30,0\n")
    expect(page.locator("main td:first-child")).to_have_text(["yes", "no"])
    accessible(page)
