import pytest

from tests.tables import orders

ASKED = {"time": "date", "target": "amount", "horizon": 2, "every": "month"}


def test_a_forecast_is_a_run_that_is_saved_and_replayed_on_later_data(alice, bob):
    rows = orders()
    table = ("orders.csv", rows[rows["date"] < "2024-10-01"].to_csv(index=False))
    for wrong, words in (({"target": "amont"}, "Did you mean 'amount'?"), ({"until": "2022-03"}, "too little history")):
        refused = alice.upload(table, to="/v1/forecasts", **ASKED | wrong)
        assert refused.status_code == 422 and words in refused.json()["detail"]

    dataset = alice.upload(table).json()["id"]
    run = alice.post("/v1/forecasts", json=ASKED | {"dataset": dataset, "by": "shop", "language": "ja"}).json()
    assert (run["kind"], run["status"], run["usage"]["calls"]) == ("analysis", "verified", 0)
    assert [row["date"] for row in run["value"]] == ["2024-10-01", "2024-11-01"] * 2 and "前年と同じ" in run["answer"]
    october = rows.loc[rows["date"].dt.strftime("%Y%m") == "202410", "amount"].sum()
    assert sum(row["forecast"] for row in run["value"][::2]) == pytest.approx(october, rel=0.15)
    assert run["forecasts"][0]["error"] < run["forecasts"][0]["naive_error"]
    assert "東京" in alice.get(f"/v1/runs/{run['id']}/artifacts/forecast.csv").text
    assert bob.post("/v1/forecasts", json=ASKED | {"dataset": dataset}).status_code == 404

    goal = {"dataset": dataset, "goal": "Forecast amount by shop for the next 2 months", "llm": False}
    led = alice.post("/v1/models", json=goal).json()
    assert (led["kind"], led["value"]) == ("analysis", run["value"])
    assert alice.post("/v1/analyses", json={"run": led["id"]}).status_code == 201

    saved = alice.post("/v1/analyses", json={"run": run["id"], "name": "Outlook"}).json()["id"]
    later = alice.upload(("orders.csv", rows.to_csv(index=False))).json()["id"]
    again = alice.get(f"/v1/analyses/{saved}/replay", params={"dataset": later, "param.horizon": 1}).json()
    assert [row["date"] for row in again["value"]] == ["2024-12-01"] * 2 and again["forecasts"][0]["series"] == 2
