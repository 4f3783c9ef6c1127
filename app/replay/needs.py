"""From a finished run to a saved analysis: which inputs its script needs, and how they were read."""

import re
from pathlib import PurePosixPath
from typing import Any

from app.replay.parameters import computed
from app.replay.saved import VERSION, Saved, SavedInput
from executors.record import Reading, Run
from workbench.catalog.recipe import Recipe
from workbench.catalog.schema import File, Table
from workbench.catalog.ways import ways_of
from workbench.checks.result import sole
from workbench.checks.usage import named_columns, uses_whole_table
from workbench.lake.groups import Part
from workbench.lake.parts import combine, in_every_part
from workbench.runner.workspace import Workspace
from workbench.source.layouts import reuse_all

_EVERY_COLUMN = re.compile(r"(?i)\bload\(|\bselect\s+(?:distinct\s+)?(?:\w+\.)?\*")


async def save(run: Run, workspace: Workspace, reading: Reading, answer_format: str | None) -> Saved | None:
    """None for a run that has no answer. It reads no cell, so every run can afford it; `with_facts` does."""
    if run.status != "verified" and run.status != "unverified":
        return None
    await reuse_all(workspace.source)  # a recovered run's workspace lacks the recipes that the analyzer gave
    lake, inputs = await workspace.source.lake(), []
    for name in run.tables:
        parts = lake.tables[name]
        file, table = parts[0]
        if len(parts) > 1:
            whole = combine(name, parts)
            inputs.append(_needed(run, file, whole, parts, use="group", table=name))
        else:
            inputs.append(_needed(run, file, table, parts, use="table", table=name, file=file.name))
    loaded = {file.name for name in run.tables for file, _ in lake.tables[name]}
    used = set(run.files)
    for file in lake.files:
        if file.name in used and (file.name not in loaded or f"data/{file.name}" in run.code):
            inputs += [needed for needed in _opened(run, file) if needed not in inputs]
    return Saved(
        version=VERSION,
        question=run.asked,
        format=answer_format,
        status=run.status,
        empty=sole(run.value) in ([], {}, ""),
        plan=run.plan,
        script=run.code,
        parameters=computed(run.code, run.parameters),
        reading=reading.model_copy(update={"recipe": _recipe(workspace.source.options.recipe, run.files)}),
        inputs=inputs,
    )


def _recipe(recipe: Recipe | None, files: list[str]) -> Recipe | None:
    """The entries, the user's or the analyzer's, that bear on the files that were read."""
    entries = [entry for entry in recipe.tables if any(map(Recipe(1, (entry,)).of_file, files))] if recipe else []
    return Recipe(1, tuple(entries)) if entries else None


def _opened(run: Run, file: File) -> list[SavedInput]:
    by_name = PurePosixPath(file.name).name in run.code
    how: dict[str, Any] = {"use": "file", "file": file.name} if by_name else {"use": "listed"}
    # Of a workbook, the script needs only the sheets that it shows a sign of using.
    tables = [table for table in file.tables if _named(run, table) or (table.sheet and table.sheet in run.code)]
    needs = [_needed(run, file, table, [(file, table)], **how) for table in tables or file.tables[:1]]
    return needs or [SavedInput(kind=file.kind, **how)]


def _needed(run: Run, source: File, whole: Table, parts: list[Part], **how: Any) -> SavedInput:
    types = {column.name: column.type for column in whole.columns}
    named = set() if uses_whole_table(run.code) else _named(run, whole)
    if whole.remote and not _EVERY_COLUMN.search(run.code):
        # SQL ignores case, and the database itself names a lacking column.
        spelt = named_columns((name.casefold() for name in types), run.code.casefold(), None)
        needed = {name for name in types if name.casefold() in spelt}
    else:
        needed = (named or set(types)) & in_every_part(parts)
    encoding = parts[0][1].recipe.get("encoding")
    return SavedInput(
        kind=source.kind,
        sheet=whole.sheet,
        encoding=encoding if encoding and not encoding.startswith("utf-8") else None,
        columns={name: kind for name, kind in types.items() if name in needed},
        other_columns={name: kind for name, kind in types.items() if name not in needed},
        read_as=ways_of([table for _, table in parts]),
        units={column.name: column.unit for column in whole.columns if column.unit and column.name in needed},
        **how,
    )


def _named(run: Run, table: Table) -> set[str]:
    return named_columns((column.name for column in table.columns), run.code, run.value)
