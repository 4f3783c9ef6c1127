"""That a model passes its checks only if it is of use as it is saved."""

import io
import json
import time
from datetime import datetime, timedelta
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.tables import customers
from workbench.messages.voice import Voice
from workbench.modeling import final, output
from workbench.modeling.expressions import derive
from workbench.modeling.portfolio import portfolio
from workbench.modeling.records import Member, Recipe, Search, Survey
from workbench.modeling.report import Results, candidate
from workbench.modeling.validation import Folds

pytestmark = pytest.mark.filterwarnings("ignore")


def boosted(found, rounds):
    """The model after so many rounds of LightGBM, and its results, given that the folds showed a gain."""
    recipe = Recipe([Member(portfolio(found.plan, found.problem.y)[1], 1, rounds, 1)])
    model, test = final.conclude(found.problem, found.inputs, [], recipe, time.monotonic() + 60)
    search = Search(recipe, "LightGBM", [], len(found.problem.train), [], 0, promising=True)
    return model, Results(Survey(found.plan, found.inputs, [], [], []), [], search, test)


def failed(results):
    return {check: str(fault) for check, fault in results.faults.items() if fault}


def test_a_model_that_was_stopped_at_its_start_fails_though_it_ranks_well(survey):
    found = survey(customers(800).query("months > 12 or plan == 'plus'"), "left")
    _, results = boosted(found, 1)
    assert results.beats_baseline and list(failed(results)) == ["fitted", "predictions"]
    assert "is 'no' for 100.0% of the test rows" in failed(results)["predictions"]
    assert "better than the baseline" not in " ".join(map(str, results.summary))
    assert failed(boosted(found, 80)[1]) == {}


def test_numbers_that_hardly_leave_the_mean_fail(survey):
    frame = customers(800)
    found = survey(frame.assign(y=frame["months"] + 9 * frame["shoe"]), "y")
    assert list(failed(boosted(found, 3)[1])) == ["fitted"] and failed(boosted(found, 80)[1]) == {}


def test_a_fitted_model_that_never_names_the_rare_class_fails_and_says_what_helps(survey):
    random = np.random.default_rng(0)
    x = random.integers(0, 4, 4_000)
    found = survey(pd.DataFrame({"x": x, "y": random.random(4_000) < 0.01 + 0.05 * x}), "y")
    [(check, why)] = failed(boosted(found, 100)[1]).items()
    assert check == "predictions" and "--metric f1_macro" in why


def test_a_refit_that_is_cut_short_is_not_what_is_saved(survey, monkeypatch):
    fit_all, deadlines = final._fit_all, iter([float("inf"), 0])
    monkeypatch.setattr(final, "_fit_all", lambda material, members, _: fit_all(material, members, next(deadlines)))
    found = survey(customers(800), "left")
    model, results = boosted(found, 80)
    assert model.members[0].learnt.rounds == 80 and failed(results) == {}
    assert "the one that was tested" in str(results.summary[-1])


def test_a_booster_that_the_search_cut_short_finds_its_rounds_anew(survey):
    found = survey(customers(), "left")
    folds = Folds(
        found.problem,
        found.problem.train,
        derive(found.problem.frame(found.problem.train, found.inputs), found.inputs, []),
        3,
        0,
    )
    booster = portfolio(found.plan, found.problem.y)[1:2]
    [hurried], [whole] = (folds.run(booster, float("inf"), each) for each in (0, float("inf")))
    assert hurried.rounds is None and whole.rounds > 10


@pytest.mark.parametrize("target", ["left", "y"])
def test_every_candidate_has_a_name_in_each_language(survey, target):
    found = survey(customers().assign(y=np.random.default_rng(0).lognormal(size=400)), target)
    for name in (f"{each.name}, tuned" for each in portfolio(found.plan, found.problem.y)):
        assert str(candidate(name)) == name and "調整済み" in Voice("ja").say(candidate(name))


def test_the_inputs_cells_follow_under_names_that_cannot_clash_and_are_inert_in_csv():
    cells = {
        "Prediction": ["=1+1", 'a,"b"\rc'],
        "input_Prediction": ["-5", None],
        "probability_z": [-1e-20, None],
        "@day": [datetime(2024, 3, 1), None],
        "at": [datetime(2024, 3, 1, 9, 30), datetime(2024, 3, 2)],
        "took": [timedelta(minutes=90), None],
        "tags": [["a"], None],
    }
    card = SimpleNamespace(classes=["+a", "b"], favour=[1, 1])
    table = output.predictions(card, np.array([[0.75, 0.25], [1 / 3, 2 / 3]]), pa.table(cells))
    output.write_csv(table, file := io.BytesIO())
    assert file.getvalue().decode().split("\n") == [
        "prediction,probability_+a,probability_b,input_Prediction_2,input_Prediction,input_probability_z,'@day,at,took,tags",
        '\'+a,0.75,0.25,\'=1+1,-5,-1e-20,2024-03-01,2024-03-01 09:30:00,1:30:00,"[""a""]"',
        'b,0.3333333333,0.6666666667,"a,""b""\rc",,,,2024-03-02 00:00:00,,',
        "",
    ]
    output.write_json(table, file := io.BytesIO())
    assert list(json.loads(file.getvalue())[0].values())[:6] == ["+a", 0.75, 0.25, "=1+1", "-5", -1e-20]
