"""Optuna's search for a booster's settings. It has folds of its own, so the shared ones judge its winner fairly."""

import time
from typing import Any

import optuna
from msgspec.structs import replace

from workbench.limits import cores
from workbench.modeling.records import Candidate
from workbench.modeling.validation import Folds

STALE_TRIALS = 40  # without a gain; more would only fit the folds' noise


def tune(default: Candidate, folds: Folds, deadline: float, seed: int) -> tuple[Candidate | None, int]:
    """The best settings that were found, and the number of trials."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed, n_startup_trials=6, constant_liar=True))
    best, least, count, stale, longest = None, float("inf"), 0, 0, 0.0
    while stale < STALE_TRIALS and (started := time.monotonic()) + longest < deadline:
        trials = {str(number): study.ask() for number in range(max(2, cores() // folds.count))}
        asked = [replace(default, name=n, settings=default.settings | _suggest(t, default)) for n, t in trials.items()]
        for tried in folds.run(asked, deadline, deadline - started):
            study.tell(trials[tried.candidate.name], loss := folds.loss(tried.output))
            count, stale = count + 1, stale + 1
            if loss < least:
                best, least, stale = tried.candidate, loss, 0
        longest = (time.monotonic() - started) / 2
    return best and replace(best, name=f"{default.name}, tuned"), count


def _suggest(trial: optuna.Trial, default: Candidate) -> dict[str, Any]:
    columns, rows = trial.suggest_float("columns", 0.25, 1), trial.suggest_float("rows", 0.5, 1)
    penalty, least = trial.suggest_float("penalty", 0.01, 30, log=True), trial.suggest_int("least", 2, 80, log=True)
    if default.family == "extreme":
        shape = {"max_depth": trial.suggest_int("depth", 2, 10), "min_child_weight": least / 8}
        return shape | {"colsample_bynode": columns, "subsample": rows, "lambda": penalty}
    shape = {"num_leaves": trial.suggest_int("leaves", 3, 128, log=True), "min_data_in_leaf": least}
    return shape | {"feature_fraction": columns, "bagging_fraction": rows, "lambda_l2": penalty}
