import io
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser import accessible, choose, press


def test_a_model_is_built_explained_and_used(page, alice):
    random = np.random.default_rng(0)
    months = random.integers(1, 60, 400)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 300, 400), "D")
    rows = pd.DataFrame(
        {"months": months, "plan": random.choice(["基本", "上位"], 400), "day": days.strftime("%d/%m/%Y")}
    )
    rows["spend"] = (
        2_000 * months + 30_000 * (rows["plan"] == "上位") + 200 * days.day_of_year + random.normal(0, 25_000, 400)
    )
    dataset = alice.upload(("customers.csv", rows.to_csv(index=False)), name="Spenders").json()["id"]
    page.open(f"data/{dataset}/predict")
    press(page, "Build the model")
    expect(page.get_by_role("alert")).to_contain_text("Describe your goal")
    page.get_by_label("The column to predict").select_option("spend")
    page.get_by_label("Seconds of training").fill("2")
    page.get_by_label("Let the language model").uncheck()
    accessible(page, "training")
    press(page, "Build the model")

    expect(page.locator("p.figure")).to_contain_text("RMSE")
    headline = page.locator("p.figure").inner_text()
    score = headline.removeprefix("RMSE ")
    expect(page.get_by_role("row", name=re.compile("^RMSE")).first).to_contain_text(score)
    expect(page.get_by_text("Counting large misses more")).to_contain_text(score)
    expect(page.get_by_text("As months goes up, the predicted spend rises")).to_be_visible()
    expect(page.get_by_text("highest for “上位”")).to_be_visible()

    book = io.BytesIO()
    with pd.ExcelWriter(book) as sheets:  # next week's dates could all be read either way
        rows.head(5).to_excel(sheets, sheet_name="old", index=False)
        new = {
            "months": [1, 59],
            "plan": ["基本", "上位"],
            "day": ["03/11/2024", "04/11/2024"],
            "note": ["a", 'b,\n"c"'],
        }
        pd.DataFrame(new).to_excel(sheets, sheet_name="next week", index=False)
    choose(page, "two.xlsx", book.getvalue())
    expect(page.get_by_role("alert")).to_contain_text("several tables")
    page.get_by_role("combobox", name="Table").select_option(index=2)
    expect(page.get_by_role("cell", name=re.compile(r"^months = 59 \(\+"))).to_be_visible()
    expect(page.get_by_role("cell", name='b, "c"')).to_be_visible()
    accessible(page, "model")
    with page.expect_download() as download:
        press(page, "Download all as CSV")
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfprediction,reason_1")

    page.open("models")
    expect(page.get_by_role("listitem").filter(has_text="Spenders")).to_contain_text(headline)
    accessible(page, "models")
