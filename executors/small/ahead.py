"""Has the embedded model read a description before any question comes: that takes it longer than writing a script."""

import dataclasses

from executors.node import NodeContext, Output
from executors.record import Run


async def read_description(ctx: NodeContext) -> Output:
    """The prompt of the commonest kind of question, whose start the engine then has in its cache."""
    prompt = await ctx.strategy.prompt(ctx, "coder")
    assert prompt
    return dataclasses.replace(prompt, max_tokens=1)


async def finalize(ctx: NodeContext) -> Output:
    return Run(query=ctx.question.query, status="unverified")
