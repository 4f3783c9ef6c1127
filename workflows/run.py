"""Runs a graph for one question."""

import asyncio
from collections.abc import Callable
from typing import Literal

from agent_framework import Workflow

from executors.finishing import conclude
from executors.node import Initialize, Visit
from executors.record import Fault, Question, Run, Usage
from executors.seams import Seams
from executors.state import MAIN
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
    start = Initialize(seams)
    if mode == "dsstar":
        graph = analysis.build(start, seams, question.effort)
    else:
        graph = baseline.build(start, seams, self_debug=mode == "self-debug")
    return await run_graph(graph, start, question, seams, seconds, conclude)


async def run_graph(
    graph: Workflow,
    start: Initialize,
    question: Question,
    seams: Seams,
    seconds: float | None,
    salvage: Callable[[Visit, tuple[Fault, str]], Run] | None = None,
) -> Run:
    """Always a run: an error of ours, or the end of its `seconds`, names the `fault`. `salvage` keeps what it had."""
    clock = seams.start_clock()
    try:
        async with asyncio.timeout(seconds):
            [run] = (await graph.run(question)).get_outputs()
    except (DSStarError, TimeoutError) as error:
        fault: Fault = next((fault for kind, fault in FAULTS.items() if isinstance(error, kind)), "limit")
        reason = str(error) or f"The run was stopped at its time limit of {seconds:g} seconds."
        run = Run(query=question.query, status="failed", fault=fault, reasons=[reason], answer=reason)
        if start.visit:
            run.execution_path = start.visit.attempt_of(MAIN).path
            run = salvage(start.visit, (fault, reason)) if salvage else run
    assert isinstance(run, Run)
    run.effort, run.model, run.trace = question.effort, seams.model.profile.name, seams.trace
    run.parent, run.earlier = question.parent.id if question.parent else None, question.earlier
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
