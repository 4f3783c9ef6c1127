"""The strategy for the embedded model: worked examples, one round, and votes in place of verdicts."""

import asyncio
import dataclasses
from typing import Any

from executors.analysis import description, study_unknown_formats
from executors.node import NodeContext
from executors.prompting import in_context, usual_variables
from executors.record import Check, Run
from executors.small import completion, glossary, reports, votes, wording
from executors.state import MAIN, Trial
from prompts import replies
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.outputs import named_columns
from workbench.checks.slips import checked_for_slips
from workbench.limits import Limits
from workbench.messages.message import listed
from workbench.sandbox.script import Execution

# Told of many tables, it takes the columns of one for another's. So it picks one, and is told of few.
CROWD, CROWD_SHARE, CHOSEN_SHARE = 20, 0.45, 0.25


class Small:
    studies = (study_unknown_formats, glossary.study)
    reports = reports.STYLE

    def bounded(self, limits: Limits) -> Limits:
        """It gains more from fresh, independent scripts than from another round or repair of one."""
        return dataclasses.replace(
            limits, max_rounds=1, max_debug_tries=1, max_looks=0, description_tokens=limits.embedded_description_tokens
        )

    async def describe(self, ctx: NodeContext, tokens: int, focus: str) -> tuple[str, bool]:
        if await _is_crowded(ctx):
            tokens = int(tokens * (CHOSEN_SHARE if focus else CROWD_SHARE))
        told = await description(ctx, tokens, focus, terse=True)
        return glossary.annotate(told.text, ctx.kept(glossary.Glossary).meanings), told.complete

    async def prompt(self, ctx: NodeContext, role: str, **variables: Any) -> Prompt | None:
        """Its coder states the plan; its planner only picks among many tables."""
        if role == "verifier" or (role == "planner" and not await _is_crowded(ctx)):
            return None
        variables |= usual_variables(ctx)
        if role == "baseline":
            return in_context(ctx, role, render("system", **variables), render(role, **variables))
        worded = wording.wording(role, ctx.question.asked, ctx.briefing.description, variables)
        prompt = in_context(ctx, role, worded.system, worded.task)
        return dataclasses.replace(prompt, prefill=worded.prefill, stop=worded.stop, max_tokens=worded.max_tokens)

    def steered(self, template: str, prompt: Prompt, items: int = 1) -> Prompt:
        return reports.steered(template, prompt, items)

    def script(self, reply: str) -> tuple[str, str]:
        code = completion.completed(replies.code(reply))
        return completion.stated_plan(code), code

    async def trial(self, ctx: NodeContext, code: str, execution: Execution) -> Trial:
        """With no verifier to judge them, suspicions count as faults."""
        question, lake = ctx.question, await ctx.seams.source.lake()
        execution = await asyncio.to_thread(checked_for_slips, question.asked, code, execution, question.format, lake)
        if not (surprises := ctx.reply and ctx.reply.details.get("surprises")):
            return Trial(code, execution)
        # It is sure of a repair for no better reason than that it copies most of it.
        ctx.shown["sureness"] = vote = min(votes.sureness(surprises), 1 if ctx.attempt.trials else 2)
        return Trial(code, execution, vote=vote)

    def first_checks(self, ctx: NodeContext) -> int:
        return 0

    def is_checked(self, ctx: NodeContext) -> bool:
        return ctx.question.effort != "fast"

    async def compare(self, ctx: NodeContext) -> None:
        await votes.count(ctx)

    def conclude(self, ctx: NodeContext, run: Run) -> None:
        if not self.is_checked(ctx) and ctx.attempt_of(MAIN).best:
            run.checks.append(Check(name="agreement", passed=False, detail=ctx.voice("run-unchecked")))
        if not ctx.panel.confirmed and ctx.briefing.complete and (names := _lacking_columns(ctx)):
            run.reasons.append(warning := ctx.voice("run-lacking", names=listed(map(repr, names))))
            run.answer = run.answer if ctx.question.format else f"{warning}\n\n{run.answer}"


async def _is_crowded(ctx: NodeContext) -> bool:
    """Alike files that load as one table count as one."""
    return (await ctx.seams.source.lake()).breadth > CROWD


def _lacking_columns(ctx: NodeContext) -> list[str]:
    """It does not decline. It asks for the column that the question names, or takes another."""
    attempts = [attempt for attempt in map(ctx.attempt_of, (MAIN, *ctx.panel.checks)) if attempt.trials]
    lacking = {name.replace("_", " ").casefold() for a in attempts for name in a.trials[-1].execution.lacking}
    # Another table may have it, or it may be one that the question wants made.
    known = " ".join([ctx.briefing.description, *named_columns(ctx.question.asked)]).casefold().replace("_", " ")
    return sorted(name for name in lacking if name in ctx.question.asked.casefold() and name not in known)
