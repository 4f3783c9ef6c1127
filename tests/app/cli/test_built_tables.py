"""“Who will leave?” from orders and customers."""

import json

import numpy as np
import pandas as pd
import pytest

from tests.standin import python

SCRIPT = """\
orders, customers = load("orders.csv"), load("customers.csv")
def features(cutoff):
    past = orders[orders["day"] < cutoff]
    recent = past[past["day"] >= cutoff - pd.Timedelta(days=60)]
    table = recent.groupby("customer").agg(orders=("amount", "size"), spent=("amount", "sum"), last=("day", "max"))
    return table.join(customers.set_index("customer")[["plan"]])
def label(cutoff):
    later = orders[(orders["day"] >= cutoff) & (orders["day"] < cutoff + pd.Timedelta(days=60))]
    return pd.Series(~customers["customer"].isin(later["customer"]).to_numpy(), customers["customer"])
dated_by = {"orders.csv": "day", "customers.csv": "joined"}
result = training_table(features, label, "To leave is to order nothing for 60 days.", 60, dated_by, "leaves")"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Customers on the basic plan leave sooner, and all order less before they do."""
    random, folder, start = np.random.default_rng(0), tmp_path_factory.mktemp("shop"), pd.Timestamp("2023-01-01")
    joined, is_basic = random.integers(0, 400, 500), random.random(500) < 0.5
    left = joined + random.exponential(np.where(is_basic, 120, 700))
    days = np.arange(480)
    rates = np.clip((left[:, None] - days) / 60, 0, 1) * (days >= joined[:, None]) / 8
    who, day = np.nonzero(random.random(rates.shape) < rates)
    names, on = np.array([f"C{n:03}" for n in range(500)]), lambda days: start + pd.to_timedelta(days.astype(int), "D")
    orders = pd.DataFrame({"customer": names[who], "day": on(day), "amount": random.integers(5, 90, len(who))})
    orders.to_csv(folder / "orders.csv", index=False, date_format="%d/%m/%Y")
    customers = {"customer": names, "joined": on(joined), "plan": np.where(is_basic, "Basic", "Plus")}
    pd.DataFrame(customers | {"closed": on(left).where(left < 480)}).to_csv(folder / "customers.csv", index=False)
    return folder


def test_the_table_is_built_mended_and_kept_with_the_model(dsstar, model, shop, tmp_path):
    leaking = SCRIPT.replace('[["plan"]]', '[["plan", "closed"]]')
    model.script(
        planner=["Column: NONE", f"Build it.\n{python(leaking)}"], debugger=python(SCRIPT), engineer="", writer=""
    )
    costs = "--miss-cost", "90", "--false-alarm-cost", "10"
    done = dsstar("train", shop, "--goal", "Who will leave?", "--budget", "3", "--out", "churn", "--json", *costs)
    run = json.loads(done.stdout)
    assert (run["status"], run["reasons"], run["code"]) == ("verified", [], SCRIPT), done.stdout
    assert "'closed' changed when the data was cut" in model.prompts("debugger")[0]
    assert run["assumptions"] == [{"text": "To leave is to order nothing for 60 days.", "otherwise": None}]
    assert (run["value"]["split"], list(run["value"]["inputs"])) == (
        "time",
        ["orders", "spent", "days_since_last", "plan"],
    )
    shapes = {each["column"]: each["shape"] for each in run["value"]["effects"]}
    assert shapes["days_since_last"] == "rises" and "As days_since_last goes up" in run["answer"]
    assert run["value"]["lift"][0] > 0.3 and run["value"]["decisions"]["threshold"] == 0.1
    assert "the chance that leaves is “yes”" in run["answer"] and run["value"]["left_out"] == []
    assert not any(b"C001" in path.read_bytes() for path in (tmp_path / "churn").iterdir() if path.name != "run.json")

    # Next month's files have other names, and days that could be months.
    (tmp_path / "orders_may.csv").write_text("customer,day,amount\nC1,01/04/2024,9\nC1,10/05/2024,9\nC2,02/04/2024,9\n")
    (tmp_path / "people.csv").write_text("customer,joined,plan\nC1,2024-01-01,Plus\nC2,2024-01-01,Basic\n")
    done = dsstar("predict", "churn", "orders_may.csv", "people.csv", "--out", "p.csv", "--reasons")
    assert "60 days from 2024-05-11" in done.stderr, done.stderr
    rows = pd.read_csv(tmp_path / "p.csv").set_index("customer")
    assert rows["days_since_last"].to_dict() == {"C1": 1, "C2": 39} and rows.loc["C2", "prediction"] == "yes"
    assert rows.loc["C2", "probability_yes"] > rows.loc["C1", "probability_yes"]
    assert "days_since_last = 39 (+0." in " ".join(rows.loc["C2", ["reason_1", "reason_2"]])
    done = dsstar("predict", "churn", "orders_may.csv", "--out", "p.csv")
    assert done.returncode == 2 and "none of these is like 'customers'" in done.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "said"),
    [
        ('orders["day"] < cutoff]', 'orders["day"] <= cutoff]', "sees the future"),
        (
            "    return table",
            '    table["share"] = table["spent"] / orders["amount"].sum()\n    return table',
            "'share'",
        ),
        ('["day"] < cutoff + pd', '["day"] > cutoff + pd', "further than the horizon"),
        ('"orders.csv": "day"', '"orders.csv": None', "when a row of 'orders' came to be"),
        (
            'load("customers.csv")',
            'load("customers.csv").merge(pd.read_csv("data/customers.csv")[["customer"]])',
            "by load",
        ),
    ],
)
def test_a_script_that_sees_the_future_is_stopped(ask, model, shop, right, wrong, said):
    model.script()
    run = ask("Who will leave?", shop, script=SCRIPT.replace(right, wrong), effort="fast")
    assert run.status == "failed" and said in run.reasons[0]
