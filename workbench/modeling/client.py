"""The main process's side of a training or a prediction: it checks the names, and hands each step to the sandbox."""

import contextlib
import difflib
import time
import unicodedata
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import msgspec

from workbench.catalog.schema import Column, ReadOptions
from workbench.checks.inputs import SETTLED_BY
from workbench.errors import InputError, LimitError, SettingsError
from workbench.lake.lake import Lake
from workbench.lake.parts import combine
from workbench.limits import Limits
from workbench.modeling.records import (
    MODEL_FILE,
    MODEL_VERSION,
    PREDICTIONS_FILE,
    Heading,
    Kind,
    Order,
    TrainingOptions,
    TrainingTable,
)
from workbench.runner import folders
from workbench.runner.workspace import Workspace
from workbench.sandbox import artifacts
from workbench.sandbox.client import Budget, Sandbox
from workbench.sandbox.script import Execution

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


def check_options(wishes: TrainingOptions, limits: Limits) -> None:
    """What can be refused before any file is read."""
    if not (wishes.target or (wishes.goal or "").strip()):
        raise InputError("Say what to predict: name the column with --target, or give a --goal (HTTP: target, goal).")
    if not 0 < wishes.budget <= limits.max_training_seconds:
        raise InputError(f"The budget must be above 0 and at most {limits.max_training_seconds:g} seconds.")
    if not 0.05 <= wishes.test_share <= 0.5 or not 0 <= wishes.seed < 2**30:
        raise InputError("The test share must be from 0.05 to 0.5, and the seed from 0 to a billion.")
    if wishes.split and (wishes.time or wishes.group):
        raise InputError("A random split has no column of times or groups. Leave out one or the other.")
    if len(wishes.goal or "") > limits.max_question_chars:
        raise InputError(f"The goal is over {limits.max_question_chars:,} characters. Say it in a sentence or two.")


def source_of(lake: Lake, wishes: TrainingOptions, limits: Limits) -> TrainingTable:
    """The table to learn from. Raises `InputError` for a name that it lacks."""
    name = _table(lake, wishes.table, [wishes.target] if wishes.target else [])
    columns = {column.name: column for column in _columns(lake, name)}
    if len(columns) > limits.max_training_columns:
        raise InputError(f"The table has over {limits.max_training_columns:,} columns. Give fewer.")
    for named in filter(None, (wishes.target, wishes.time, wishes.group, *wishes.keep, *wishes.drop)):
        if named not in columns:
            raise InputError(f"There is no column {named!r}. {nearest(named, list(columns))}")
    if wishes.target and wishes.target in (wishes.time, wishes.group, *wishes.keep, *wishes.drop):
        raise InputError(f"{wishes.target!r} is the target, so it can have no other part. Name another column there.")
    _refuse_ambiguous([column for column in columns.values() if column.name not in wishes.drop])
    kinds = {name: "mixed" if c.holds == "numbers" else _KINDS.get(c.type) for name, c in columns.items()}
    return TrainingTable([table.path for _, table in lake.tables[name]], kinds)


def nearest(name: str, names: list[str]) -> str:
    spellings = {_plain(each): each for each in names}
    near = difflib.get_close_matches(_plain(name), spellings, n=3, cutoff=0.6)
    near += [spelling for spelling in spellings if _plain(name) in spelling and spelling not in near][:3]
    if near:
        return f"Did you mean {' or '.join(repr(spellings[spelling]) for spelling in near)}?"
    return f"There are {', '.join(map(repr, names[:30]))}{' and more' if len(names) > 30 else ''}."


async def step(workspace: Workspace, name: str, order: Order, seconds: float) -> Execution:
    """Its `value` has what the job returned, and the seconds that it took."""
    runner, started = workspace.runner, time.monotonic()
    payload = msgspec.to_builtins(msgspec.structs.replace(order, ends=started + seconds))
    with folders.empty(runner.scratch) as folder:
        value = await _call(runner.trainers, name, payload, order.source.paths, folder, 3 * seconds, runner.limits)
        made = artifacts.collect(folder, runner.artifacts)
    return Execution(value=msgspec.json.encode([value, time.monotonic() - started]).decode(), artifacts=made)


class Known(Heading):
    alphabet: str = ""  # the characters beyond ASCII in its names and categories


def read_heading(files: dict[str, Path]) -> Known:
    """`files` are those of a model's folder, by name."""
    try:
        content = files[MODEL_FILE].read_bytes()
        if (version := msgspec.json.decode(content, type=_Versioned).version) != MODEL_VERSION:
            raise InputError(f"The model is in version {version} of the format, not {MODEL_VERSION}. Upgrade dsstar.")
        heading = msgspec.json.decode(content, type=Known)
        heading.alphabet = "".join(character for character in set(content.decode()) if not character.isascii())
        return heading
    except (KeyError, ValueError, msgspec.DecodeError):
        raise InputError(f"This is not a model: it has no sound {MODEL_FILE}. `dsstar train` writes one.") from None


