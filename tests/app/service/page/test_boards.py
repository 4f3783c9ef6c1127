"""The screens of boards, and tiles in other sites' pages."""

import functools
import re
import threading
from datetime import date
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.app.service.conftest import UNITS
from tests.app.service.test_boards import BY_PRODUCT, IN_REGION, board_of, recipes, saved
from tests.app.service.test_versions import made
from tests.browser import MARKUP, accessible, pick, press
from tests.conftest import SALES

OVERVIEW = """\
df.groupby('region')['units'].sum().plot.bar(title='Units by region')
assume('Returns are counted.', otherwise=21)
result = {'units': int(df['units'].sum()), 'orders': len(df), 'largest': int(df['units'].max())}
"""
EVERY_UNIT = "result = df.loc[df.index.repeat(df['units'] * 6), ['region', 'product']].reset_index(drop=True)"
SINCE = "result = int(df.loc[df['day'] >= param('since', pd.Timestamp('2024-01-01')), 'units'].sum())"
TWO_PARTS = "result = {'total': int(df['units'].sum()), 'by region': df.groupby('region')['units'].sum()}"


def opened(page, alice, files=(("sales.csv", SALES),), **scripts):
    dataset = made(alice.upload(*files, name="Shop"))["id"]
    board, *_ = board_of(alice, dataset, **scripts)
    page.open(board.removeprefix("/v1/"))
    expect(page.locator(".tile .result")).to_have_count(len(scripts))
    return dataset, board


def tile(page, name):
    return page.get_by_role("region", name=name, exact=True)


def replays(page):
    """The replays that the page asks for from now on."""
    sent = []
    page.on("request", lambda request: "/replay?" in request.url and sent.append(request.url))
    return sent


def downloaded(page, place, item):
    with page.expect_download() as download:
        pick(place, "Download", item)
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig").splitlines()


def test_a_tile_shows_its_whole_answer_and_the_data_that_it_used(page, team, alice):
    files = [("sales_january.csv", SALES)]
    dataset, _ = opened(page, alice, files, Overview=OVERVIEW, Every_unit=EVERY_UNIT, Two_parts=TWO_PARTS)
    overview, long = tile(page, "Overview"), tile(page, "Every unit")
    expect(overview.locator(".figures dd")).to_have_text(["25", "5", "10"])
    expect(overview.get_by_role("img", name="Units by region")).to_be_visible()
    expect(overview).to_contain_text(re.compile("Returns are counted. Otherwise: 21.*Data as of .*Shop", re.DOTALL))
    expect(overview.get_by_role("link", name="Its run")).to_have_attribute("href", re.compile("^#/runs/"))
    for first in range(11, 121, 10):  # past the rows that came with the result
        long.get_by_role("button", name="Next").press("Enter")
        expect(long.get_by_role("status")).to_have_text(f"Rows {first}–{first + 9} of 150")
    expect(long.locator("tbody tr").last).to_have_text("NorthPad")
    whole = "The whole result (CSV)"
    assert downloaded(page, overview, whole) == ("Overview.csv", ["units,orders,largest", "25,5,10"])
    name, lines = downloaded(page, tile(page, "Two parts"), whole)
    assert (name, lines[0], lines[-1]) == ("Two parts.csv", "part,total,region,units", "by region,,West,5")
    assert "East" in "".join(downloaded(page, overview, "figure_1.data.csv")[1])
    press(overview, "Script")
    expect(page.get_by_role("dialog")).to_contain_text("plot.bar")
    page.keyboard.press("Escape")
    accessible(page, "board")

    team.model.script()
    made(alice.upload(("sales_february.csv", f"{SALES}South,Pen,99,1\n"), to=f"/v1/datasets/{dataset}/versions"))
    press(page, "Refresh")
    expect(overview.locator(".figures dd")).to_have_text(["124", "6", "99"])
    expect(overview.locator(".provenance")).to_contain_text("Version 2 · sales_february.csv")

    made(alice.upload(("sales_march.csv", SALES.splitlines()[0]), to=f"/v1/datasets/{dataset}/versions"))
    press(page, "Refresh")
    expect(overview).to_contain_text("no rows")
    expect(long.locator(".result > :first-child")).to_have_text("Not verified")
    expect(overview).not_to_contain_text(re.compile("Error|Traceback|124"))
    alice.delete(f"/v1/datasets/{dataset}")
    press(page, "Refresh")
    expect(overview).to_contain_text("Its data set has been deleted")
    assert team.model.requests == []


