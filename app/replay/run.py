"""Runs a saved analysis on new data: confined, checked, and with no model."""

import asyncio
import dataclasses
import json
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import msgspec

from app.replay.changes import changes
from app.replay.expectations import expect_confined
from app.replay.matching import MOST_PROBLEMS, Matching
from app.replay.parameters import declared, settled
from app.replay.saved import Saved
from app.replay.version_one import kept_types, read_otherwise
from app.store import ids
from executors import outcome
from executors.record import Check, Reading, Run
from workbench.catalog.schema import ReadOptions
from workbench.checks.review import checked
from workbench.errors import InputError
from workbench.messages.message import Message, listed, message, sentences
from workbench.messages.voice import Voice, Way
from workbench.runner.workspace import Workspace
from workbench.sandbox.parameters import as_asked
from workbench.sandbox.script import Execution

PATH = ["analyze_files", "execute_generated_code", "verify", "finalize"]


def as_saved(saved: Saved, workspace: Workspace, reading: Reading) -> Workspace:
    """Its data is read as the saved files were, unless `reading` says otherwise."""
    options = options_for(saved, workspace.source.options, reading)
    return dataclasses.replace(workspace, source=dataclasses.replace(workspace.source, options=options, read=None))


async def replay(
    saved: Saved, workspace: Workspace, reading: Reading, way: Way, parameters: Mapping[str, Any] | None = None
) -> Run:
    """Raises `InputError` for a wrong parameter, and where the data does not have what the script needs."""
    return await replay_read(saved, as_saved(saved, workspace, reading), way, parameters or {})


async def replay_read(saved: Saved, workspace: Workspace, way: Way, parameters: Mapping[str, Any]) -> Run:
    """`replay`, on a workspace that is `as_saved` already."""
    started, voice, runner = time.perf_counter(), Voice.of(saved.question, way), workspace.runner
    values = settled(declared(saved), parameters)
    lake = await workspace.source.lake()
    try:
        matching = Matching(saved.inputs, lake)
    except InputError as error:
        raise InputError(
            sentences(error.message, message("unfit-first-release") if saved.version == 1 else None)
        ) from None
    given, question = workspace.source, as_asked(saved.question, saved.script, values)
    execution, changed = await asyncio.gather(
        runner.execute(dataclasses.replace(given, read=matching.lake), saved.script, question, values),
        changes(saved, workspace, matching, values),
    )
    changed += read_otherwise(saved, matching)
    if execution.error and execution.error.code.startswith("parameter-"):
        raise InputError(execution.error)
    if execution.error and execution.fault == "script" and (empty := matching.empty()):
        raise InputError("unfit-only-header", tables=listed(empty))
    if execution.error and execution.fault == "script" and matching.lost:
        raise InputError("unfit-script-failed", problems=sentences(*matching.lost[:MOST_PROBLEMS]))

    run = Run(id=ids.new_id(), query=saved.question, status="failed", plan=saved.plan, code=saved.script)
    run.execution_path, run.as_of, run.parameters = PATH, given.as_of, values
    if not execution.absent and _kept_no_row(execution) and execution.parameters:
        execution.corrections.append(voice("parameter-no-row", values=_named(execution.parameters)))
    if execution.error:
        run.fault, run.checks = execution.fault, [Check(name="script_ran", passed=False)]
        run.reasons = [outcome.failure(execution, voice), *map(voice.say, changed[:MOST_PROBLEMS])]
        run.parameters = values | execution.parameters
        run.corrections = [*(voice.say(absent.said) for absent in execution.absent), *execution.corrections]
        run.reasons[:0] = run.corrections
        run.answer = "\n\n".join([*run.corrections, voice("run-no-answer", reason="")])
    else:
        _judge(run, saved, checked(question, saved.script, execution, saved.format, matching.lake), changed, voice)
    run.files = [matching.real_names.get(name, name) for name in run.files]
    notes = [message("parameter-set", values=_named(values))] if values else []
    notes += [*matching.notes, *matching.lost, *given.notes(run.files)]
    if uncounted := [matching.label(place) for place in matching.parts if place not in matching.at_hand()]:
        notes.append(message("database-not-compared", tables=listed(uncounted)))
    if any(not saved.inputs[place].facts for place in matching.at_hand()):
        notes.append(message("replay-no-facts"))
    if not runner.confined:
        notes.append(message("run-unconfined"))
    run.notes += map(voice.say, notes)
    await expect_confined(run, saved.expect, runner.lean or runner.sandbox, runner.scratch)
    run.usage.seconds = round(time.perf_counter() - started, 4)
    return run


def _kept_no_row(execution: Execution) -> bool:
    """Whether a filter left none of its rows, and the result looks it."""
    steps = [dict(text.values) for step in execution.flow if isinstance(text := dict(step.values)["text"], Message)]
    emptied = any(step.get("kept") == 0 and step.get("rows") for step in steps)
    return execution.value in ("[]", "{}") or (emptied and not re.search("[1-9]", execution.value))


def _named(values: Mapping[str, Any]) -> Message:
    return listed(f"{name} = {json.dumps(value, ensure_ascii=False):.200}" for name, value in values.items())


def _judge(run: Run, saved: Saved, execution: Execution, changed: list[Message], voice: Voice) -> None:
    # A suspicion is about the script and the question, which the verifier read when the analysis was saved.
    binding = () if saved.empty else ("result-empty",)
    findings = [finding for finding in execution.findings if not finding.suspicion or finding.message.code in binding]
    outcome.take_result(run, msgspec.structs.replace(execution, findings=findings), voice)
    detail = voice("changed-data", changes=sentences(*changed[:MOST_PROBLEMS])) if changed else ""
    run.checks.append(Check(name="data", passed=not changed, detail=detail))
    trusted = saved.status == "verified"
    run.checks.append(Check(name="saved", passed=trusted, detail="" if trusted else voice("replay-was-unverified")))
    outcome.settle(run)
    text = outcome.formatted(saved.format, execution)
    run.answer = text or run.answer
    if saved.format and not text:
        run.notes.append(voice("replay-not-formatted"))


def options_for(saved: Saved, given: ReadOptions, reading: Reading) -> ReadOptions:
    """What was settled in the saved files settles what the new ones leave open."""
    ways: dict[str, set[str]] = defaultdict(set)
    for needed in saved.inputs:
        for column, way in needed.read_as.items():
            ways[column].add(way)
    agreed = {column: min(way) for column, way in ways.items() if len(way) == 1}
    options = reading.over(saved.reading)
    encodings = [needed.encoding for needed in saved.inputs if needed.encoding]
    return msgspec.structs.replace(
        given,
        encoding=options.encoding,
        # UTF-8 and UTF-16 are told for certain. It is the others that a short file leaves in doubt.
        encodings=tuple(dict.fromkeys(["utf-8", "utf-16", *encodings])) if encodings else given.encodings,
        date_order=options.date_order,
        decimal=options.decimal,
        columns=tuple((kept_types(saved) | agreed).items()),
        recipe=options.recipe,
    )
