"""Runs a saved analysis on new data: confined, checked, and with no model."""

import dataclasses
import time
from collections import defaultdict

import msgspec

from app.replay.matching import ADVICE, Matching
from app.replay.saved import Reading, Saved
from app.store import ids
from executors import outcome
from executors.record import Check, Run
from prompts.phrases import say
from workbench.catalog.schema import ReadOptions
from workbench.checks.review import checked
from workbench.errors import InputError
from workbench.messages.language import is_japanese
from workbench.messages.voice import Voice, Way
from workbench.runner.workspace import Workspace

PATH = ["analyze_files", "execute_generated_code", "verify", "finalize"]
WAS_UNVERIFIED = ("The analysis was not verified when it was saved.", "この分析は保存時に検証されていませんでした。")
NOT_FORMATTED = (
    "The answer is not in the saved format: only a model can put it so.",
    "保存された形式への整形にはモデルが必要なため、回答はそのまま示します。",
)


async def replay(saved: Saved, workspace: Workspace, reading: Reading, way: Way) -> Run:
    """Raises `InputError` where the data does not have what the script needs. `reading` overrides what was saved."""
    started, japanese = time.perf_counter(), is_japanese(saved.question)
    voice, runner = Voice.of(saved.question, way), workspace.runner
    given = dataclasses.replace(workspace.source, options=_options(saved, workspace.source.options, reading), read=None)
    matching = Matching(saved.inputs, await given.lake())
    execution = await runner.execute(dataclasses.replace(given, read=matching.lake), saved.script, saved.question)
    if execution.error and execution.fault == "script" and matching.lost:
        raise InputError(f"The script failed, and the data has changed. {' '.join(matching.lost[:20])} {ADVICE}")

    run = Run(id=ids.new_id(), query=saved.question, status="failed", plan=saved.plan, code=saved.script)
    run.execution_path = PATH
    if execution.error:
        reason = say("environment" if execution.fault == "environment" else "error", japanese, detail=execution.error)
        run.fault, run.reasons, run.checks = execution.fault, [reason], [Check(name="script_ran", passed=False)]
        run.answer = say("no answer", japanese, reason="")
    else:
        outcome.take_result(run, checked(saved.question, saved.script, execution, saved.format, matching.lake), voice)
        trusted = saved.status == "verified"
        run.checks.append(Check(name="saved", passed=trusted, detail="" if trusted else WAS_UNVERIFIED[japanese]))
        outcome.settle(run)
        text = None if execution.declined else outcome.formatted(saved.format, execution)
        run.answer = text or run.answer
        run.notes += [NOT_FORMATTED[japanese]] if saved.format and not text else []
    run.files = [matching.real_names.get(name, name) for name in run.files]
    run.notes += [*matching.notes, *matching.lost, *map(voice.say, given.notes(run.files))]
    run.notes += [] if runner.confined else [say("unconfined", japanese)]
    run.usage.seconds = round(time.perf_counter() - started, 4)
    return run


def _options(saved: Saved, given: ReadOptions, reading: Reading) -> ReadOptions:
    """What was settled in the saved files settles what the new ones leave open."""
    ways: dict[str, set[str]] = defaultdict(set)
    for needed in saved.inputs:
        for column, way in needed.read_as.items():
            ways[column].add(way)
    options = msgspec.structs.replace(given, **reading.over(saved.reading).model_dump())
    encodings = [needed.encoding for needed in saved.inputs if needed.encoding]
    return ReadOptions(
        encoding=options.encoding,
        # UTF-8 and UTF-16 are told for certain. It is the others that a short file leaves in doubt.
        encodings=tuple(dict.fromkeys(["utf-8", "utf-16", *encodings])) if encodings else options.encodings,
        date_order=options.date_order,
        decimal=options.decimal,
        columns=tuple((column, min(way)) for column, way in ways.items() if len(way) == 1),
    )
