"""Writing, running and repairing scripts: the main attempt's, and each independent check's."""

import re

from executors import outcome, showing
from executors.facts import take_looks
from executors.node import NodeContext, Output, Signal
from executors.prompting import problem
from executors.state import Step, Trial
from workbench.messages.message import message
from workbench.sandbox.script import Execution

MOST_CORRECTIONS = 8
PREVIEW_CHARS = 2_000


async def generate_and_execute_code(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    attempt.trials = []
    if ctx.question.script is not None or (attempt.draft and attempt.draft.code):
        return Signal()
    before = attempt.steps[-2].trial if len(attempt.steps) > 1 else None
    base, remembered = before and before.code, ctx.question.remembered
    return await ctx.strategy.prompt(ctx, "coder", steps=attempt.plan, base=base, remembered=remembered) or Signal()


async def execute_generated_code(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    draft, attempt.draft = attempt.draft, None
    if ctx.question.script is not None:  # the user's own is run as it is
        _take(ctx, await _run(ctx, ctx.question.script, corrections=0))
        repair = False
    elif ctx.reply is None and draft:
        repair = await _try(ctx, draft.code)
    else:
        repair = await _try_reply(ctx)
    if _is_answer(trial := attempt.trials[-1]) and not repair:
        ctx.shown["answer"] = outcome.first_answer(ctx.question, trial.code, trial.execution)
        ctx.shown["result"] = showing.early_result(trial.execution)
    return Signal("broken" if repair else "next")


async def debug(ctx: NodeContext) -> Output:
    last = ctx.attempt.trials[-1]
    return await ctx.strategy.prompt(ctx, "debugger", code=last.code, problem=problem(ctx, last)) or Signal()


async def write_check(ctx: NodeContext) -> Output:
    """The prompt holds nothing of another attempt: no plan, script, result or remembered script."""
    attempt = ctx.attempt
    attempt.steps = attempt.steps or [Step(ctx.question.asked)]
    last = attempt.trials[-1] if attempt.trials else None
    prompt = await ctx.strategy.prompt(
        ctx,
        "checker",
        method=int(ctx.name.removeprefix("check")) - 1,
        reading=attempt.reading,
        code=last and last.code,
        problem=last and problem(ctx, last),
    )
    return prompt or Signal()


async def execute_check(ctx: NodeContext) -> Output:
    if ctx.reply and ctx.reply.failure:
        ctx.attempt.stopped = message("run-check-call-failed", cause=ctx.reply.failure)
        return ctx.attempt
    return Signal("broken") if await _try_reply(ctx) else ctx.attempt


async def _try_reply(ctx: NodeContext) -> bool:
    assert ctx.reply
    take_looks(ctx)
    if ctx.reply.truncated:  # what there is of the script may well run, and answer half the question
        _take(ctx, Trial("", Execution(error=message("run-reply-cut-off"), fault="script")))
        return _may_repair(ctx)
    plan, code = ctx.strategy.script(ctx.reply.text)
    ctx.attempt.steps[-1].text = plan or ctx.attempt.steps[-1].text
    return await _try(ctx, code)


async def _try(ctx: NodeContext, code: str) -> bool:
    """Run a model's script. True if it should be repaired."""
    if any(trial.code == code for trial in ctx.attempt.trials):
        ctx.shown = {"code": code, "repeated": True}
        return False
    _take(ctx, await _run(ctx, code, MOST_CORRECTIONS))
    return _may_repair(ctx)


async def _run(ctx: NodeContext, code: str, corrections: int) -> Trial:
    if not code:
        return Trial(code, Execution(error=message("run-no-script"), fault="script"))
    execution = await ctx.seams.execute(ctx.name, code, ctx.question.asked)
    for _ in range(corrections):
        if not execution.corrected:
            break
        code = execution.corrected
        execution = await ctx.seams.execute(ctx.name, code, ctx.question.asked)
    return await ctx.strategy.trial(ctx, code, execution)


def _take(ctx: NodeContext, trial: Trial) -> None:
    """Add the trial to its attempt and to the trace."""
    attempt, execution = ctx.attempt, trial.execution
    attempt.trials.append(trial)
    attempt.steps[-1].trial = attempt.trial
    if not attempt.trial.execution.error:
        attempt.best, attempt.best_plan = attempt.trial, attempt.plan
    if not trial.faults:
        rewritten = [
            f.message for earlier in attempt.trials[:-1] for f in earlier.execution.findings if f.check == "filters"
        ]
        attempt.notes += [message("run-filter-rewritten", detail=detail) for detail in rewritten]
    ctx.shown |= {
        "code": trial.code,
        "error": execution.error and ctx.voice.say(execution.error),
        "lines": list(showing.lines_named(execution.error)),
        "printed": execution.printed,
        "value": execution.value[:PREVIEW_CHARS],
        "findings": [ctx.voice.say(finding.message) for finding in execution.findings],
        "rows": [ctx.voice.say(stage) for stage in execution.flow],
    }


def _may_repair(ctx: NodeContext) -> bool:
    trials = ctx.attempt.trials
    # A missing library or a limit gets one try by another way; more would only repeat the wait.
    hard = sum(trial.execution.fault in ("environment", "limit") for trial in trials)
    return bool(trials[-1].faults) and hard < 2 and len(trials) <= ctx.limits.max_debug_tries


def _is_answer(trial: Trial) -> bool:
    """A script that only prints is a step on the way."""
    execution = trial.execution
    return not execution.error and bool(
        re.search(r"\bresult\b", trial.code) or execution.artifacts or execution.declined
    )
