"""Whether `dsstar train` keeps its budget as a table grows. Usage: python -m benchmarks.training_budget [SECONDS]"""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.metrics import roc_auc_score


def table(rows):
    """Sixteen numbers and four categories, one of 900 levels; and the ROC-AUC of the rule that made the target."""
    random = np.random.default_rng(0)
    x, codes = random.normal(size=(rows, 16)).round(3), random.integers([5, 12, 40, 900], size=(rows, 4))
    risk = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + abs(x[:, 3]) + (codes[:, 0] == 1) * x[:, 4]
    risk += random.normal(0, 0.5, 900)[codes[:, 3]]
    y = (risk + random.logistic(0, 0.7, rows) > 1).astype(int)
    levels = pd.DataFrame(np.array([f"v{n}" for n in range(900)])[codes]).add_prefix("c")
    return pd.DataFrame(x).add_prefix("x").join(levels).assign(y=y), roc_auc_score(y, risk)


def main(budget):
    for rows in (100_000, 1_000_000):
        frame, best = table(rows)
        with tempfile.TemporaryDirectory() as folder:

            def dsstar(command, folder=folder):
                started, arguments = time.monotonic(), [sys.executable, "-P", "-m", "app.cli.main", *command.split()]
                done = subprocess.run(
                    arguments, cwd=folder, env=os.environ | {"DSSTAR_HOME": folder}, capture_output=True, check=True
                )
                return json.loads(done.stdout), time.monotonic() - started

            csv.write_csv(pa.Table.from_pandas(frame), f"{folder}/t.csv")
            run, training = dsstar(f"train t.csv --target y --budget {budget} --no-llm --out model --json")
            _, predicting = dsstar("predict model t.csv --out p.csv --json")
        score = run["value"]["test"]["roc_auc"]["value"]
        print(f"{rows:,} rows: {training:.1f} of {budget} s, ROC-AUC {score:.3f} of {best:.3f}; use {predicting:.1f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 30)
