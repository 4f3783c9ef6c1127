"""That no score is flattered by the rows that it is taken on."""

import time

import numpy as np
import pandas as pd
import pytest

from tests.tables import customers
from workbench.modeling import learners
from workbench.modeling.expressions import derive
from workbench.modeling.features import try_features
from workbench.modeling.final import conclude
from workbench.modeling.model import Model
from workbench.modeling.portfolio import portfolio
from workbench.modeling.records import Candidate, Feature, Member, Recipe
from workbench.modeling.report import Results
from workbench.modeling.search import search
from workbench.modeling.validation import Folds

pytestmark = pytest.mark.filterwarnings("ignore")
FOR_EVER = float("inf")


def folds_of(found, count=3):
    problem = found.problem
    return Folds(problem, problem.train, derive(problem.frame(problem.train, found.inputs), found.inputs, []), count, 0)


def one_of_each_family(found):
    return list({each.family: each for each in reversed(portfolio(found.plan, found.problem.y))}.values())


@pytest.mark.parametrize("target", ["left", "shoe"])
def test_a_scored_row_has_no_part_in_stopping_or_in_any_statistic(survey, target):
    """Every candidate predicts a fold the same, whatever that fold's targets and the fold's other rows hold."""
    frame = customers().assign(town=np.random.default_rng(0).choice([f"t{n}" for n in range(30)], 400))
    found = survey(frame, target)
    candidates, problem = one_of_each_family(found), found.problem
    before = folds_of(found).run(candidates, FOR_EVER, FOR_EVER)

    scored = problem.splitter.folds(problem.train, 3, 0)[0][1]
    kept = len(scored) // 2
    frame.loc[scored[kept:], ["months", "fee", "town"]] = [10**6, -(10**6), "t0"]
    changed = survey(frame, target, keep=["months", "fee"])
    changed.problem.splitter = problem.splitter
    changed.problem.y = problem.y.copy()
    changed.problem.y[scored] = 1 - problem.y[scored]
    after = folds_of(changed).run(candidates, FOR_EVER, FOR_EVER)

    assert {one.candidate.family for one in after} == set(learners.FAMILIES)
    for old, new in zip(before, after, strict=True):
        np.testing.assert_allclose(new.output[:kept], old.output[:kept], atol=1e-9, err_msg=old.candidate.name)
        assert not np.allclose(new.output[len(scored) :], old.output[len(scored) :])  # the other folds did learn it
    assert all(one.rounds < 200 for one in before if learners.stops_early(one.candidate.family))


def test_the_search_never_reads_a_test_row(survey):
    found = survey(customers(), "shoe")
    problem, seen = found.problem, []
    read = problem.frame
    problem.frame = lambda rows, inputs: seen.extend(rows) or read(rows, inputs)
    problem.y = problem.y.copy()
    problem.y[problem.test] = np.nan  # any use of one would spoil a score
    outcome = search(problem, found.inputs, [], time.monotonic() + 2)
    try_features(problem, found.inputs, [Feature("months / fee")], time.monotonic() + 2)
    assert set(seen) == set(problem.train) and all(np.isfinite(entry.score) for entry in outcome.leaderboard)


@pytest.mark.parametrize("classes", [True, False])
def test_on_noise_no_candidate_beats_chance_beyond_its_error(survey, classes):
    random = np.random.default_rng(3)
    frame = (
        pd.DataFrame(random.normal(size=(500, 8)))
        .add_prefix("x")
        .assign(town=random.choice([f"t{n}" for n in range(120)], 500))
    )
    found = survey(
        frame.assign(y=random.integers(0, 2, 500) if classes else random.normal(size=500)),
        "y",
        metric="roc_auc" if classes else "r2",
    )
    folds = folds_of(found, 5)
    for one in folds.run(portfolio(found.plan, found.problem.y), FOR_EVER, FOR_EVER):
        score, error = folds.score(one.output)
        assert score - error <= (0.5 if classes else 0), one.candidate.name
    outcome = search(found.problem, found.inputs, [], time.monotonic() + 4)
    assert all(entry.score - entry.error <= (0.5 if classes else 0) for entry in outcome.leaderboard)
    _, test = conclude(found.problem, found.inputs, [], outcome.recipe, time.monotonic() + 2)
    test.beats_baseline = True  # as it does by luck, now and then
    assert not Results(found, [], outcome, test).beats_baseline


