"""Draws the tasks for the comparison on a hosted model, and splits each suite into a half to tune on and one to report.

    python -m benchmarks.split_suites DATA OUT

DATA has a folder for each suite. OUT gets `SUITE-tune.jsonl` and `SUITE-report.jsonl`, and `all-…` with every suite's.
"""

import argparse
import random
from pathlib import Path

from app.evaluation.suite import read_suite

# How many tasks to draw (None for all), and of which level.
SUITES = {"databench": (30, None), "dabench": (15, "hard"), "kramabench": (None, None), "kramabench2": (None, None)}


def halves(folder, size, level, seed):
    """An odd task goes to the reported half. Files are named by their whole paths."""
    tasks = [task for task in read_suite(folder / "tasks.jsonl") if level is None or task.level == level]
    drawn = random.Random(f"{seed} {folder.name}").sample(tasks, size or len(tasks))
    for task in drawn:
        task.files = [str(folder.absolute() / name) for name in task.files]
    return {"tune": drawn[: len(drawn) // 2], "report": drawn[len(drawn) // 2 :]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    suites = {"all-tune": [], "all-report": []}
    for name, (size, level) in SUITES.items():
        for half, tasks in halves(options.data / name, size, level, options.seed).items():
            suites[f"{name}-{half}"] = tasks
            suites[f"all-{half}"] += tasks
    options.out.mkdir(parents=True, exist_ok=True)
    for name, tasks in suites.items():
        (options.out / f"{name}.jsonl").write_text("".join(f"{task.model_dump_json()}\n" for task in tasks), "utf-8")
        print(f"{name}: {len(tasks)}")


if __name__ == "__main__":
    main()
