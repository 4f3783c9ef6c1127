import numpy as np
import pandas as pd
import pytest

from tests.tables import customers
from workbench.errors import InputError

RANDOM = np.random.default_rng(1)


@pytest.mark.parametrize(
    ("values", "task", "metric"),
    [
        (["a", "b"], "binary", "roc_auc"),
        ([True, False], "binary", "roc_auc"),
        ([0] * 19 + [1], "binary", "pr_auc"),
        ([1, 2, 3], "multiclass", "log_loss"),
        (["a"] * 20 + ["b"] * 20 + ["c"], "multiclass", "f1_macro"),
        ([1.0, 2.0, 3.0], "regression", "rmse"),
        ([0.5, 1.5], "regression", "rmse"),
        (list(range(40)), "regression", "rmse"),
    ],
)
def test_the_task_and_the_metric_suit_the_target(survey, values, task, metric):
    plan = survey(customers().assign(y=RANDOM.permutation(np.resize(values, 400))), "y").plan
    assert (plan.task, plan.metric) == (task, metric) and plan.reasons["task"] and plan.reasons["metric"]


def test_the_user_overrides_the_task(survey):
    frame = customers().assign(y=np.resize([1, 2, 3], 400))
    assert survey(frame, "y", metric="mae").plan.task == survey(frame, "y", task="regression").plan.task == "regression"
    with pytest.raises(InputError, match="holds text"):
        survey(frame, "left", metric="rmse")


def test_rows_without_a_target_are_dropped_and_counted_and_spellings_merge(survey):
    frame = customers()
    frame.loc[:9, "left"], frame.loc[10, "left"], frame.loc[11, "left"] = None, "YES ", "maybe"
    found = survey(frame, "left")
    assert (found.plan.classes, found.plan.rows, found.plan.dropped_rows) == (["no", "yes"], 389, 11)
    assert "maybe" in found.notes[0] and found.notes[1].startswith("11 rows were dropped")


@pytest.mark.parametrize(("rows", "rare", "folds"), [(400, 100, 5), (249, 100, 3), (400, 5, 4), (400, 3, 2)])
def test_folds_follow_the_rows_and_the_rarest_class(survey, rows, rare, folds):
    found = survey(customers(rows).assign(y=RANDOM.permutation(np.arange(rows) < rare)), "y")
    problem = found.problem
    assert found.plan.folds == folds and abs(len(problem.test) - rows / 4) <= 1
    assert all(problem.y[scored].any() for _, scored in problem.splitter.folds(problem.train, folds, 0))
    assert problem.y[problem.test].any() and not set(problem.train) & set(problem.test)


def test_a_date_is_noticed_and_nothing_learns_from_its_future(survey):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 50, 400), "D")
    found = survey(customers().assign(birth_date=days[::-1], day=days), "left")
    problem, keys = found.problem, found.problem.splitter.keys
    assert (found.plan.split, found.plan.by, found.plan.folds) == ("time", "day", 5)
    for earlier, later in [(problem.train, problem.test), *problem.splitter.folds(problem.train, 5, 0)]:
        assert keys[earlier].max() < keys[later].min()
    assert survey(customers().assign(day=days), "left", split="random").plan.split == "stratified"


@pytest.mark.parametrize("name", ["customer_id", "顧客番号", "herd"])
def test_a_repeated_entity_is_noticed_and_never_on_both_sides(survey, name):
    entity = np.repeat(np.arange(50), 8)
    found = survey(customers().assign(**{name: entity}, size=RANDOM.normal(size=50)[entity]), "left")
    problem = found.problem
    assert (found.plan.split, found.plan.by, found.left_out) == ("group", name, {name: "group"})
    for learnt, scored in [(problem.train, problem.test), *problem.splitter.folds(problem.train, 5, 0)]:
        assert not set(entity[learnt]) & set(entity[scored])


def test_leaks_and_ids_are_left_out_and_can_be_put_back(survey):
    frame = customers()
    gone = frame["left"] == "yes"
    frame = frame.assign(
        row=np.arange(400),
        mail=[f"u{n}@example.com" for n in range(400)],
        same=1,
        outcome=gone * 1,
        refund=frame["shoe"].where(gone),
    )
    expected = {"row": "id", "mail": "id", "same": "constant", "outcome": "leak", "refund": "leak"}
    assert survey(frame, "left").left_out == expected
    assert list(survey(frame, "left", keep=["outcome"], drop=["shoe"]).inputs) == ["months", "plan", "fee", "outcome"]


def test_leaks_are_found_in_other_units_and_of_a_rare_class_and_not_imagined_in_groups(survey):
    y = RANDOM.lognormal(0, 1.5, 400)
    assert survey(customers().assign(thousands=y / 1000, y=y), "y").left_out == {"thousands": "leak"}
    rare = RANDOM.random(60_000) < 0.001
    frame = pd.DataFrame({"t": np.arange(60_000) // 9, "x": RANDOM.normal(size=60_000), "flag": rare * 1, "y": rare})
    assert survey(frame, "y", time="t").left_out == {"flag": "leak"}
    user = np.repeat(np.arange(100), 10)
    frame = pd.DataFrame({"user_id": user, "x": RANDOM.normal(size=100)[user], "y": RANDOM.integers(0, 2, 100)[user]})
    assert survey(frame.assign(user_id=frame["user_id"].astype("Int64").mask(frame.index == 3)), "y").left_out == {
        "user_id": "group"
    }


def test_copies_of_a_row_are_dropped_and_alike_rows_are_not(survey):
    twice = survey(pd.concat([customers(200)] * 2).assign(row=np.arange(400)), "left")
    assert twice.plan.rows == 200 and "200 rows were dropped" in twice.notes[0]
    ages = customers(900)[["months", "plan", "left"]].sort_values("months")
    found = survey(ages.assign(band=ages["months"] // 20), "left")
    assert (found.plan.rows, found.plan.split) == (900, "stratified")


def test_a_formula_of_the_target_is_a_leak_and_a_strong_predictor_is_not(survey):
    a, b, price = RANDOM.lognormal(3, 1, 400), RANDOM.lognormal(3, 1, 400), RANDOM.lognormal(2, 0.5, 400)
    assert survey(pd.DataFrame({"a": a, "b": b, "price": price, "y": a + b}), "y").left_out == {
        "a": "leak",
        "b": "leak",
    }
    assert survey(pd.DataFrame({"revenue": a * price, "price": price, "y": a}), "y").left_out == {"revenue": "leak"}
    assert survey(pd.DataFrame({"a": a, "b": b, "y": 2 * a + 3 * b + RANDOM.normal(0, 10, 400)}), "y").left_out == {}
