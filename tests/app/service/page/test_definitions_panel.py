from playwright.sync_api import expect

from tests.browser import MARKUP, accessible, press


def test_definitions_are_added_changed_and_brought_back(page, alice, sales):
    dataset = alice.upload(sales).json()["id"]
    run = alice.ask(dataset=dataset).json()
    alice.post(f"/v1/datasets/{dataset}/definitions", json={"run": run["id"]})
    page.open(f"data/{dataset}/definitions")
    page.get_by_label("Kind").select_option("term")
    page.get_by_role("textbox", name="Term", exact=True).fill("Net revenue")
    page.get_by_label("What it means").fill(MARKUP)
    press(page, "Add the definition")
    term = page.get_by_role("listitem").filter(has_text="Net revenue").first
    expect(term).to_contain_text(MARKUP)
    page.get_by_label("Kind").select_option("fiscal_year")
    page.get_by_label("Its first month").select_option("4")
    press(page, "Add the definition")
    expect(page.get_by_text("The fiscal year starts in April")).to_be_visible()

    press(term, "Change the definition")
    page.get_by_label("What it means").fill("Sales less returns.")
    press(page, "Save")
    expect(term).to_contain_text("Sales less returns.")
    press(term, "Remove the definition")
    expect(term).to_have_count(0)
    press(page, "Undo")
    expect(term).to_contain_text("Sales less returns.")
    page.get_by_text("History of the definitions").click()
    expect(page.get_by_text("Removed by alice")).to_be_visible()
    accessible(page, "definitions")
    press(page, "Approve again")
    expect(page.get_by_text("it is not replayed")).to_have_count(0)