def test_filters_drive_their_tiles_and_tiles_are_arranged_by_keyboard(page, alice):
    opened(page, alice, Units=UNITS, Region=IN_REGION, Products=BY_PRODUCT)
    sent, names = replays(page), page.locator(".tile h2")
    page.get_by_role("combobox", name="region").select_option("North")
    expect(tile(page, "Region").locator(".figure")).to_have_text("7")
    expect(tile(page, "Products").locator("tbody td")).to_have_text(["Pad", "7"])
    assert len(sent) == 2
    least = page.get_by_role("textbox", name="least")
    least.fill("many")
    least.press("Enter")
    expect(tile(page, "Products").get_by_role("alert")).to_contain_text("least")
    expect(tile(page, "Products").locator("table")).to_have_count(0)
    least.fill("999")
    least.press("Enter")
    expect(tile(page, "Products").locator(".figure")).to_have_text("No rows")
    least.fill("")
    least.press("Enter")
    press(page, "Open with these filters")
    expect(page.get_by_role("combobox", name="region")).to_contain_text("Default: North")
    page.reload()
    expect(tile(page, "Region").locator(".figure")).to_have_text("7")
    accessible(page, "board-filters")

    def by_keyboard(item):
        page.keyboard.press("Enter")
        for _ in range(page.get_by_role("menuitem").all_inner_texts().index(item)):
            page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")

    sent.clear()
    page.get_by_role("button", name="Change the tile Units").focus()
    by_keyboard("Move later")
    expect(names).to_have_text(["Region", "Units", "Products"])
    by_keyboard("Wider")
    expect(tile(page, "Units")).to_have_attribute("data-width", "2")
    by_keyboard("Rename")
    page.get_by_role("dialog").get_by_label("Name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Region", MARKUP, "Products"])
    names.last.drag_to(names.first)
    expect(names).to_have_text(["Products", "Region", MARKUP])
    pick(tile(page, "Region"), "Change the tile Region", "Remove from the board")
    expect(names).to_have_text(["Products", MARKUP])
    expect(page.get_by_role("button", name=f"Change the tile {MARKUP}")).to_be_focused()
    assert sent == []
    press(page, "Undo")
    expect(names).to_have_count(3)
    page.reload()
    expect(names).to_have_text(["Products", "Region", MARKUP])
    expect(tile(page, MARKUP)).to_have_attribute("data-width", "2")


def test_a_date_is_picked_or_stays_relative(page, alice):
    days = f"day,units\n2024-01-05,1\n2024-03-05,20\n{date.today()},300\n"
    opened(page, alice, [("days.csv", days)], Since=SINCE)
    figure, since = page.locator(".tile .figure"), page.get_by_label("since", exact=True)
    expect(figure).to_have_text("321")
    since.press_sequentially("02012024")
    expect(figure).to_have_text("320")
    accessible(page, "board-date")
    press(page, "Write since relative to today")
    since.fill("today-30d")
    since.press("Enter")
    expect(figure).to_have_text("300")
    page.reload()
    expect(since).to_have_value("today-30d")
    press(page, "Reset")
    expect(figure).to_have_text("321")


