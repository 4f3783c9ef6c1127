import json
import subprocess
import sys

import pandas as pd
import pytest

from tests.standin import python
from tests.tables import orders

OPTIONS = "--time date --target amount --horizon 3 --every month"
READING = "To be predicted: sales to come\nColumn: {}\nTime: date\nAhead: 3 months\nCombine: sum\nFor each: NONE"
SCRIPT = """\
rows = df.assign(net=df["amount"] / 1.1)
result = forecast(rows, time="date", target="net", horizon=3, every="month")"""


@pytest.fixture(autouse=True)
def data(tmp_path):
    orders().to_csv(tmp_path / "orders.csv", index=False)


def test_a_forecast_is_written_saved_and_replayed_with_no_model(dsstar, model, tmp_path):
    done = dsstar(*f"forecast orders.csv {OPTIONS} --by shop --out out/next.csv --save next.yaml".split())
    assert done.returncode == 0 and '"the same as last year" was off by' in done.stdout, done.stderr
    assert "before the end of 2024-12" in done.stdout and not model.requests
    table = pd.read_csv(tmp_path / "out/next.csv")
    assert list(table) == ["date", "forecast", "lower", "upper", "shop"]
    assert table["date"].tolist() == ["2024-12-01", "2025-01-01", "2025-02-01"] * 2
    assert (tmp_path / "out/next.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert (tmp_path / "out/next.png").read_bytes().startswith(b"\x89PNG")

    again = json.loads(dsstar("replay", "next.yaml", "orders.csv", "--param", "horizon=1", "--json").stdout)
    assert [row["date"] for row in again["value"]] == ["2024-12-01"] * 2 and again["status"] == "verified"

    short = dsstar(*f"forecast orders.csv {OPTIONS} --until 2022-05 --out short.csv".split())
    assert short.returncode == 2 and "too little history" in short.stderr and not (tmp_path / "short.csv").exists()


def test_a_goal_leads_to_a_forecast(dsstar, model, tmp_path):
    model.script(planner=READING.format("amount"))
    run = json.loads(dsstar("train", "orders.csv", "--goal", "What will we sell?", "--out", "a", "--json").stdout)
    assert (run["status"], run["usage"]["calls"], run["forecasts"][0]["every"]) == ("verified", 1, "month")
    assert pd.read_csv(tmp_path / "a/forecast.csv").to_dict("records") == run["value"] and len(run["value"]) == 3

    model.script(SCRIPT, planner=[READING.format("NONE"), "Forecast it."])
    net = json.loads(dsstar("train", "orders.csv", "--goal", "Net sales to come", "--out", "b", "--json").stdout)
    assert net["value"][0]["forecast"] == pytest.approx(run["value"][0]["forecast"] / 1.1, rel=1e-4)


def test_a_goal_that_the_planner_left_unread_is_read_by_its_words(ask, model, tmp_path):
    def train(goal, llm=False):
        return ask(goal, tmp_path / "orders.csv", kind="model", training={"goal": goal, "llm": llm})

    year = train("shop別のamountを来年について予測")
    assert (year.kind, year.status, len(year.value), year.forecasts[0]["by"]) == ("analysis", "verified", 24, ["shop"])
    assert "dsstar forecast" in train("Forecast sales for the next 3 months").reasons[0]
    assert "'東京' alone" in train("Forecast the amount of 東京 for the next 3 months").reasons[0]
    model.script(planner="Column: amount")
    assert len(train("Forecast sales for the next three months", llm=True).value) == 3


def test_a_question_is_answered_by_a_forecast_that_also_runs_without_dsstar(dsstar, model, tmp_path):
    model.script(SCRIPT, planner=f"Forecast it.\n{python(SCRIPT)}")
    run = json.loads(dsstar("ask", "今後3か月の売上は？", "orders.csv", "--out", "out", "--json").stdout)
    assert run["status"] == "verified" and "「前年と同じ」" in run["answer"] and len(run["charts"]) == 1
    assert "forecast(rows" in model.prompts("planner")[0]
    alone = subprocess.run([sys.executable, "-I", "program.py"], cwd=tmp_path / "out", capture_output=True, text=True)
    assert str(run["value"][2]["upper"]) in alone.stdout, alone.stderr
