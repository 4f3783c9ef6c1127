"""The screens of data sets: uploads, the preview and its corrections, versions and notes."""

import re

from playwright.sync_api import expect

from tests.app.cli.test_requests import DATES, JANUARY
from tests.app.service.test_versions import PLACES, made
from tests.browser import MARKUP, accessible, choose, pick, press
from tests.conftest import SALES
from tests.servers import until

LEDGER = "Ledger of 2024,,\nshop,code,amount\nNorth,100,5\nSouth,200,7\nEast,300,9\nAltogether,,30\n"


def opened(page, alice, *files, tab=""):
    dataset = made(alice.upload(*files))["id"]
    page.open(f"data/{dataset}/{tab}")
    expect(page.locator(".tabs")).to_be_visible()
    return dataset


def tab(page, name):
    page.locator(".tabs").get_by_role("link", name=name, exact=True).click()


def held(page, pattern, method):
    """Those requests wait in the returned list until they are continued."""
    waiting = []
    page.route(pattern, lambda route: waiting.append(route) if route.request.method == method else route.continue_())
    return waiting


def release(page, waiting):
    until(lambda: page.wait_for_timeout(10) or waiting)
    waiting.pop(0).continue_()


def test_the_preview_is_exact_and_paged_and_the_data_set_can_be_renamed(page, team):
    choose(page, "places.csv", PLACES)
    table = page.locator(".as-read")
    expect(table.locator("tbody tr").first.locator("td")).to_have_text(
        ["9007199254740993", "1000005", "139.767125", "2024-01-01"]
    )
    expect(table.get_by_role("columnheader").first).to_contain_text("9007199254740993 – 9007199254741142")
    expect(page.locator(".raw mark")).to_have_text(["id", "postal", "longitude", "visited"])
    for first in (51, 101):
        table.get_by_role("button", name="Next").press("Enter")
        expect(table.get_by_role("status")).to_have_text(f"Rows {first}–{first + 49} of 150")
    expect(table.locator("tbody tr").last).to_contain_text("1000154")

    pick(page, "Change the data set", "Rename")
    page.get_by_role("dialog").get_by_label("Name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(MARKUP)
    accessible(page, "dataset")
    screen = page.url
    team.model.script("result = len(df)")
    with page.expect_response("**/v1/runs?*") as asked:
        press(page, "How many rows are there?")
    assert asked.value.json()["query"] == "How many rows are there?"
    page.wait_for_url("**/#/runs/*")

    page.goto(screen)
    pick(page, "Change the data set", "Delete the data set")
    press(page.get_by_role("dialog"), "Delete the data set")
    expect(page.get_by_role("heading", name="Your data sets")).to_be_visible()
    expect(page.get_by_role("link", name=MARKUP)).to_have_count(0)
    accessible(page, "datasets")


def test_a_choice_beside_the_question_holds_until_it_is_set_back(page, team, alice):
    dataset = opened(page, alice, ("days.csv", DATES))
    expect(page.locator(".as-read mark")).to_have_text("day and month unclear")
    expect(page.locator("main")).not_to_contain_text(re.compile("--date-order|date_order|/v1/"))
    accessible(page, "dataset-doubt")
    team.model.script(JANUARY)

    def january():
        page.get_by_role("textbox", name="Your question").fill("January's amount?")
        page.keyboard.press("Enter")

    def answer():
        page.wait_for_url("**/#/runs/*")
        value = alice.finished(page.url.rpartition("/")[2])["value"]
        page.open(f"data/{dataset}")
        return value

    changes = held(page, f"**/v1/datasets/{dataset}", "PATCH")
    press(page, "day, month, year")
    january()  # before the choice has been stored
    release(page, changes)
    assert answer() == 4_020
    page.unroute_all()
    expect(page.get_by_role("button", name="day, month, year", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".as-read td:first-child")).to_have_text(["2024-02-01", "2024-01-02", "2024-01-03"])
    january()
    assert answer() == 4_020
    press(page, "Set back to automatic: Dates: day, month, year")
    expect(page.locator(".as-read td").first).to_have_text("01/02/2024")
    expect(page.locator(".setting")).to_have_count(0)


def test_a_table_is_corrected_beside_its_raw_cells(page, alice):
    opened(page, alice, ("ledger.csv", LEDGER))
    shops = page.locator(".as-read td:first-child")
    expect(shops).to_have_text(["North", "South", "East", "Altogether"])
    expect(page.locator(".raw tbody tr").first).to_contain_text("Ledger of 2024")
    page.get_by_text("Correct how this table is read").click()
    page.get_by_label("Header rows").fill("two")
    press(page, "Read it this way")
    expect(page.get_by_role("alert")).to_contain_text("“two” is not the number of a row")
    page.get_by_label("Header rows").fill("２")
    press(page, "Give rows a role")
    page.get_by_label("Rows with the label").fill("Altogether")
    page.get_by_label("Its totals are known").check()
    page.locator(".correction").get_by_label(re.compile("^code")).select_option("text")
    press(page, "Read it this way")
    expect(shops).to_have_text(["North", "South", "East"])
    expect(page.locator(".as-read th").nth(1)).to_contain_text("text")
    expect(page.locator(".setting")).to_have_text("Corrected tables")
    expect(page.get_by_label("Rows with the label")).to_have_value("Altogether")
    accessible(page, "dataset-recipe")
    press(page, "Back to automatic")
    expect(shops).to_have_count(4)
    expect(page.locator(".setting")).to_have_count(0)

    page.get_by_text("Reading options", exact=True).click()
    page.get_by_label("The whole recipe").fill("{")
    press(page, "Apply")
    expect(page.get_by_role("alert")).to_contain_text("The recipe is not valid")
    page.get_by_label("The whole recipe").fill('{"version": 1, "tables": [{"header_rows": [3]}]}')
    press(page, "Apply")
    expect(page.locator(".raw mark")).to_have_text(["North", "100", "5"])


def test_uploads_queue_and_neither_errors_nor_typed_text_are_lost(page, alice):
    dataset = made(alice.upload(("sales.csv", SALES)))["id"]
    uploads = held(page, "**/v1/datasets", "POST")
    choose(page, "broken.xlsx", b"PK\x03\x04 cut short")
    choose(page, "second.csv")
    expect(page.get_by_text("Waiting for its turn: second.csv")).to_be_visible()
    page.open(f"data/{dataset}")
    question = page.get_by_role("textbox", name="Your question")
    question.fill("Half a thought")
    release(page, uploads)
    expect(page.get_by_role("alert")).to_contain_text("broken.xlsx was not added.")
    release(page, uploads)
    expect(page.get_by_text("second.csv is ready.")).to_be_visible()
    expect(page.locator("h1")).to_have_text("sales.csv")
    expect(question).to_have_value("Half a thought")
    expect(question).to_be_focused()
    page.open("")
    expect(page.locator("main").get_by_role("alert")).to_contain_text("broken.xlsx was not added.")
    expect(page.locator(".items a").first).to_have_text("second.csv")
    accessible(page, "upload-failed")
    press(page, "Dismiss")
    expect(page.locator("main").get_by_role("alert")).to_have_count(0)


def test_a_broken_version_has_a_way_back_and_one_file_can_be_replaced(page, alice):
    opened(page, alice, ("sales.csv", SALES), ("towns.csv", "town,people\nA,1\nB,2\n"), tab="versions")
    broken = {"sales.xlsx": b"PK\x03\x04 cut short", "readme.txt": b"Figures follow."}
    files = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in broken.items()]
    page.locator("[type=file]").set_input_files(files)
    warning = page.locator("main").get_by_role("alert")
    expect(warning).to_contain_text(re.compile("sales.xlsx could not be read.*has no table", re.DOTALL))
    page.reload()
    expect(warning).to_contain_text("Version 2 may be broken")
    accessible(page, "dataset-versions")
    press(page, "Go back to version 1")
    expect(page.locator(".items > li").first).to_contain_text("sales.csv, towns.csv · the files of version 1")
    expect(warning).to_have_count(0)

    page.get_by_label("New files").select_option(label="Replace only sales.csv")
    choose(page, "february.csv", f"{SALES}South,Pen,99,1\n")
    expect(page.locator(".items > li").first).to_contain_text(re.compile("Version 4.*february.csv, towns.csv", re.S))
    page.locator(".items > li").last.get_by_role("link", name="View").click()
    expect(page.get_by_text("This is version 1.")).to_be_visible()
    expect(page.locator(".file h3")).to_have_text(["sales.csv", "towns.csv"])
    press(page, "Go back to version 1")
    expect(page.locator(".heading")).to_contain_text("Version 5")
    tab(page, "Versions")
    press(page, "Delete the version")
    press(page.get_by_role("dialog"), "Delete the version")
    expect(page.locator(".items strong")).to_have_text(["Version 5", "Version 3", "Version 2", "Version 1"])


def test_a_draft_outlasts_a_switch_of_language_and_a_deletion_can_be_undone(page, alice):
    dataset = opened(page, alice, ("sales.csv", SALES), tab="definitions")
    draft, notes = page.locator(".notes textarea"), page.locator(".notes .items .text")
    draft.fill(MARKUP)
    press(page, "Add the note")
    expect(notes).to_have_text([MARKUP])
    draft.fill("Half a rule")
    press(page, "日本語")
    press(page.locator(".notes"), "削除")
    expect(notes).to_have_count(0)
    press(page, "元に戻す")
    expect(notes).to_have_text([MARKUP])
    press(page, "English")
    tab(page, "Ask")
    tab(page, "Definitions and notes")
    expect(draft).to_have_value("Half a rule")
    accessible(page, "dataset-notes")
    press(page, "Make this a definition")
    expect(notes).to_have_count(0)
    assert [each["text"] for each in made(alice.get(f"/v1/datasets/{dataset}/definitions"))["items"]] == [MARKUP]
