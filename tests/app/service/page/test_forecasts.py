from playwright.sync_api import expect

from tests.browser import MARKUP, accessible, press
from tests.tables import orders


def test_a_forecast_is_refused_and_then_made_and_read(page, alice):
    dataset = alice.upload(("orders.csv", orders().to_csv(index=False)), name="Orders").json()["id"]
    page.open(f"data/{dataset}/forecast")
    page.locator("[name=every]").select_option("year")
    accessible(page, "forecast-form")
    press(page, "Make the forecast")
    expect(page.get_by_role("alert")).to_contain_text("too little history")

    page.locator("[name=every]").select_option("month")
    page.get_by_label("For each").select_option("shop")
    press(page, "Make the forecast")
    expect(page.get_by_text('Error of "same as last year"')).to_be_visible()
    page.get_by_label("Series").select_option(label=MARKUP)
    expect(page.get_by_role("img", name=MARKUP).locator(".mark-area path").last).to_be_visible()
    expect(page.get_by_role("cell", name="2025-02-01")).to_have_count(2)
    expect(page.locator(".answer img")).to_have_count(0)
    accessible(page, "forecast")

    page.open(f"data/{dataset}/predict")
    page.locator("[name=goal]").fill("Forecast amount for the next 3 months")
    page.get_by_label("Let the language model").uncheck()
    press(page, "Build the model")
    page.wait_for_url("**/runs/*")
    expect(page.get_by_role("cell", name="2025-02-01")).to_have_count(1)
    accessible(page, "forecast-of-goal")
