"""Comparing the answer with independent scripts. How many it takes, and who settles a dissent, is the strategy's."""

import asyncio
from collections.abc import Iterable

from executors import showing
from executors.node import NodeContext, Output, Signal
from executors.state import Attempt, Trial
from workbench.checks.agreement import confirms

# Such a finding is about the value itself, so it also counts against a script that gave the value unwatched.
CONTAGIOUS = ("filters", "joins", "types", "direction")


async def cross_check(ctx: NodeContext) -> Output:
    prompt = await ctx.strategy.compare(ctx) if ctx.strategy.is_checked(ctx) else None
    panel = ctx.panel
    ctx.shown = {"agreeing": panel.agreeing, "dissenting": panel.dissenting, "confirmed": panel.confirmed}
    if panel.sides:
        ctx.shown["sides"] = panel.sides
    if not prompt and panel.dissenting and not panel.confirmed:
        ours, theirs = (ctx.attempt_of(name).best for name in (panel.leader, panel.dissenting[0]))
        if ours and theirs and (shown := await asyncio.to_thread(showing.disagreement, ours, theirs)):
            ctx.shown["disagreement"] = shown | {"cause": panel.examination}
    return prompt or Signal()


def sound_trials(attempts: Iterable[Attempt]) -> dict[str, Trial]:
    """The answer of each attempt that has one without a fault."""
    trials = {attempt.name: attempt.best for attempt in attempts if attempt.best}
    faulted = [
        trial
        for trial in trials.values()
        if any(finding.check in CONTAGIOUS and finding.repairable for finding in trial.execution.findings)
    ]
    return {
        name: trial
        for name, trial in trials.items()
        if not trial.faults and not any(gives(other, trial) for other in faulted)
    }


def gives(other: Trial, claim: Trial) -> bool:
    """Whether `other` gives all that `claim` does."""
    return other is claim or confirms(other.execution, other.code, claim.execution, claim.code)
