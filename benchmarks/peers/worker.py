"""One task, inside a peer's environment. Prints "ready" once its imports are done, and then the outcome as JSON.

A peer is a module `with_<name>` whose `answer(job)` returns a value, and whether it came with no warning.
"""

import importlib
import json
import os
import sys
import traceback
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

WARM = ["scipy.stats", "sklearn.ensemble", "sklearn.linear_model", "statsmodels.api", "pyarrow.parquet"]
READERS = {".csv": pd.read_csv, ".parquet": pd.read_parquet, ".xlsx": pd.read_excel}
PREVIEWED_FILES = 5  # of more files, a peer gets the paths only
PLAIN = "Give the answer alone, with no other words."  # naming the kinds of answer makes a small model take the first


@dataclass
class Job:
    url: str
    question: str  # with the format of the answer
    paths: list
    preview: str
    small: bool  # the model is the embedded one, which needs aids

    @property
    def prompt(self):
        return f"Use Python to answer from these files in the working folder.\n{self.preview}\n\n{self.question}"


def read_table(path):
    """The file as pandas reads it by default, or None where it cannot."""
    try:
        return READERS[path.suffix](path)
    except (KeyError, ValueError):
        return None


def preview(paths):
    lines = []
    for path in paths:
        lines.append(f'File "{path}"')
        if len(paths) <= PREVIEWED_FILES and (table := read_table(path)) is not None:
            lines[-1] += f", read with pandas.{READERS[path.suffix].__name__}. Its columns, with their first rows:"
            for name, column in table.head(3).items():
                lines.append(f"- {name!r} ({column.dtype}): {' | '.join(str(cell)[:40] for cell in column)}")
    return "\n".join(lines)


def plain(value):
    """A peer's value as JSON. A table of one row or one column is a list, and one of one cell is that cell."""
    if isinstance(value, pd.DataFrame):
        return plain(value.to_numpy(object).ravel() if 1 in value.shape else value.to_dict("records"))
    if isinstance(value, pd.Series) and len(value) > 1 and not pd.api.types.is_integer_dtype(value.index):
        return plain(value.to_dict())
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if pd.api.types.is_list_like(value):
        items = [plain(item) for item in value]
        return items[0] if len(items) == 1 and not isinstance(items[0], str) else items
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if value is None or isinstance(value, bool | int) or (isinstance(value, float) and np.isfinite(value)):
        return value
    return str(value)


def main():
    channel = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # what the peer prints goes to the log
    sys.stdout.reconfigure(line_buffering=True)
    peer, task = importlib.import_module(f"peers.with_{sys.argv[1]}"), json.loads(sys.argv[2])
    for module in WARM if task["small"] else []:  # only the embedded model's runs are compared by time
        importlib.import_module(module)
    given = list(map(Path, task["files"]))
    paths = [file for path in given for file in ([path] if path.is_file() else sorted(path.rglob("*.*")))]
    wanted = f"Give the answer as text in exactly this format: {task['format']}" if task["format"] else PLAIN
    job = Job(task["url"], f"{task['question']}\n{wanted}", paths, preview(paths), task["small"])
    print("ready", file=channel)
    try:
        value, answered = peer.answer(job)
        outcome = {"value": plain(value), "text": str(value), "answered": answered and value is not None}
    except Exception as error:
        traceback.print_exc()
        outcome = {"error": f"{type(error).__name__}: {error}"[:300]}
    print(json.dumps(outcome), file=channel)


if __name__ == "__main__":
    main()