def test_saving_twice_makes_one_tile_and_a_run_without_data_is_not_saved(page, alice):
    dataset = made(alice.upload(("sales.csv", SALES)))["id"]
    first, second = (made(alice.ask(query, dataset=dataset, effort="fast"))["id"] for query in ("Units?", "How many?"))
    page.open("board")  # as the first release had it
    press(page, "New board")
    page.get_by_role("dialog").get_by_label("Name").fill("Daily")
    page.keyboard.press("Enter")
    expect(page.get_by_text("There are no tiles yet.")).to_be_visible()
    daily = page.url
    page.open(f"runs/{first}")
    press(page, "Save to a board")
    page.get_by_role("combobox", name="Board").select_option(label="New board")
    page.get_by_label("Name of the new board").fill("Weekly")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved to Weekly.")).to_be_visible()
    press(page, "Save to a board")
    expect(page.get_by_label("Name of the tile")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_text("It is already on Weekly.")).to_be_visible()
    page.get_by_role("link", name="Open the board").last.click()
    expect(page.locator(".tile .figure")).to_have_text(["25"])
    pick(page, "Change the board", "Delete the board")
    press(page.get_by_role("dialog"), "Delete the board")
    expect(page.locator(".items a").first).to_have_text("Daily")
    page.goto(daily)
    press(page, "Add a saved analysis")
    press(page.get_by_role("dialog"), "Add")
    page.keyboard.press("Escape")
    expect(tile(page, "Units?").locator(".figure")).to_have_text("25")

    page.open(f"runs/{second}")
    press(page, "Save to a board")
    accessible(page, "board-save")
    alice.delete(f"/v1/datasets/{dataset}")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("deleted")
    assert "How many?" not in alice.get("/v1/analyses").text


@pytest.fixture
def site(tmp_path):
    """Another origin, which serves the files of its folder."""
    (folder := tmp_path / "site").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder))
    server.folder, server.url = folder, f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_token_shows_a_tile_in_other_pages_until_it_is_revoked(visit, start, environment, model, site):
    environment |= {"DSSTAR_API_KEYS": "carol:carol-secret", "DSSTAR_ALLOWED_ORIGINS": site.url}
    model.script(UNITS)
    server = start("serve")
    page = visit(server, key="carol-secret", also=(site.url,))
    with server.caller("carol-secret") as carol:
        dataset, board = opened(page, carol, Products=BY_PRODUCT)
        analysis, other = made(carol.get(board))["tiles"][0]["id"], saved(carol, dataset, "Units", UNITS)
        of_board = made(carol.post(f"{board}/tokens", json={}))["token"]
    pick(page, "Change the tile Products", "Use elsewhere")
    page.get_by_label("Where it will be used").fill("Intranet")
    page.keyboard.press("Enter")
    token = page.get_by_label("Token", exact=True).input_value()
    accessible(page, "board-token")
    reader = visit(server, also=(site.url,))
    frame = reader.frame_locator("iframe")

    def show(html):
        (site.folder / (name := f"{len(list(site.folder.iterdir()))}.html")).write_text(html)
        reader.goto(f"{site.url}/{name}")

    def framed(address):
        show(f'<iframe width="1200" height="700" src="{server.url}/embed#/{address}"></iframe>')

    in_frame, plain = recipes("html", server, analysis, token)
    show(plain)
    expect(reader.locator("td")).to_have_text(["product", "units", "Ink", "1", "Pen", "4"])
    show(in_frame)
    expect(frame.locator("tbody td")).to_have_text(["Ink", "1", "Pen", "4"])
    show(copied := page.get_by_label("To embed in a web page").input_value())
    expect(frame.locator("tbody td")).to_have_text(["Ink", "4", "Pen", "14"])
    expect(frame.get_by_role("link")).to_have_count(0)
    framed(f"analyses/{other}?token={token}")
    expect(frame.get_by_role("alert")).to_be_visible()
    framed(f"{board.removeprefix('/v1/')}/tiles/{analysis}?token={of_board}&param.region=North")
    expect(frame.locator("tbody td")).to_have_text(["Pad", "7"])
    framed(f"{board.removeprefix('/v1/')}?token={of_board}&language=ja")
    frame.locator(".several summary").click()
    frame.get_by_label("North").check()
    expect(frame.locator("tbody td")).to_have_text(["Ink", "4", "Pad", "7", "Pen", "14"])
    frame.get_by_label("North").press("Escape")
    expect(frame.get_by_label("North")).to_be_hidden()
    expect(frame.locator(".provenance")).to_contain_text("時点のデータ")
    with server.caller() as anyone:
        policies = [anyone.get(path).headers["Content-Security-Policy"] for path in ("/", "/docs", "/embed")]
    assert ["frame-ancestors 'none'" in policy for policy in policies] == [True, True, False]

    press(page, "Revoke")
    expect(page.get_by_text("There are no tokens.")).to_be_visible()
    show(copied)
    expect(frame.get_by_role("alert")).to_contain_text("revoked")
