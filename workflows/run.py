"""Runs a graph for one question."""

import asyncio
from collections.abc import Callable
from typing import Literal, cast

from agent_framework import Workflow

from executors.finishing import conclude
from executors.node import NodeContext
from executors.record import Fault, Question, Run, Usage
from executors.seams import Seams
from executors.state import MAIN, Attempt, Briefing
from workbench.errors import DSStarError, InputError, LimitError, ModelError, SettingsError
from workbench.messages.message import Message, message
from workflows import analysis, baseline
from workflows.wiring import Graph

Mode = Literal["dsstar", "direct", "self-debug"]

FAULTS: dict[type[Exception], Fault] = {
    InputError: "input",
    SettingsError: "settings",
    ModelError: "model",
    LimitError: "limit",
}


async def run_analysis(question: Question, seams: Seams, mode: Mode = "dsstar", seconds: float | None = None) -> Run:
    async def run_check(briefing: Briefing, attempt: Attempt) -> Attempt:
        check = analysis.build_check(Graph("check", seams, briefing, attempt, attempt=attempt.name))
        [done] = (await check.run(question)).get_outputs()
        return cast(Attempt, done.outcome)

    graph, seams.branches.run = Graph("dsstar", seams), run_check
    workflow = analysis.build(graph) if mode == "dsstar" else baseline.build(graph, self_debug=mode == "self-debug")
    return await run_graph(graph, workflow, question, seconds, conclude)


async def run_graph(
    graph: Graph,
    workflow: Workflow,
    question: Question,
    seconds: float | None,
    salvage: Callable[[NodeContext, tuple[Fault, Message]], Run] | None = None,
) -> Run:
    """Always a run: an error of ours, or the end of its `seconds`, names the `fault`. `salvage` keeps what it had."""
    seams, clock = graph.seams, graph.seams.start_clock()
    try:
        async with asyncio.timeout(seconds):
            [done] = (await workflow.run(question)).get_outputs()
        run = done.outcome
    except (DSStarError, TimeoutError) as error:
        fault: Fault = next((fault for kind, fault in FAULTS.items() if isinstance(error, kind)), "limit")
        cause = error.message if isinstance(error, DSStarError) else message("run-time-limit", seconds=seconds or 0)
        reason = question.voice.say(cause)
        run = Run(query=question.query, status="failed", fault=fault, reasons=[reason], answer=reason)
        if graph.start.context:
            ctx = NodeContext(graph.start.context, seams, graph.strategy, MAIN)
            run.execution_path = ctx.attempt.path
            run = salvage(ctx, (fault, cause)) if salvage else run
    finally:
        await seams.branches.close()
    assert isinstance(run, Run)
    run.effort, run.model, run.trace = question.effort, seams.model.profile.name, seams.trace
    run.usage = usage_of(seams, clock())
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
