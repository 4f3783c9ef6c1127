"""One peer on one prediction task, inside the peer's environment. It writes its predictions as dsstar does.

Usage: python automl.py PEER TASK_AS_JSON FOLDER SECONDS, where FOLDER holds train.csv and test.csv.
"""

import json
import os
import sys
from pathlib import Path

import pandas as pd


def flaml(task, x, y, test, seconds, folder):
    from flaml import AutoML

    split = {"split_type": "time"} if task["time"] else {}
    split = {"split_type": "group", "groups": task["groups"]} if task["group"] else split
    model, numeric = AutoML(), task["task"] == "regression"
    metric = {"pr_auc": "ap"}.get(task["metric"], task["metric"])
    kind = "regression" if numeric else "classification"
    model.fit(x, y, task=kind, metric=metric, time_budget=seconds, n_jobs=os.cpu_count(), seed=0, verbose=0, **split)
    return model.predict(test) if numeric else pd.DataFrame(model.predict_proba(test), columns=model.classes_)


def autogluon(task, x, y, test, seconds, folder):
    from autogluon.tabular import TabularPredictor

    metric = {"pr_auc": "average_precision", "rmse": "root_mean_squared_error"}.get(task["metric"], task["metric"])
    model = TabularPredictor(y.name, task["task"], metric, path=str(folder / "autogluon"), verbosity=1)
    model.fit(x.join(y), presets="medium", time_limit=seconds)
    return model.predict(test) if task["task"] == "regression" else model.predict_proba(test)


def boosting(task, x, y, test, seconds, folder):
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    kinds = {name: pd.CategoricalDtype(x[name].dropna().unique()) for name in x.select_dtypes(exclude="number")}
    x, test = x.astype(kinds), test.astype(kinds)
    if task["task"] == "regression":
        return HistGradientBoostingRegressor(random_state=0).fit(x, y).predict(test)
    model = HistGradientBoostingClassifier(random_state=0).fit(x, y)
    return pd.DataFrame(model.predict_proba(test), columns=model.classes_)


def main():
    peer, task, folder, seconds = globals()[sys.argv[1]], json.loads(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4])
    x, test = pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv")
    x = x.sort_values(task["time"], kind="stable", ignore_index=True) if task["time"] else x
    y = x.pop(task["target"])
    if task["group"]:  # every group of the test rows is new, so the column could only mislead
        task["groups"], test = x.pop(task["group"]).to_numpy(), test.drop(columns=task["group"])
    output = peer(task, x, y, test, seconds, folder)
    table = output.add_prefix("probability_") if output.ndim == 2 else pd.DataFrame({"prediction": output})
    table.to_csv(folder / "predictions.csv", index=False)


if __name__ == "__main__":
    main()