def reading_for(heading: Known, options: ReadOptions) -> ReadOptions:
    """What was text in training stays text, even where these rows hold only digits.

    A few rows may be too little to tell an encoding by, so those that cannot spell the model's words are ruled out.
    """
    text = [(name, "text") for name, kind in heading.inputs.items() if kind in ("category", "mixed")]

    def spells(encoding: str) -> bool:
        with contextlib.suppress(LookupError):  # the catalog reports that
            return 2 * len(heading.alphabet.encode(encoding, "ignore").decode(encoding)) >= len(heading.alphabet)
        return True

    return msgspec.structs.replace(options, columns=tuple(text), encodings=tuple(filter(spells, options.encodings)))


@contextlib.asynccontextmanager
async def predictions(
    workspace: Workspace, sandbox: Sandbox, files: dict[str, Path], heading: Heading, table: str | None
) -> AsyncIterator[tuple[Path, int, list[str]]]:
    """A CSV file that lasts as long as the context, its rows, and what to know about them."""
    lake, limits = await workspace.source.lake(), workspace.runner.limits
    parts = lake.tables[name := _table(lake, table, list(heading.inputs))]
    columns = {column.name: column for column in _columns(lake, name)}
    spare = {_plain(name): name for name in columns if name not in heading.inputs}
    names = [name if name in columns else spare.get(_plain(name)) for name in heading.inputs]
    if missing := [wanted for wanted, found in zip(heading.inputs, names, strict=True) if not found]:
        hint = nearest(missing[0], list(spare.values())) if spare else ""
        raise InputError(
            f"The model needs columns that these rows lack: {', '.join(map(repr, missing))}. "
            f"Add them; their cells may be empty. {hint if hint.endswith('?') else ''}".strip()
        )
    _refuse_ambiguous([columns[name] for name in names if name])
    if not (rows := sum(part.rows for _, part in parts)):
        raise InputError("The table has no rows, so there is nothing to predict.")
    paths, located = [part.path for _, part in parts], {name: str(path.resolve()) for name, path in files.items()}
    gaps = parts[0][1].recipe.get("empty_rows", []) if len(parts) == 1 else []
    payload = {"files": located, "paths": paths, "names": names, "gaps": gaps}
    async with workspace.runner.turns:
        with folders.empty(workspace.runner.scratch) as folder:
            reads, seconds = [*paths, *located.values()], limits.max_training_seconds
            warnings = await _call(sandbox, "predict", payload, reads, folder, seconds, limits)
            if (folder / PREDICTIONS_FILE).is_symlink():
                raise InputError("The model's folder is damaged. Copy it again, whole.")
            read = [
                str(note)
                for note in workspace.source.notes([file.name for file, _ in parts])
                if not (gaps and "Empty rows" in str(note))
            ]
            yield folder / PREDICTIONS_FILE, rows + len(gaps), [*warnings, *read]


class _Versioned(msgspec.Struct):
    version: int


async def _call(
    sandbox: Sandbox, name: str, payload: Any, reads: list[str], folder: Path, seconds: float, limits: Limits
) -> Any:
    budget = Budget(max(seconds, 0) + GRACE_SECONDS, limits.training_memory_mb, limits.read_disk_mb, 100)
    target = f"workbench.modeling.jobs:{name}"
    outcome = await sandbox.call(target, payload, reads=list(map(Path, reads)), folder=folder, budget=budget)
    if outcome.fault in ("error", "crash"):
        raise SettingsError(f"The step `{name}` failed. {outcome.message} `dsstar doctor` checks the libraries.")
    if outcome.fault:
        raise LimitError(f"{outcome.message} Give fewer rows, or raise the budget or DSSTAR_TRAINING_MEMORY_MB.")
    if "refused" in outcome.value:
        raise InputError(outcome.value["refused"])
    return outcome.value["value"]


def _table(lake: Lake, name: str | None, wanted: list[str]) -> str:
    """The table that was named; else the only one that has most of the `wanted` columns. Alike files count as one."""
    if name and name not in lake.tables:
        raise InputError(f"There is no table {name!r}. {nearest(name, list(lake.tables))}")
    if not lake.tables:
        raise InputError("No table was found in the input. `dsstar describe` shows how it was read.")
    grouped = {table.name for parts in lake.tables.values() if len(parts) > 1 for _, table in parts}
    held = {
        each: len({c.name for c in _columns(lake, each)} & set(wanted)) for each in lake.tables if each not in grouped
    }
    best = [name] if name else [each for each in held if held[each] == max(held.values())]
    if len(best) > 1:
        raise InputError(f"There are several tables: {', '.join(map(repr, best[:10]))}. Choose one with --table.")
    return best[0]


def _columns(lake: Lake, name: str) -> list[Column]:
    parts = lake.tables[name]
    return (combine(name, parts) if len(parts) > 1 else parts[0][1]).columns


def _refuse_ambiguous(columns: list[Column]) -> None:
    for column in columns:
        if column.holds in SETTLED_BY:
            raise InputError(f"{column.name!r} holds {column.holds}. Settle them with {SETTLED_BY[column.holds]}.")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()
