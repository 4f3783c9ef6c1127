"""The example as users run it: a new `dsstar ask` process on the embedded model, whose weights are on disk.

Usage: python -m benchmarks.example_speed
"""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from examples import retail


def holds_totals(value, totals):
    """Whether every category's total is somewhere in `value`."""
    numbers = []
    json.loads(json.dumps(value), parse_float=lambda text: numbers.append(float(text)))
    return all(any(math.isclose(number, total, abs_tol=0.01) for number in numbers) for total in totals)


def timed(label, question, path, home, totals):
    command = [sys.executable, "-P", "-m", "app.cli.main", "ask", question, str(path), "--json", "--no-memory"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "AZURE_"))}
    started = time.time()
    printed = subprocess.run(command, env=environment | {"DSSTAR_HOME": str(home)}, capture_output=True).stdout
    seconds, run = time.time() - started, json.loads(printed)
    shown = next(event for event in run["trace"] if event["node"] == "execute_generated_code")
    first = datetime.fromisoformat(shown["started"]).timestamp() + shown["seconds"] - started
    right = holds_totals(run["value"], totals)
    print(f"{label:<28} first answer {first:5.1f} s, {run['status']} {seconds:5.1f} s, right: {right}", flush=True)


def main(folder):
    (table := retail.transactions()).to_csv(path := folder / "retail.csv", index=False)
    totals = table.groupby("category")["total_amount"].sum()
    for language, question in (("Japanese", retail.QUESTION), ("English", retail.QUESTION_IN_ENGLISH)):
        for when in ("the first time", "again"):
            timed(f"{language}, {when}", question, path, folder / language, totals)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
