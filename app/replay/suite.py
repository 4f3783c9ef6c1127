"""Replays many saved analyses on one reading of the data."""

import asyncio
import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from app.replay.parameters import declared, settled
from app.replay.run import options_for, replay_read
from app.replay.saved import Saved, read_saved
from executors.record import Check, Reading, Run
from workbench.catalog.schema import ReadOptions
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.messages.message import Message
from workbench.messages.voice import Voice
from workbench.runner.workspace import Workspace

SUFFIXES = (".yaml", ".yml", ".json")


@dataclass
class Case:
    """One analysis of a suite. Where it could not be read or the data does not fit, `run` has failed and says why."""

    name: str
    run: Run
    error: DSStarError | None = None
    changes: list[Message] | None = None  # since the baseline, if there is one


@dataclass
class _Group:
    """Analyses that can share one reading."""

    options: ReadOptions
    members: dict[str, Saved] = field(default_factory=dict)


def files_in(folder: Path, *others: Path | None) -> dict[str, Path]:
    """The saved analyses below `folder`, by their paths within it. `others` are files and folders that are none."""
    skipped = [path.resolve() for path in others if path and not folder.resolve().is_relative_to(path.resolve())]
    found = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in SUFFIXES and path.is_file()
        if not any(part.startswith(".") for part in path.relative_to(folder).parts)
        if not any(map(path.resolve().is_relative_to, skipped))
    }
    if not found:
        raise InputError("cli-no-analyses", folder=str(folder))
    return found


async def replay_all(
    files: Mapping[str, Path], workspace: Workspace, reading: Reading, parameters: Mapping[str, Any]
) -> list[Case]:
    """Each gets the parameters that it has. Raises `InputError` for one that none has."""
    cases, analyses = {}, {}
    for name, path in files.items():
        try:
            analyses[name] = read_saved(path)
        except InputError as error:
            cases[name] = _refused(name, name, error)
    known = {each.name: each for saved in analyses.values() for each in declared(saved)}
    if analyses:
        settled(list(known.values()), {name: value for name, value in parameters.items() if name not in known})

    async def replay(name: str, saved: Saved, read: Workspace) -> None:
        own = {each.name: parameters[each.name] for each in declared(saved) if each.name in parameters}
        try:
            cases[name] = Case(name, await replay_read(saved, read, "cli", own))
        except (InputError, SettingsError) as error:
            cases[name] = _refused(name, saved.question, error)

    for group in _groups(analyses, workspace.source.options, reading):
        source = dataclasses.replace(workspace.source, options=group.options, read=None)
        try:
            await source.lake()
        except (InputError, SettingsError) as error:
            cases |= {name: _refused(name, saved.question, error) for name, saved in group.members.items()}
            continue
        read = dataclasses.replace(workspace, source=source)
        await asyncio.gather(*(replay(name, saved, read) for name, saved in group.members.items()))
    return [cases[name] for name in files]


def _refused(name: str, question: str, error: DSStarError) -> Case:
    reason = Voice.of(question, "cli").say(error.message)
    unfit = Check(name="inputs", passed=False, detail=reason)
    return Case(name, Run(query=question, status="failed", fault="input", checks=[unfit], reasons=[reason]), error)


def _groups(analyses: dict[str, Saved], given: ReadOptions, reading: Reading) -> list[_Group]:
    """As a rule there is one. Another is needed where two were saved with different readings of a column or a file."""
    groups: list[_Group] = []
    for name, saved in analyses.items():
        own = options_for(saved, given, reading)
        for group in groups:
            merged = msgspec.structs.replace(
                own, columns=tuple((dict(group.options.columns) | dict(own.columns)).items())
            )
            members = [*group.members.values(), saved]
            if all(_reads_alike(each, options_for(each, given, reading), merged) for each in members):
                group.options, group.members[name] = merged, saved
                break
        else:
            groups.append(_Group(own, {name: saved}))
    return groups


def _reads_alike(saved: Saved, own: ReadOptions, shared: ReadOptions) -> bool:
    columns = {name for needed in saved.inputs for name in (*needed.columns, *needed.other_columns)}
    ways, shared_ways = dict(own.columns), dict(shared.columns)
    is_alike = msgspec.structs.replace(shared, columns=own.columns) == own
    return is_alike and all(ways.get(name) == shared_ways.get(name) for name in columns)
