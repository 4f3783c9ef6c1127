"""`dsstar train` beside FLAML, AutoGluon and default histogram boosting, on the same outer split of each table.

Usage: python -m benchmarks.prediction FOLDER --out results.json, where FOLDER has tasks.jsonl. It resumes.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from benchmarks.peers.environments import FOLDER, install

PEERS = {
    "flaml": ["flaml[automl]==2.8.0"],
    "autogluon": ["autogluon.tabular[lightgbm,catboost,xgboost,fastai]==1.6.3"],
    "boosting": None,
}
DSSTAR = [sys.executable, "-P", "-m", "app.cli.main"]
MATCH = 0.005  # scores within this share of each other are level


def split(task, table, seed):
    """A quarter of the rows: the latest, whole groups, or some of each class."""
    if task["time"]:
        late = table[task["time"]] > table[task["time"]].quantile(0.75)
        return table[~late], table[late]
    if task["group"]:
        parts = next(GroupShuffleSplit(test_size=0.25, random_state=seed).split(table, groups=table[task["group"]]))
        return [table.iloc[part] for part in parts]
    classes = None if task["task"] == "regression" else table[task["target"]]
    return train_test_split(table, test_size=0.25, random_state=seed, stratify=classes)


def score(task, truth, predicted):
    if task["metric"] == "rmse":
        return metrics.root_mean_squared_error(truth, predicted["prediction"])
    names = sorted(truth.unique())
    if task["metric"] == "log_loss":
        chances = predicted[[f"probability_{name}" for name in names]].to_numpy()
        return metrics.log_loss(truth, chances / chances.sum(axis=1, keepdims=True), labels=names)
    rare = truth.value_counts().idxmin()
    area = metrics.roc_auc_score if task["metric"] == "roc_auc" else metrics.average_precision_score
    return area(truth == rare, predicted[f"probability_{rare}"])


def commands(name, task, folder, seconds):
    if name != "dsstar":
        python = install(FOLDER / name, PEERS[name]) if PEERS[name] else sys.executable
        return [[python, "-P", Path(__file__).parent / "peers/automl.py", name, json.dumps(task), folder, 2 * seconds]]
    options = [part for key in ("target", "metric", "time", "group") if task[key] for part in (f"--{key}", task[key])]
    return [
        [*DSSTAR, "train", folder / "train.csv", *options, "--budget", seconds, "--no-llm", "--out", folder / "model"],
        [*DSSTAR, "predict", folder / "model", folder / "test.csv", "--out", folder / "predictions.csv"],
    ]


def measure(name, task, options):
    table = pd.read_csv(options.folder / task["file"]).dropna(subset=task["target"]).drop(columns=task["leaks"])
    train, test = split(task, table, options.seed)
    with tempfile.TemporaryDirectory() as scratch:
        folder, seconds = Path(scratch), []
        train.to_csv(folder / "train.csv", index=False)
        test.drop(columns=task["target"]).to_csv(folder / "test.csv", index=False)
        for command in commands(name, task, folder, options.seconds):
            started = time.monotonic()
            done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
            if done.returncode:
                raise SystemExit(f"{name} failed on {task['id']}:\n{done.stderr[-3000:]}")
            seconds.append(round(time.monotonic() - started, 1))
        predicted = pd.read_csv(folder / "predictions.csv")
    return {"score": score(task, test[task["target"]], predicted), "seconds": seconds[0]}


def summarise(tasks, results):
    scores = pd.DataFrame({name: {id: r["score"] for id, r in found.items()} for name, found in results.items()})
    seconds = pd.DataFrame({name: {id: r["seconds"] for id, r in found.items()} for name, found in results.items()})
    print(scores.round(4).to_string(), "\nSeconds", seconds.to_string(), sep="\n")
    sign = pd.Series({task["id"]: -1 if task["metric"] in ("rmse", "log_loss") else 1 for task in tasks})
    for peer in scores.columns.drop("dsstar") if "dsstar" in scores else []:
        lead = ((scores["dsstar"] / scores[peer] - 1) * sign).dropna()
        counts = np.sum(lead > MATCH), np.sum(lead.abs() <= MATCH), np.sum(lead < -MATCH)
        print("Against {}: {} better, {} level, {} worse".format(peer, *counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=["dsstar", *PEERS], default=["dsstar", *PEERS])
    parser.add_argument("--seconds", type=int, default=30, help="our budget; a peer gets twice as much")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tasks = [json.loads(line) for line in (options.folder / "tasks.jsonl").read_text().splitlines()]
    results = json.loads(options.out.read_text()) if options.out.exists() else {}
    for name in options.only:
        for task in tasks:
            if task["id"] not in results.setdefault(name, {}):
                results[name][task["id"]] = measure(name, task, options)
                print(name, task["id"], results[name][task["id"]], file=sys.stderr, flush=True)
                options.out.write_text(json.dumps(results, indent=1))
    summarise(tasks, results)


if __name__ == "__main__":
    main()
