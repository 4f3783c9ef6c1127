"""The nodes of the baselines: the catalog's description and a plain prompt, with no plan, check or example."""

import msgspec

from executors.analysis import describe, take_stock
from executors.node import NodeContext, Output, Signal
from executors.outcome import listed
from executors.record import Run
from executors.state import Trial
from prompts import replies
from workbench.checks.fields import fill

MOST_SCRIPTS = 10


async def write_script(ctx: NodeContext) -> Output:
    await describe(ctx)
    await take_stock(ctx)
    return await ctx.strategy.prompt(ctx, "baseline", problem=None) or Signal()


async def debug(ctx: NodeContext) -> Output:
    last = ctx.attempt.trials[-1]
    return await ctx.strategy.prompt(ctx, "baseline", code=last.code, problem=_problem(last)) or Signal()


async def run_script(ctx: NodeContext) -> Output:
    trials, code = ctx.attempt.trials, replies.code(ctx.reply.text if ctx.reply else "")
    if any(trial.code == code for trial in trials):
        return Signal()
    trials.append(Trial(code, await ctx.seams.execute(ctx.name, code, ctx.question.asked)))
    return Signal("broken" if _problem(trials[-1]) and len(trials) < MOST_SCRIPTS else "next")


def _problem(trial: Trial) -> str | None:
    """What Python itself would tell: its error, or that the file is not there."""
    unwritten = (f.message for f in trial.execution.findings if f.message.code == "output-not-written")
    told = trial.execution.error or next(unwritten, None)
    return str(told) if told else None


async def finalize(ctx: NodeContext) -> Output:
    question, trial = ctx.question, ctx.attempt.trials[-1]
    execution = trial.execution
    run = Run(query=question.query, status="unverified", code=trial.code, execution_path=ctx.attempt.path)
    if execution.error or not trial.code:
        run.status, run.fault = "failed", execution.fault
        run.reasons = [ctx.voice.say(execution.error) if execution.error else ctx.voice("run-no-script")]
    else:
        run.value, run.files = msgspec.json.decode(execution.value), execution.used
        run.tables, run.artifacts = execution.loaded, listed(execution.artifacts)
        run.answer = (question.format and fill(question.format, run.value)) or str(run.value)
    return run
