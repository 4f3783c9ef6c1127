"""A table that a script builds from raw ones: to learn from, and later to predict from."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from workbench.checks.usage import named_columns
from workbench.errors import InputError
from workbench.lake.lake import Lake
from workbench.messages.message import Message, listed, message
from workbench.modeling import tables
from workbench.modeling.records import Building, Kind, TableFile, TrainingOptions, TrainingTable
from workbench.runner.workspace import Workspace
from workbench.runtime.syntax import Changes, replaced
from workbench.sandbox.built import BUILT_FILE, CUTOFF, TABLE_FILE, Built
from workbench.sandbox.script import Artifact

LEAST_CUTOFFS = 4  # for a test on the latest, and folds on the others


@dataclass
class Made:
    built: Built
    file: TableFile
    tables: list[str]  # that it was made from

    def doubts(self, lake: Lake, script: str) -> list[Message]:
        """The reader's, about the rows and the named columns of those tables."""
        found = (tables.doubts_of(lake, name, set(_named(lake, name, script))) for name in self.tables)
        return [doubt for doubts in found for doubt in doubts]

    @property
    def notes(self) -> list[Message]:
        """What the proof shows, and what it cannot."""
        built = self.built
        ends = {"first": built.cutoffs[0], "last": built.cutoffs[-1]}
        notes = [
            message("building-proven", entity=built.entity, count=len(built.cutoffs), days=built.horizon_days, **ends)
        ]
        if undated := [name for name, column in built.dated_by.items() if not column]:
            notes.append(message("building-undated", names=listed(map(repr, undated))))
        return [*notes, message("building-overwritten")]


def made_by(artifacts: Sequence[Artifact], workspace: Workspace) -> Made | None:
    """None where the script did not call `training_table`."""
    paths = {each.name: workspace.runner.artifacts / each.digest for each in artifacts}
    if not paths.keys() >= {BUILT_FILE, TABLE_FILE}:
        return None
    built = msgspec.json.decode(paths[BUILT_FILE].read_bytes(), type=Built)
    return Made(built, TableFile(str(paths[TABLE_FILE])), list(built.dated_by))


def to_learn_from(
    made: Made, script: str, lake: Lake, options: TrainingOptions
) -> tuple[TrainingTable, TrainingOptions]:
    """Horizons do not overlap, so a test on the latest cut-offs shares no outcome with what was learnt from."""
    built = made.built
    kinds: dict[str, Kind | None] = {name: "category" if name in built.texts else "number" for name in built.columns}
    raw = {name: _named(lake, name, script) for name in made.tables}
    orders = {column: way for name in made.tables for column, way in tables.date_orders(lake, name).items()}
    building = Building(script, built.entity, built.horizon_days, raw, orders)
    for name in (*options.keep, *options.drop):
        if name not in kinds:
            raise InputError("building-unknown-feature", name=name, names=listed(map(repr, kinds), 30))
    by_time = len(built.cutoffs) >= LEAST_CUTOFFS
    options = msgspec.structs.replace(
        options,
        target=built.columns[-1],
        time=CUTOFF if by_time else None,
        group=None if by_time else built.entity,
        split=None,
        drop=[*options.drop, CUTOFF, built.entity],
    )
    return TrainingTable(TABLE_FILE, [made.file], kinds | {CUTOFF: "date"}, building=building), options


async def to_predict_from(building: Building, workspace: Workspace) -> tuple[Made, str]:
    """The features of each entity as of the day after the data ends, and the script that gave them."""
    lake = await workspace.source.lake()
    names = {name: _counterpart(lake, name, columns) for name, columns in building.tables.items()}
    taken = {column for columns in building.tables.values() for column in columns}
    renamed: Changes = {}
    for node in ast.walk(ast.parse(building.script)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in taken:
            name = node.value if node.value in names else node.value.rpartition(".")[0]  # a file stands for its table
            if name in names:
                renamed[node] = repr(names[name])
    script = replaced(building.script, renamed) or building.script
    execution = await workspace.runner.execute(workspace.source, f"training_table.predicting = True\n{script}")
    if not (made := made_by(execution.artifacts, workspace)):
        raise InputError("building-failed-on-these", cause=execution.error or execution.declined or "")
    return made, script


def _counterpart(lake: Lake, name: str, columns: list[str]) -> str:
    """Next month's file has another name, and the same columns."""
    if name not in lake.tables:
        fitting = [each for each in tables.whole(lake) if tables.columns_of(lake, each).keys() >= set(columns)]
        if len(fitting) > 1:  # a table of details has all the columns that are used of a list, and more
            fitting = [each for each in fitting if tables.stem(each) == tables.stem(name)] or fitting
        if len(fitting) != 1:
            code = "building-several-fit" if fitting else "building-table-missing"
            raise InputError(code, table=name, columns=listed(map(repr, columns), 30), names=listed(map(repr, fitting)))
        name = fitting[0]
    held = tables.columns_of(lake, name)
    if missing := [column for column in columns if column not in held]:
        raise InputError("building-columns-missing", table=name, names=listed(map(repr, missing), 30))
    tables.refuse_ambiguous(held[column] for column in columns)
    return name


def _named(lake: Lake, table: str, script: str) -> list[str]:
    columns = tables.columns_of(lake, table)
    named = named_columns(columns, script, None)
    return [name for name in columns if name in named]