@pytest.mark.parametrize("options", [{"metric": "f1_macro"}, {"group": "site"}])
def test_neither_f1_nor_few_groups_make_noise_look_good(survey, options):
    for seed in range(3):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(800, 5))).add_prefix("x").assign(site=random.integers(0, 4, 800))
        found = survey(frame.assign(y=random.choice(list("abc"), 800, p=[0.48, 0.48, 0.04])), "y", **options)
        recipe = Recipe([Member(portfolio(found.plan, found.problem.y)[1], 1, 30, 1)])
        test = conclude(found.problem, found.inputs, [], recipe, time.monotonic() + 2)[1]
        assert not test.beats_baseline and all(score.high - score.low > 0.05 for score in test.scores.values())


def test_importance_is_measured_on_held_out_rows(survey):
    """A forest learns `shoe` by heart, so on its own rows that column would look important."""
    found = survey(customers(1_200), "left")
    forest = next(each for each in portfolio(found.plan, found.problem.y) if each.name == "random forest")
    _, test = conclude(found.problem, found.inputs, [], Recipe([Member(forest, 1, 1, 1)]), time.monotonic() + 60)
    loss = {each.column: each.loss for each in test.importance}
    assert loss["months"] > 0.2 and abs(loss["shoe"]) < 0.015 and test.importance_rows == found.plan.test_rows
    assert test.scores["roc_auc"].low < test.scores["roc_auc"].value < test.scores["roc_auc"].high < 0.99
    assert test.beats_baseline and np.sum(test.confusion) == found.plan.test_rows


def test_a_feature_is_kept_only_if_it_gains(survey):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.uniform(1, 9, (500, 3)), columns=["a", "b", "c"])
    found = survey(frame.assign(y=np.sign(frame["a"] - frame["b"]) + random.normal(0, 0.3, 500)), "y")
    proposed = [Feature(text) for text in ("c ** 2", "df['a'] > df['b']", "a - a.mean()", "y * 2")]
    try_features(found.problem, found.inputs, proposed, time.monotonic() + 600)
    assert [each.kept for each in proposed] == [False, True, False, False]
    assert "one row" in str(proposed[2].detail) and "not one of the inputs" in str(proposed[3].detail)


@pytest.mark.parametrize("target", ["left", "plan", "shoe"])
def test_every_family_is_stored_without_pickle_and_predicts_a_row_alone_as_in_a_batch(survey, tmp_path, target):
    found = survey(customers(300), target)
    candidates = one_of_each_family(found)
    assert {each.family for each in candidates} == set(learners.FAMILIES)
    recipe = Recipe([Member(each, 1 / len(candidates), 10, 1) for each in candidates])
    model, _ = conclude(found.problem, found.inputs, ["months / fee"], recipe, time.monotonic() + 3)
    (folder := tmp_path / "model").mkdir()
    model.save(folder)
    assert not any(path.read_bytes().startswith(b"\x80") for path in folder.iterdir())

    loaded = Model.load({path.name: str(path) for path in folder.iterdir()})
    batch = loaded.predict(frame := found.problem.frame(np.arange(200), found.inputs))
    np.testing.assert_allclose(batch, model.predict(frame), atol=1e-9)
    for row in (0, int(frame["fee"].isna().argmax())):
        np.testing.assert_allclose(
            loaded.predict(found.problem.frame(np.array([row]), found.inputs))[0], batch[row], atol=1e-12
        )


def test_a_row_that_lacks_what_was_always_there_gets_no_sure_answer(survey):
    x = np.random.default_rng(0).normal(size=(300, 2))
    found = survey(pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "kind": np.where(x.sum(axis=1) > 0.8, "p", "q")}), "kind")
    recipe = Recipe([Member(Candidate("linear", "linear", "dense", {"C": 50}), 1, 1, 1)])
    model, _ = conclude(found.problem, found.inputs, [], recipe, time.monotonic() + 3)
    usual, blank = model.predict(pd.DataFrame({"a": [0, np.nan], "b": [0, np.nan]}))[:, 0]
    assert usual < 0.01 and blank == pytest.approx((x.sum(axis=1) > 0.8).mean())
