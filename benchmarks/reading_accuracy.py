"""How many labelled files the catalog reads correctly, beside plain pandas.

    python benchmarks/reading_accuracy.py FOLDER

FOLDER holds the files and `cases.jsonl`, with a line for each: `file`, and `tables`, each with `sheet`, `rows`,
`columns` and `checks`. A check names a `column` by position, with `kind` and any of `name_contains`, `first`, `sum`,
`min` and `max`.
"""

import argparse
import asyncio
import json
import math
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.catalog.schema import File
from workbench.limits import Limits
from workbench.sandbox.client import Sandbox

VERDICTS = RIGHT, REFUSED, WRONG = "right", "refused with a message", "silently wrong"


def faults(frame: pd.DataFrame, expected: dict[str, Any]) -> Iterator[tuple[int | None, str]]:
    """Each difference from the labels, with the position of its column."""
    if frame.shape != (expected["rows"], expected["columns"]):
        yield None, f"shape {frame.shape}, not {expected['rows'], expected['columns']}"
        return
    for check in expected["checks"]:
        position = check["column"]
        name, values = str(frame.columns[position]), frame.iloc[:, position]
        if (check.get("name_contains") or "") not in name:
            yield None, f"column {position} is named {name!r}"
        if check["kind"] == "number":
            right = pd.api.types.is_numeric_dtype(values) and math.isclose(values.sum(), check["sum"], abs_tol=1e-5)
        elif check["kind"] == "date":
            ends = pd.Timestamp(check["min"]), pd.Timestamp(check["max"])
            right = pd.api.types.is_datetime64_any_dtype(values) and (values.min(), values.max()) == ends
        else:
            right = values.iloc[0] == check["first"]
        if not right:
            yield position, f"column {position} ({values.dtype}) fails its {check['kind']} check"


def judge_ours(file: File, case: dict[str, Any]) -> tuple[str, str]:
    if file.error:
        return REFUSED, file.error
    verdict = RIGHT, ""
    for expected in case["tables"]:
        tables = [table for table in file.tables if table.sheet == expected["sheet"]]
        if len(tables) != 1:
            return WRONG, f"{len(tables)} tables in sheet {expected['sheet']}"
        for position, fault in faults(pd.read_feather(tables[0].path), expected):
            if position is None or not tables[0].columns[position].holds:
                return WRONG, fault
            verdict = REFUSED, fault
    return verdict


def judge_pandas(path: Path, case: dict[str, Any]) -> str:
    for expected in case["tables"]:
        try:
            with warnings.catch_warnings(action="ignore"):
                if expected["sheet"] is None:
                    frame = pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",")
                else:
                    frame = pd.read_excel(
                        path, expected["sheet"], engine=None if path.suffix == ".xlsx" else "calamine"
                    )
        except ValueError:
            return REFUSED
        if any(faults(frame, expected)):
            return WRONG
    return RIGHT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    paths = [folder / case["file"] for case in cases]
    ours: Counter[str] = Counter()
    sandbox = Sandbox(READER_PRELOAD)
    with tempfile.TemporaryDirectory() as cache:
        try:
            files = asyncio.run(Catalog(Path(cache), sandbox, Limits()).read(paths))
        finally:
            sandbox.close()
        for file, case in zip(files, cases, strict=True):
            verdict, why = judge_ours(file, case)
            ours[verdict] += 1
            if why:
                print(f"{file.name}: {verdict}: {why}")
    theirs = Counter(map(judge_pandas, paths, cases))
    print(f"{f'{len(cases)} files':<24}{'dsstar':>8}{'pandas':>8}")
    for verdict in VERDICTS:
        print(f"{verdict:<24}{ours[verdict]:>8}{theirs[verdict]:>8}")


if __name__ == "__main__":
    main()
