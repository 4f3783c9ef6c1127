"""Runs the analysis graph for one question."""

from executors.finishing import conclude
from executors.node import Initialize
from executors.record import Fault, Question, Run, Usage
from executors.seams import Seams
from workbench.errors import DSStarError, InputError, ModelError
from workflows.analysis import build


async def run_analysis(question: Question, seams: Seams) -> Run:
    """Always a run: an error of ours ends it with what it had so far, and names the `fault`."""
    clock, start = seams.start_clock(), Initialize(seams)
    try:
        [run] = (await build(start, seams, question.effort).run(question)).get_outputs()
    except DSStarError as error:
        assert start.visit
        fault: Fault = (
            "input" if isinstance(error, InputError) else "model" if isinstance(error, ModelError) else "settings"
        )
        run = conclude(start.visit, (fault, str(error)))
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
