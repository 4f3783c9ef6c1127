"""The main process's side of a training: it checks the options, and hands each step to the sandbox."""

import asyncio
from pathlib import Path
from typing import Any

import msgspec

from workbench.errors import InputError, LimitError, SettingsError
from workbench.lake.lake import Lake
from workbench.limits import Limits
from workbench.messages.message import Message
from workbench.modeling import tables
from workbench.modeling.records import Costs, Kind, Settled, TrainingOptions, TrainingTable
from workbench.runner import folders
from workbench.runner.workspace import Workspace
from workbench.sandbox import artifacts
from workbench.sandbox.client import Budget
from workbench.sandbox.script import Execution
from workbench.sandbox.seam import AnySandbox

_MODULES = "jobs features final screening learners.extreme learners.forest learners.histogram learners.light"
TRAINER_PRELOAD = (*(f"workbench.modeling.{name}" for name in _MODULES.split()), "skops.io", "sklearn.neural_network")
GRACE_SECONDS = 120  # a step keeps its own time; this stops one that hangs
_KINDS: dict[str, Kind] = {
    "date": "date",
    "text": "category",
    "number": "number",
    "boolean": "number",
    "time": "number",
    "duration": "number",
}


def check_options(options: TrainingOptions, limits: Limits) -> None:
    """What can be refused before any file is read."""
    if not (options.target or (options.goal or "").strip()):
        raise InputError("modeling-no-goal")
    if not 0 < options.budget <= limits.max_training_seconds:
        raise InputError("modeling-budget", most=limits.max_training_seconds)
    if not 0.05 <= options.test_share <= 0.5 or not 0 <= options.seed < 2**30:
        raise InputError("modeling-share-or-seed")
    Costs.of(options.miss_cost, options.false_alarm_cost)
    if options.split and (options.time or options.group):
        raise InputError("modeling-two-splits")
    if len(options.goal or "") > limits.max_question_chars:
        raise InputError("modeling-long-goal", most=limits.max_question_chars)


def source_of(lake: Lake, options: TrainingOptions, limits: Limits) -> TrainingTable:
    """The table to learn from. Raises `InputError` for a name that it lacks.

    Where a goal is still to be read and there are several, it has no parts, and the columns of them all.
    """
    if not (options.target or options.table) and len(every := tables.whole(lake)) > 1:
        return TrainingTable("", [], {n: kind for each in every for n, kind in _kinds(lake, each).items()})
    table = tables.choose_table(lake, options.table, [options.target] if options.target else [])
    columns = tables.columns_of(lake, table)
    if len(columns) > limits.max_training_columns:
        raise InputError("modeling-many-columns", most=limits.max_training_columns)
    others = (options.time, options.group, *options.keep, *options.drop)
    # Those of a table that may yet be built from this one are checked then.
    for name in filter(None, (options.target, *others) if options.target else (options.time, options.group)):
        if name not in columns:
            raise InputError("modeling-unknown-column", name=name, hint=tables.hint(name, list(columns)))
    if options.target and options.target in others:
        raise InputError("modeling-target-twice", name=options.target)
    tables.refuse_ambiguous(column for name, column in columns.items() if name not in options.drop)
    return TrainingTable(table, tables.stored(lake.tables[table]), _kinds(lake, table), tables.date_orders(lake, table))


def check_dated(lake: Lake, options: TrainingOptions, hint: Message) -> None:
    """Before a table is built for a goal that no column holds: an outcome can be derived only from dated rows."""
    columns = [column for name in tables.whole(lake) for column in tables.columns_of(lake, name).values()]
    if not any(column.type == "date" for column in columns) or options.table:
        tables.refuse_ambiguous(columns)
        raise InputError("modeling-goal-not-held", hint=hint)


def _kinds(lake: Lake, table: str) -> dict[str, Kind | None]:
    columns = tables.columns_of(lake, table)
    return {name: "mixed" if c.holds == "numbers" else _KINDS.get(c.type) for name, c in columns.items()}


async def step(workspace: Workspace, name: str, settled: Settled, seconds: float) -> Execution:
    """`seconds` are left of the budget. The outcome's `value` has what the job returned, and the seconds it took."""
    runner, paths = workspace.runner, [part.path for part in settled.source.parts]
    with folders.empty(runner.scratch) as folder:
        value = await call(runner.trainers, name, (settled, seconds), paths, folder, 3 * seconds, runner.limits)
        made = await asyncio.to_thread(artifacts.collect, folder, runner.artifacts)
    return Execution(value=msgspec.json.encode(value).decode(), artifacts=made)


async def call(
    sandbox: AnySandbox, job: str, payload: Any, reads: list[str], folder: Path, seconds: float, limits: Limits
) -> Any:
    """What the function `job` of `jobs.py` returns."""
    budget = Budget(max(seconds, 0) + GRACE_SECONDS, limits.training_memory_mb, limits.read_disk_mb, 100)
    target, paths = f"workbench.modeling.jobs:{job}", list(map(Path, reads))
    outcome = await sandbox.call(target, msgspec.to_builtins(payload), reads=paths, folder=folder, budget=budget)
    if outcome.fault in ("error", "crash"):
        raise SettingsError("modeling-step-failed", step=job, cause=outcome.message or "")
    if outcome.fault:
        raise LimitError("modeling-step-stopped", cause=outcome.message or "")
    if "refused" in outcome.value:
        raise InputError(msgspec.convert(outcome.value["refused"], Message))
    return outcome.value["value"]
