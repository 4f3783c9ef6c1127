"""Deciding whether the plan is enough. The fixed checks come first, and can say no without the verifier."""

from executors.facts import take_looks
from executors.node import NodeContext, Output, Reply, Signal
from executors.prompting import problem, shown
from executors.state import Attempt, Draft
from prompts import replies
from workbench.messages.message import message
from workbench.text.tokens import clip

FEEDBACK_TOKENS = 300
MOST_SETBACKS = 3


async def verify(ctx: NodeContext) -> Output:
    trial = ctx.attempt.trial
    if trial.faults:
        return Signal()
    prompt = await ctx.strategy.prompt(
        ctx,
        "verifier",
        steps=ctx.attempt.plan,
        code=trial.code,
        result=shown(ctx, trial),
        rows=list(map(str, trial.execution.flow)),
        suspicions=list(map(str, trial.suspicions)),
    )
    return prompt or Signal()


async def process_verification(ctx: NodeContext) -> Output:
    attempt, trial = ctx.attempt, ctx.attempt.trial
    if ctx.reply:
        take_looks(ctx)
        _take_verdict(attempt, ctx.reply)
    else:
        attempt.verdict, attempt.feedback = None, problem(ctx, trial)
    ctx.shown = {"sufficient": attempt.verdict, "reason": "" if attempt.verdict else attempt.feedback}
    if attempt.verdict:
        return Signal("sufficient")
    if attempt.iteration >= ctx.limits.max_rounds:
        attempt.stopped = message("run-round-limit", rounds=attempt.iteration)
        return Signal("stop")
    attempt.setbacks = attempt.setbacks + 1 if attempt.verdict is None else 0
    hopeless = trial.execution.fault in ("environment", "limit") or attempt.setbacks >= MOST_SETBACKS
    return Signal("stop" if hopeless or ctx.question.script is not None else "insufficient")


def _take_verdict(attempt: Attempt, reply: Reply) -> None:
    """A `No` may carry the route, and the script that puts it right."""
    attempt.applied, text = replies.definitions_used(reply.text)
    attempt.verdict, rest = replies.verdict(text)
    route, words, code = replies.route_and_fix(rest, len(attempt.steps))
    attempt.feedback = clip(words, FEEDBACK_TOKENS) or "The result does not answer the question yet."
    if attempt.verdict is False:
        fixed = bool(code) and not reply.truncated and code != attempt.trial.code
        attempt.route = route or (len(attempt.steps) + 1 if fixed else None)
        attempt.draft = Draft(words.rpartition("\n")[2], code) if fixed else None
