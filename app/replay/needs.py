"""From a finished run to a saved analysis: which inputs its script needs, and how they were read."""

import re
from pathlib import PurePosixPath
from typing import Any

from app.replay.saved import Needed, Reading, Saved
from executors.record import Run
from workbench.catalog.schema import File, Table
from workbench.lake.groups import combine
from workbench.lake.lake import Lake

# What makes a result depend on columns that the script never names.
_WHOLE_TABLE = re.compile(
    r"\.(columns|iloc|iat|dtypes|select_dtypes|describe|melt|stack|itertuples|shape\[1\])(?!\w)"
    r"|\.(dropna|drop_duplicates|duplicated|corr)\(\)|\.(drop|filter)\(|numeric_only|axis\s*=\s*1"
    r"|\bdf\.(isna|isnull|notna|nunique|count|sum|mean|min|max|to_\w+)\(|(?i:select\s+(distinct\s+)?\*|columns\()"
)


def save(run: Run, lake: Lake, reading: Reading, answer_format: str | None) -> Saved | None:
    """None for a run that has no answer."""
    if run.status != "verified" and run.status != "unverified":
        return None
    inputs = []
    for name in run.tables:
        parts = lake.tables[name]
        file, table = parts[0]
        if len(parts) > 1:
            whole = combine(name, parts)
            inputs.append(_needed(run, file, whole, [part for _, part in parts], use="group", table=name))
        else:
            inputs.append(_needed(run, file, table, [table], use="table", table=name, file=file.name))
    loaded = {file.name for name in run.tables for file, _ in lake.tables[name]}
    used = set(run.files)
    for file in lake.files:
        if file.name in used and (file.name not in loaded or f"data/{file.name}" in run.code):
            inputs += [needed for needed in _opened(run, file) if needed not in inputs]
    return Saved(
        version=1,
        question=run.asked,
        format=answer_format,
        status=run.status,
        reasons=run.reasons,
        plan=run.plan,
        script=run.code,
        reading=reading,
        inputs=inputs,
    )


def _opened(run: Run, file: File) -> list[Needed]:
    by_name = PurePosixPath(file.name).name in run.code
    how: dict[str, Any] = {"use": "file", "file": file.name} if by_name else {"use": "listed"}
    # Of a workbook, the script needs only the sheets that it shows a sign of using.
    tables = [table for table in file.tables if _named(run, table) or (table.sheet and table.sheet in run.code)]
    needs = [_needed(run, file, table, [table], **how) for table in tables or file.tables[:1]]
    return needs or [Needed(kind=file.kind, **how)]


def _needed(run: Run, source: File, whole: Table, parts: list[Table], **how: Any) -> Needed:
    types = {column.name: column.type for column in whole.columns}
    named = set() if _WHOLE_TABLE.search(run.code) else _named(run, whole)
    needed = named or set(types)
    encoding = parts[0].recipe.get("encoding")
    return Needed(
        kind=source.kind,
        sheet=whole.sheet,
        encoding=encoding if encoding and not encoding.startswith("utf-8") else None,
        columns={name: kind for name, kind in types.items() if name in needed},
        other_columns={name: kind for name, kind in types.items() if name not in needed},
        read_as=_ways(parts),
        units={column.name: column.unit for column in whole.columns if column.unit and column.name in needed},
        **how,
    )


def _named(run: Run, table: Table) -> set[str]:
    """The columns that the script mentions, or that came through to its result."""
    record = run.value[0] if isinstance(run.value, list) and run.value else run.value
    labels = record if isinstance(record, dict) else {}
    return {column.name for column in table.columns if column.name in labels or _mentions(run.code, column.name)}


def _mentions(code: str, name: str) -> bool:
    for spelling in {name, repr(name)[1:-1]}:  # a quote or a line end is escaped in a script
        if spelling in code and re.search(rf"(?<!\w){re.escape(spelling)}(?!\w)", code):
            return True
    return False


def _ways(parts: list[Table]) -> dict[str, Any]:
    """What these tables settled. A column that left it open, as whole numbers do, follows its neighbours."""
    steps = [(name, step) for part in parts for name, step in part.recipe.get("columns", {}).items()]
    ways = {name: "text" for name, step in steps if step.get("doubt")}
    for decision in ("date_order", "decimal"):
        settled: dict[str, set[str]] = {name: set() for name, step in steps if decision in step and name not in ways}
        for name, step in steps:
            if name in settled and decision in step and step.get("settled"):
                settled[name].add(step[decision])
        everywhere = set().union(*settled.values())
        ways |= {name: min(own or everywhere) for name, own in settled.items() if len(own or everywhere) == 1}
    return ways
