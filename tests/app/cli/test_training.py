import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.standin import python
from tests.tables import customers

PATH = [
    "analyze_files",
    "plan",
    "seal_test_set",
    "propose_features",
    "try_features",
    "search_models",
    "test_and_refit",
    "write_report",
    "finalize",
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """With no language model named, and none needed."""
    folder = tmp_path_factory.mktemp("trained")
    customers().assign(code=np.resize(["007", "7", "x"], 400)).to_csv(folder / "customers.csv", index=False)
    command = "train customers.csv --target left --out model --budget 5 --no-llm --json"
    environment = os.environ | {"DSSTAR_HOME": str(folder / "home"), "DSSTAR_EMBEDDED_MODEL": "none/such"}
    done = subprocess.run(
        [sys.executable, "-P", "-m", "app.cli.main", *command.split()],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return folder / "model", json.loads(done.stdout), pd.read_csv(folder / "customers.csv", dtype={"code": str})


@pytest.fixture
def predict(dsstar, trained, tmp_path):
    def predict(frame, name="rows.csv", **dialect):
        frame.to_csv(tmp_path / name, index=False, **dialect)
        done = dsstar("predict", trained[0], name, "--out", "out.csv", "--json")
        made = pd.read_csv(tmp_path / "out.csv").iloc[:, :3] if done.returncode == 0 else done.returncode
        return made, json.loads(done.stdout)

    return predict


def test_a_model_and_its_report_are_written_with_no_copy_of_the_data(trained):
    folder, run, frame = trained
    assert (run["status"], run["execution_path"], run["usage"]["calls"]) == ("verified", PATH, 0)
    assert run["value"]["test"]["roc_auc"]["low"] > 0.75 and "refitted on all 400 rows" in run["answer"]
    page = (folder / "report.html").read_text()
    assert all(
        part in page
        for part in ("Leaderboard", "ROC curve", "PR curve", "Calibration", "Confusion matrix", "Permutation")
    )
    stored = "".join(path.read_text(errors="ignore") for path in folder.iterdir())
    assert json.loads((folder / "model.json").read_text())["version"] == 1
    assert sum(f"{value}," in stored for value in frame["shoe"]) < 30  # quantiles, of 400


def test_order_extra_columns_dialect_and_neighbours_do_not_matter(predict, trained):
    frame = trained[2]
    batch, told = predict(frame)
    assert list(batch) == ["prediction", "probability_no", "probability_yes"] and told["rows"] == 400
    assert (batch["prediction"] == frame["left"]).mean() > 0.75 and not any("drift" in note for note in told["notes"])
    other = frame.iloc[:, ::-1].drop(columns="left").assign(備考="先月から利用しているお客様です")
    pd.testing.assert_frame_equal(predict(other, sep=";", decimal=",", encoding="cp932")[0], batch)
    pd.testing.assert_frame_equal(predict(frame, encoding="cp932")[0], batch)  # with one word to tell it by
    row = frame.index[frame["fee"].isna() & (frame["code"] == "7")][0]
    assert predict(frame.loc[[row]])[0].iloc[0].tolist() == batch.loc[row].tolist()


def test_a_row_of_empty_cells_keeps_its_place(predict, trained):
    frame = trained[2].head(6)
    gapped = predict(frame.mask(pd.Series(frame.index == 2), axis=0))[0]
    pd.testing.assert_frame_equal(gapped.drop(2), predict(frame)[0].drop(2))


def test_each_prediction_is_followed_by_its_row_as_it_was_written(dsstar, trained, tmp_path):
    rows = ['0042,3,BASIC,"1,030.50",0.10,007,03/04/2024,=1+1', "0043,58,plus,NA,-1.50,x,,old"]
    (tmp_path / "rows.csv").write_text("id,months,plan,fee,shoe,code,seen,prediction\n" + "\n\n".join(rows))
    assert dsstar("predict", trained[0], "rows.csv", "--out", "out.csv").returncode == 0
    header, *lines = (line.split(",", 3) for line in (tmp_path / "out.csv").read_text().splitlines())
    assert header[3] == "id,months,plan,fee,shoe,code,seen,input_prediction"
    assert [(line[0], line[3]) for line in lines] == [("yes", rows[0].replace("=", "'=")), ("no", rows[1])]


def test_a_readers_doubt_keeps_a_training_from_verified_and_comes_first_in_a_prediction(dsstar, tmp_path):
    lines = customers().to_json(orient="records", lines=True).splitlines()
    (tmp_path / "c.jsonl").write_text("\n".join([*lines[:200], '{"months": 3, "pl', *lines[200:]]))
    done = dsstar("train", "c.jsonl", "--target", "left", "--out", "m", "--budget", 3, "--no-llm", "--json")
    run = json.loads(done.stdout)
    assert [check["name"] for check in run["checks"] if not check["passed"]] == ["inputs_whole"]
    assert run["status"] == "unverified" and run["reasons"][0].startswith("c.jsonl: ")
    told = dsstar("predict", "m", "c.jsonl", "--out", "out.csv").stderr
    assert told.startswith(f"Doubt: {run['reasons'][0]}") and told.count(run["reasons"][0]) == 1


def test_a_missing_column_is_an_error_that_names_it(predict, trained, tmp_path):
    status, told = predict(trained[2].rename(columns={"months": "month"}))
    assert status == 2 and "'months'" in told["error"] and "Did you mean 'month'?" in told["error"]
    status, told = predict(
        trained[2].astype({"fee": object}).assign(fee=lambda rows: rows["fee"].where(rows.index != 3, "free"))
    )
    assert status == 2 and "'fee'" in told["error"] and "'free'" in told["error"]
    assert not (tmp_path / "out.csv").exists()


def test_unseen_categories_and_drift_are_reported(predict, trained):
    notes = " ".join(predict(trained[2].assign(plan="gold", fee=trained[2]["fee"] + 15))[1]["notes"])
    assert "'plan' has values that were unseen or rare in training, in 400 rows: 'gold'" in notes
    assert "'fee' has drifted" in notes and "'months'" not in notes


def test_a_model_of_format_1_still_predicts_the_same(dsstar, tmp_path):
    stored = Path(__file__).with_name("model_v1")
    assert dsstar("predict", stored, stored / "rows.csv", "--out", "out.csv").returncode == 0
    expected = pd.read_csv(stored / "expected.csv").join(pd.read_csv(stored / "rows.csv"))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv"), expected, atol=1e-6)


def test_a_target_that_does_not_exist_is_never_replaced(dsstar, model, tmp_path):
    customers().to_csv(tmp_path / "c.csv", index=False)
    done = dsstar("train", "c.csv", "--target", "lef", "--out", "m")
    assert done.returncode == 2 and "Did you mean 'left'?" in done.stderr and model.requests == []
    done = dsstar("train", "c.csv", "--goal", "Predict churn from months", "--out", "m", "--no-llm")
    assert done.returncode == 2 and "Give --target" in done.stderr
    model.script(planner="Column: salary")
    done = dsstar("train", "c.csv", "--goal", "Predict the salary", "--out", "m")
    assert done.returncode == 2 and "No column holds" in done.stderr and not (tmp_path / "m/model.json").exists()


def test_the_language_model_sees_no_test_row_and_adds_no_number(dsstar, model, tmp_path):
    frame = customers().assign(day=pd.date_range("2024-01-01", periods=400)).rename(columns={"shoe": "<b>shoe</b>"})
    frame.loc[300:, ["plan", "fee"]] = ["sealed", 98765]
    frame.to_csv(tmp_path / "c.csv", index=False)
    features = python("df['rate'] = df['fee'] / df['months']\ndf['z'] = df['fee'] - df['fee'].mean()")
    model.script(planner="Column: left", engineer=features, writer="正解率は 99.9% です。")
    run = json.loads(
        dsstar("train", "c.csv", "--goal", "解約する顧客を予測して", "--out", "m", "--budget", 6, "--json").stdout
    )
    told = model.prompts("planner")[0] + model.prompts("engineer")[0]
    assert (
        "basic" in told and "sealed" not in told and "9.876" not in told and "basic" not in model.prompts("planner")[0]
    )
    assert (run["value"]["target"], run["value"]["split"], len(run["value"]["features"])) == ("left", "time", 2)
    page = (tmp_path / "m/report.html").read_text()
    assert "混同行列" in page and "99.9%" not in page and "&lt;b&gt;shoe" in page and "<b>" not in page


def test_on_noise_the_report_says_that_the_model_is_no_better(dsstar, tmp_path):
    customers().assign(left=np.random.default_rng(5).choice(["yes", "no"], 400)).to_csv(tmp_path / "c.csv", index=False)
    done = dsstar("train", "c.csv", "--goal", "Who has left?", "--out", "m", "--budget", 4, "--no-llm")
    assert done.returncode == 0 and "Status: unverified" in done.stdout
    assert "no better than the baseline" in (tmp_path / "m/report.html").read_text()
