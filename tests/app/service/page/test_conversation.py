"""A conversation in Chromium, on a real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.app.service.conftest import UNITS
from tests.browser import MARKUP, NARROW, accessible, ask, pick, press
from tests.standin import python

BY_REGION = "result = df.groupby('region')['units'].sum()"
QUESTION = "How many units were sold?"


@pytest.fixture
def dataset(alice, sales):
    return alice.upload(sales).json()["id"]


@pytest.fixture
def opened(page, alice, dataset):
    """Ask over HTTP, and open the run. Returns its turn."""

    def opened(query=QUESTION):
        page.open(f"runs/{alice.start(query, dataset=dataset)}")
        return page.get_by_role("article", name=query, exact=True)

    return opened


def status(turn):
    return turn.locator(".verdict .badge").first


def test_answers_show_before_their_status_and_follow_ups_stay_on_the_page(page, team, opened, hold, alice, dataset):
    coder, verifier = hold(python(f"df = df[df.units > 0]\n{UNITS}")), hold("Yes")
    scripts, verdicts = iter([lambda _: python("result = len(df)"), coder]), iter([lambda _: "No", verifier])
    team.model.script(
        UNITS,
        planner=["Count rows.", "Sum units."],
        coder=lambda prompt: next(scripts)(prompt),
        verifier=lambda prompt: next(verdicts)(prompt),
        router="Step 1",
    )
    first = opened()
    coder.wait()
    page.reload()
    expect(first.locator(".plan del")).to_have_text("Count rows.")
    expect(first.locator("[aria-current=step]")).to_have_text("Code and run")
    coder.released.set()
    expect(first.locator(".early")).to_contain_text(re.compile("Being checked.*25", re.DOTALL))
    page.get_by_role("textbox", name="Follow up").fill("by region")
    press(page, "日本語")
    expect(page.get_by_role("textbox", name="続けて質問")).to_have_value("by region")
    press(page, "English")
    page.get_by_role("textbox", name="Follow up").press("Enter")
    expect(page.get_by_text("It will be sent as soon as")).to_be_visible()
    accessible(page, "live")

    team.model.replies |= {"coder": python(BY_REGION), "checker": python(BY_REGION), "verifier": "Yes"}
    verifier.released.set()
    second = page.get_by_role("article", name="by region")
    expect(status(second)).to_have_text("Verified")
    expect(first.locator(".figure")).to_have_text("25")
    expect(first).to_contain_text("sales.csv · Version 1")
    expect(page.get_by_role("textbox", name="Follow up")).to_be_focused()
    second.get_by_role("button", name="units").dblclick()
    expect(second.locator(".answer td")).to_have_text(["West", "5", "North", "7", "East", "13"])
    first.get_by_text("How this was computed").press("Enter")
    expect(first.locator(".flow li")).to_have_text("Line 1: filter kept 5 of 5 rows.df = df[df.units > 0]")
    for place, label, name in ((second, "Excel", "result.xlsx"), (first, "Notebook", "notebook.ipynb")):
        with page.expect_download() as saved:
            press(place, label)
        assert saved.value.suggested_filename == name
    accessible(page, "conversation")

    alice.upload(("sales.csv", b"region,units\nSouth,99\n"), to=f"/v1/datasets/{dataset}/versions")
    team.model.script(UNITS)
    pick(first, "More for this answer", "Follow up on this answer")
    third = ask(page, "yet one more", "Follow up")
    expect(third).to_contain_text(re.compile(f"Follows: {QUESTION[:-1]}.*99.*Version 2.*had version 1", re.DOTALL))

    page.get_by_role("link", name="History").click()
    page.get_by_role("searchbox").fill("YET one mo")
    expect(page.locator(".history-group")).to_have_text([re.compile(f"sales.csv.*{QUESTION[:-1]}.*3 questions")])
    accessible(page, "history")
    page.get_by_role("link", name=QUESTION).press("Enter")
    expect(page.get_by_role("article")).to_have_count(3)
    expect(third).to_be_in_viewport()


def test_an_assumption_is_a_choice(page, team, opened, alice, dataset):
    other = "df[df['product'] != 'Ink'].groupby('region')['units'].sum()"
    team.model.script(f"{BY_REGION}\nassume('Ink counts as a unit.', otherwise={other})")
    first = opened("Units by region?")
    expect(first.locator(".choice mark")).to_have_text(["13", "5", "10", "4"])
    accessible(page, "choice")

    def definitions():
        return [each["text"] for each in alice.get(f"/v1/datasets/{dataset}/definitions").json()["items"]]

    press(first, "Keep as the definition")
    expect(first).to_contain_text("Kept as the definition")
    assert definitions() == ["Ink counts as a unit."]
    press(page, "Undo")
    expect(first).to_contain_text("Keep as the definition")
    assert definitions() == []

    team.model.script(f"result = {other}")
    press(first, "Use this reading")
    second = page.get_by_role("article").nth(1)
    expect(second).to_contain_text("This answer takes the reading that you chose.")
    expect(second.locator(".answer td").nth(1)).to_have_text("10")
    assert "not this one: Ink counts as a unit." in team.model.prompts("checker")[0]


def test_a_reading_that_only_the_check_brought_out_can_be_taken_and_kept(page, team, opened, alice, dataset):
    cheapest = "result = df.groupby('product')['price'].min().idxmin()"
    dearest = "result = (df.units * df.price).groupby(df['product']).sum().idxmax()"
    examiner = "Verdict: both\nA reads: the lowest price.\nB reads: the most money."
    team.model.script(cheapest, checker=[python(dearest), python(cheapest)], examiner=examiner)
    first = opened("Which product is best?")
    expect(first.locator(".side")).to_have_text([re.compile("lowest price.*Pen"), re.compile("most money.*Ink")])
    team.model.script(dearest)
    press(first, "Use this reading")
    second = page.get_by_role("article", name="Use this reading instead: the most money.")
    press(second, "Keep as the definition")
    expect(second).to_contain_text("Kept as the definition")
    [kept] = alice.get(f"/v1/datasets/{dataset}/definitions").json()["items"]
    assert kept["text"] == "the most money."


def test_answers_that_disagree_stand_side_by_side(page, team, opened):
    checker = python("result = df[df['product'] != 'Pad'].groupby('region')['units'].max()")
    team.model.script(BY_REGION, checker=checker, examiner="I cannot tell.")
    first = opened("Units by region?")
    ours, theirs = first.locator(".side").nth(0), first.locator(".side").nth(1)
    expect(ours.locator("mark")).to_have_text(["13", "North", "7", "5"])
    expect(theirs.locator("mark")).to_have_text(["10", "4"])
    expect(status(first)).to_have_text("Not verified")
    accessible(page, "disagreement")


def test_a_name_that_the_data_lacks_is_said_before_the_zero(team, opened):
    team.model.script("result = int(df[df.region == 'Paris'].units.sum())")
    first = opened("How many units were sold in Paris?")
    expect(status(first)).to_be_visible()
    expect(first.locator(".answer > *")).to_have_text([re.compile("has no.*Paris"), "0"])


def test_an_outage_is_named_with_a_retry(page, team, opened):
    team.model.script(UNITS, verifier=500)
    first = opened()
    expect(first).to_contain_text(re.compile("the model failed, so this answer is not fully checked.*25", re.DOTALL))
    first.get_by_text("How this was computed").click()
    expect(first.locator(".checks .missed")).to_contain_text("Further checks could not be made")

    team.model.script(UNITS, planner=500)
    second = ask(page, "by region", "Follow up")
    expect(second).to_contain_text(re.compile("the model failed, so there is no answer.*kept failing", re.DOTALL))
    expect(page.locator("main")).not_to_contain_text(re.compile("other words|more exactly"))
    accessible(page, "outage")
    team.model.script(BY_REGION)
    press(second, "Try again")
    expect(status(page.get_by_role("article").nth(2))).to_have_text("Verified")


def test_an_edited_script_shows_its_typo_its_printout_and_its_svg(page, opened):
    def run(turn, script):
        press(turn, "Edit and run")
        turn.get_by_label("Your script").fill(script)
        press(turn, "Run it")

    first, turns = opened(), page.get_by_role("article")
    first.get_by_text("How this was computed").click()
    run(first, "print('rows:', len(df))\nresult = df['units'].summ()")
    expect(turns.nth(1).locator(".numbered mark")).to_have_text("result = df['units'].summ()")
    expect(turns.nth(1)).to_contain_text(re.compile("Mend it.*Line 2.*rows: 5", re.DOTALL))
    accessible(page, "typo")

    run(turns.nth(1), f"print('hello')\ndf.units.plot()\nplt.axhline(4)\nplt.savefig('units.svg')\n{UNITS}")
    expect(turns.nth(2).locator("pre")).to_have_text("hello")
    expect(turns.nth(2).locator("img.picture")).not_to_have_js_property("naturalWidth", 0)


def test_a_run_whose_data_set_is_gone_offers_nothing_dead(page, alice, dataset):
    run = alice.ask(dataset=dataset).json()
    alice.delete(f"/v1/datasets/{dataset}")
    page.open(f"runs/{run['id']}")
    expect(page.locator("main")).to_contain_text(re.compile("Its data set has been deleted.*25", re.DOTALL))
    page.get_by_text("How this was computed").click()
    expect(page.locator(".numbered")).to_contain_text(UNITS)
    offered = page.locator("main").get_by_role("button", name=re.compile("Ask|Save|Edit|Program|Notebook"))
    expect(offered.or_(page.locator("main").get_by_role("link"))).to_have_count(0)
    accessible(page, "gone")
    press(page, "More for this answer")
    expect(page.get_by_role("menuitem")).to_have_text(["Delete this answer"])
    page.keyboard.press("Enter")
    press(page.get_by_role("dialog"), "Delete")
    expect(page.locator("h1")).to_have_text("History")
    page.open(f"runs/{run['id']}")
    expect(page.locator("main")).to_contain_text("It has been deleted")


def test_cancel_works_with_six_tabs_on_running_runs(page, team, alice, dataset, hold):
    team.model.script(UNITS, planner=hold("Never."))
    run = alice.start(dataset=dataset)
    tabs = [page, *(page.context.new_page() for _ in range(5))]
    for tab in tabs:
        tab.goto(f"{team.url}/#/runs/{run}")
        expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    press(tabs[-1], "Cancel")
    for tab in tabs:
        expect(status(tab)).to_have_text("Cancelled")
    team.model.script(UNITS)
    press(tabs[-1], "Ask again")
    expect(tabs[-1].locator(".figure")).to_have_text("25")


def test_a_chart_is_interactive_and_its_text_stays_text(page, team, alice):
    data = f"地域,{MARKUP}\n東京,1200.5\n<b>大阪</b>,800\n{MARKUP},9007199254740993e-13\n"
    code = f"result = df.set_index('地域')[{MARKUP!r}]\nresult.plot.bar(title='地域別の売上')"
    team.model.script(code, planner=MARKUP)
    page.set_viewport_size(NARROW)
    press(page, "Dark")
    page.open(f"runs/{alice.ask(MARKUP, ('sales.csv', data.encode())).json()['id']}")
    chart = page.locator(".chart")
    chart.locator(".mark-rect path").first.hover()
    expect(page.get_by_role("tooltip")).to_have_text(f"東京{MARKUP}: 1,200.5")
    page.mouse.move(0, 0)
    expect(page.get_by_role("tooltip")).to_have_count(0)
    for key in ("ArrowLeft", "ArrowLeft"):
        chart.get_by_role("img").press(key)
    expect(page.get_by_role("tooltip")).to_have_text(f"<b>大阪</b>{MARKUP}: 800")
    expect(chart.locator("svg.marks")).to_have_css("background-color", "rgb(28, 29, 34)")
    team.model.script()
    chart.get_by_label("Type of chart").select_option("Pie")
    expect(chart.locator(".mark-arc path")).to_have_count(3)
    for form, mark in (("PNG", b"\x89PNG"), ("SVG", "&lt;b&gt;大阪".encode())):
        with page.expect_download() as saved:
            pick(chart, "Save the chart", form)
        assert mark in saved.value.path().read_bytes()
    accessible(page, "chart")
    chart.get_by_label("Type of chart").select_option("As the script drew it")
    expect(chart.locator("img.picture")).to_be_visible()
    expect(page.locator("main b, main img:not(.picture)")).to_have_count(0)
    assert team.model.requests == []

    team.model.script("plt.hist([0, 0.1, 0.5, 0.9], bins=3)\nresult = {'postal code': 1000005, 'rows': len(df)}")
    spread = ask(page, "the spread", "Follow up")
    expect(spread.locator(".figures dd")).to_have_text(["1000005", "3"])
    spread.locator(".mark-rect path").first.hover()
    expect(page.get_by_role("tooltip")).to_have_text("0.0 – 0.32")


def test_a_long_table_is_paged_with_its_numbers_whole_and_charted_only_if_it_suits(page, team, opened):
    loaded = []
    page.on("request", lambda sent: loaded.append(sent.url))
    columns = "'id': [9007199254740993 + n for n in range(150)], 'zip': 1000005, 'east': 139.767125"
    team.model.script(f"result = pd.DataFrame({{{columns}, 'n': range(len(df), len(df) + 150)}})")
    first = opened("List them.")
    expect(status(first)).to_be_visible()
    expect(first.locator(".answer tbody tr").first).to_have_text("90071992547409931000005139.7671255")
    press(first, "Next")
    expect(first).to_contain_text("Rows 101–150 of 150")
    press(first, "n")
    expect(first.locator(".answer td").nth(3)).to_have_text("154")
    assert [url for url in loaded if "vega" in url] == []

    days = "pd.date_range('2024-01-01', periods=200, name='day', tz='Asia/Tokyo')"
    team.model.script(f"result = pd.Series(range(200), {days}, name='n') + len(df)")
    expect(ask(page, "each day", "Follow up").locator(".mark-symbol path")).to_have_count(200)
    team.model.script("result = pd.DataFrame({'rank': [1, 2, 3], 'shop': ['Kita', 'Nishi', 'Chuo'], 'n': len(df)})")
    expect(ask(page, "ranked", "Follow up").locator(".chart")).to_contain_text("KitaNishiChuo")


def test_a_report_cites_its_findings(page, team, alice, dataset):
    team.model.script(BY_REGION, splitter="1. Units by region?", writer=f"- [1] Regions differ {MARKUP[:9]}.")
    report = alice.post("/v1/reports", json={"query": "What sells?", "dataset": dataset}).json()
    page.open(f"runs/{report['id']}")
    expect(page.locator(".claims")).to_contain_text(f"Regions differ {MARKUP[:9]}. [1]")
    press(page, "Finding 1")
    expect(page.locator(".finding")).to_be_focused()
    expect(page.locator(".finding .mark-rect path")).to_have_count(3)
    with page.expect_download() as saved:
        press(page, "Markdown")
    assert "data:image/png" in saved.value.path().read_text()
    accessible(page, "report")
