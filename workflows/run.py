"""Runs a graph for one question."""

import asyncio
from typing import Literal

from executors.finishing import conclude
from executors.node import Initialize
from executors.record import Fault, Question, Run, Usage
from executors.seams import Seams
from workbench.errors import DSStarError, InputError, LimitError, ModelError, SettingsError
from workflows import analysis, baseline

Mode = Literal["dsstar", "direct", "self-debug"]

FAULTS: dict[type[Exception], Fault] = {
    InputError: "input",
    SettingsError: "settings",
    ModelError: "model",
    LimitError: "limit",
}


async def run_analysis(question: Question, seams: Seams, mode: Mode = "dsstar", seconds: float | None = None) -> Run:
    """Always a run: an error of ours, or the end of its `seconds`, leaves what it had so far and names the `fault`."""
    clock, start = seams.start_clock(), Initialize(seams)
    if mode == "dsstar":
        graph = analysis.build(start, seams, question.effort)
    else:
        graph = baseline.build(start, seams, self_debug=mode == "self-debug")
    try:
        async with asyncio.timeout(seconds):
            [run] = (await graph.run(question)).get_outputs()
    except (DSStarError, TimeoutError) as error:
        fault: Fault = next((fault for kind, fault in FAULTS.items() if isinstance(error, kind)), "limit")
        reason = str(error) or f"The run was stopped at its time limit of {seconds:g} seconds."
        failed = Run(query=question.query, status="failed", fault=fault, reasons=[reason])
        run = conclude(start.visit, (fault, reason)) if start.visit else failed
    assert isinstance(run, Run)
    run.effort, run.model, run.trace = question.effort, seams.model.profile.name, seams.trace
    run.usage = usage_of(seams, clock()[1])
    return run


def usage_of(seams: Seams, seconds: float) -> Usage:
    calls = [event for event in seams.trace if event.kind == "agent"]
    return Usage(
        calls=len(calls),
        input_tokens=sum(call.input_tokens for call in calls),
        output_tokens=sum(call.output_tokens for call in calls),
        cached_tokens=sum(call.cached_tokens for call in calls),
        seconds=seconds,
    )
