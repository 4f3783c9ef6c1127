"""The strategy for a hosted model: it plays every role, and what it reads in a question outweighs our guesses."""

import asyncio
from typing import Any

import msgspec

from executors import budget, examining
from executors.analysis import description, study_unknown_formats
from executors.layouts import study_layouts
from executors.node import NodeContext
from executors.prompting import in_context, usual_variables
from executors.record import Check, Run
from executors.state import MAIN, Trial
from prompts import replies, reporting
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.review import checked
from workbench.limits import Limits
from workbench.sandbox.script import Execution

WRITERS = ("analyzer", "planner", "coder", "checker", "debugger", "baseline")  # of scripts; the other roles judge
UNAWARE_OF_FILES = ("router", "finalizer")
USED_TOKENS = 1_000


class Hosted:
    studies = (study_layouts, study_unknown_formats)
    reports = reporting.HOSTED

    def bounded(self, limits: Limits) -> Limits:
        return limits

    async def describe(self, ctx: NodeContext, tokens: int, focus: str) -> tuple[str, bool]:
        told = await description(ctx, tokens, focus)
        return told.text, told.complete

    async def prompt(self, ctx: NodeContext, role: str, **variables: Any) -> Prompt:
        """Each role is told only as much of the files as it needs."""
        files = (await ctx.seams.source.lake()).files
        variables |= usual_variables(ctx) | {"databases": [file for file in files if file.product]}
        system = render("system" if role in WRITERS else "system_judge", **variables)
        if role in UNAWARE_OF_FILES:
            return in_context(ctx, role, system, render(role, **variables), description="")
        attempt = ctx.attempt_of(MAIN if role == "examiner" else ctx.name)
        facts = list(dict.fromkeys([*ctx.briefing.facts, *attempt.facts]))
        used = await _describe_used(ctx) if role in ("verifier", "examiner") else None
        return in_context(ctx, role, system, render(role, **variables), used, facts)

    def steered(self, template: str, prompt: Prompt, items: int = 1) -> Prompt:
        return prompt

    def script(self, reply: str) -> tuple[str, str]:
        return "", replies.code(reply)

    async def trial(self, ctx: NodeContext, code: str, execution: Execution) -> Trial:
        """A guess from the question's words is no veto: the verifier is told of it."""
        question, lake = ctx.question, await ctx.seams.source.lake()
        execution = await asyncio.to_thread(checked, question.asked, code, execution, question.format, lake)
        suspicions = tuple(finding.message for finding in execution.findings if finding.suspicion)
        findings = [finding for finding in execution.findings if not finding.suspicion]
        return Trial(code, msgspec.structs.replace(execution, findings=findings), suspicions)

    def first_checks(self, ctx: NodeContext) -> int:
        return examining.CONFIRMING[ctx.question.effort]

    def is_checked(self, ctx: NodeContext) -> bool:
        """No agreement makes up for the verifier's no."""
        return bool(ctx.panel.checks and ctx.attempt_of(MAIN).verdict)

    async def compare(self, ctx: NodeContext) -> Prompt | None:
        return await examining.compare(ctx)

    def conclude(self, ctx: NodeContext, run: Run) -> None:
        main, voice, detail = ctx.attempt_of(MAIN), ctx.voice, ""
        if main.verdict is False:
            detail = voice("run-rejected", detail=main.feedback)
        elif main.verdict is None and not main.trial.faults:
            detail = voice("run-verdict-unreadable")
        if main.stopped:
            run.reasons.append(voice.say(main.stopped))
        run.checks.append(Check(name="verifier", passed=bool(main.verdict), detail=detail))


async def _describe_used(ctx: NodeContext) -> str | None:
    """The tables that the scripts to be judged have used. None where one used none, and may have overlooked any."""
    trials = [trial for name in (MAIN, *ctx.panel.dissenting[:1]) if (trial := ctx.attempt_of(name).best)]
    if not all(trial.execution.used and not trial.execution.declined for trial in trials):
        return None
    return (await ctx.seams.source.lake()).describe_used(
        ctx.question.asked,
        "\n".join(trial.code for trial in trials),
        [name for trial in trials for name in (*trial.execution.loaded, *trial.execution.used)],
        tokens=min(USED_TOKENS, budget.description_tokens(ctx.seams.model.profile, ctx.limits)),
        values=ctx.seams.runner.show_values,
        memory_bytes=ctx.limits.loadable_bytes,
    )
