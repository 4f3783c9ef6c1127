"""Growing the plan one step at a time, and cutting it back."""

from executors.analysis import describe
from executors.facts import take_looks
from executors.node import NodeContext, Output, Signal
from executors.prompting import shown
from executors.state import Draft, Step
from prompts import replies
from workbench.text.tokens import clip

STEP_TOKENS, PRINTED_TOKENS = 400, 1_000


async def plan(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    attempt.iteration += 1
    ctx.shown = {"round": attempt.iteration}
    for _ in range(ctx.strategy.first_checks(ctx) if attempt.iteration == 1 else 0):
        ctx.start_check()
    if attempt.feedback and not ctx.briefing.complete:
        await describe(ctx, _focus(ctx))
    if ctx.question.script is not None or attempt.draft:
        return Signal()
    last = attempt.steps[-1].trial if attempt.steps else None
    prompt = await ctx.strategy.prompt(
        ctx,
        "planner",
        steps=attempt.plan,
        base=last and last.code,
        result=last and shown(ctx, last),
        printed=attempt.printed,
        feedback=attempt.feedback,
        remembered=ctx.question.remembered,
    )
    return prompt or Signal()


async def process_plan(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    if ctx.reply:
        take_looks(ctx)
        step, code = replies.step_and_script(ctx.reply.text)
        attempt.draft = Draft(step, "" if ctx.reply.truncated else code)
    draft = attempt.draft or Draft("", "")
    attempt.steps.append(Step(clip(draft.step, STEP_TOKENS) or ctx.question.query))
    ctx.shown = {"plan": attempt.plan}
    if draft.step and not draft.code and not ctx.briefing.complete:
        await describe(ctx, _focus(ctx))
    return Signal()


async def route(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    if attempt.route:
        return Signal()
    result = shown(ctx, attempt.trial)
    prompt = await ctx.strategy.prompt(ctx, "router", steps=attempt.plan, result=result, feedback=attempt.feedback)
    return prompt or Signal()


async def process_routing(ctx: NodeContext) -> Output:
    attempt = ctx.attempt
    wrong = replies.wrong_step(ctx.reply.text, len(attempt.steps)) if ctx.reply else attempt.route
    dropped = attempt.plan[wrong - 1 :] if wrong else []
    ctx.shown = {"action": f"Step {wrong}" if dropped else "Add Step", "dropped": dropped}
    attempt.printed = clip(attempt.trial.execution.printed, PRINTED_TOKENS) if dropped else ""
    del attempt.steps[len(attempt.steps) - len(dropped) :]
    attempt.route = None
    return Signal()


def _focus(ctx: NodeContext) -> str:
    return "\n".join([*ctx.attempt.plan, ctx.attempt.feedback])
