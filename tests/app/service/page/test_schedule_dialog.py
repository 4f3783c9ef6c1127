from playwright.sync_api import expect

from tests.browser import accessible, pick, press
from tests.conftest import SALES


def test_a_tile_is_scheduled_with_its_filter(page, team, alice):
    team.model.script('result = int(df[df["region"] == param("region", "East")]["units"].sum())')
    dataset = alice.upload(("sales.csv", SALES)).json()["id"]
    run = alice.ask("How many units in East?", dataset=dataset, memory=False).json()
    analysis = alice.post("/v1/analyses", json={"run": run["id"], "name": "Units"}).json()["id"]
    board = alice.post("/v1/boards", json={"name": "Scheduled"}).json()["id"]
    alice.post(f"/v1/boards/{board}/tiles", json={"analysis": analysis})

    page.open(f"boards/{board}?param.region=West")
    pick(page, page.locator("[data-tile] header button").first.get_attribute("aria-label"), "Schedules and alerts")
    dialog = page.get_by_role("dialog").first
    dialog.get_by_label("Repeat").select_option("weekdays")
    dialog.get_by_label("Time", exact=True).fill("08:30")
    dialog.get_by_label("Time zone").select_option("Asia/Tokyo")
    dialog.get_by_label("Conditions").fill("value >")
    press(dialog, "Save")
    expect(dialog.get_by_role("alert")).to_contain_text("not a Python condition")
    dialog.get_by_label("Conditions").fill("value > 10")
    accessible(page, "schedule-form")
    press(dialog, "Save")
    expect(dialog.get_by_role("heading", name="Monday to Friday 08:30 (Asia/Tokyo)")).to_be_visible()
    press(dialog, "Run now")
    expect(dialog).to_contain_text("The expectation value > 10 is false. The value is 5.")
    accessible(page, "schedule-results")

    press(dialog, "Change")
    dialog.get_by_label("Whenever the data changes").check()
    press(dialog, "Save")
    press(dialog, "Pause")
    expect(dialog).to_contain_text("Paused")
    [plan] = alice.get(f"/v1/analyses/{analysis}/schedules").json()["items"]
    assert (plan["cron"], plan["timezone"], plan["on_change"]) == ("30 8 * * MON-FRI", "Asia/Tokyo", True)
    assert (plan["expect"], plan["parameters"], plan["next"]) == (["value > 10"], {"region": "West"}, None)
    alice.delete(f"/v1/boards/{board}")
    alice.delete(f"/v1/analyses/{analysis}")
