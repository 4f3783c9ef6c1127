"""Describing the files: the catalog for every format that it knows, the analyzer agent for the rest."""

from dataclasses import dataclass, field

import msgspec

from executors import budget, definitions, facts
from executors.node import NodeContext, Output, Reply, Signal
from executors.state import Step, Trial
from prompts import replies
from prompts.prompt import Prompt
from workbench.catalog.schema import File
from workbench.checks.outputs import named_outputs
from workbench.lake.lake import Description
from workbench.lake.passages import Passages
from workbench.messages.message import message
from workbench.text.tokens import clip, estimate

ANALYSES_SHARE = 0.3  # of the description's tokens, where the analyzer has written any


@dataclass
class UnknownFiles:
    waiting: list[str] = field(default_factory=list)
    retried: bool = False  # the first of them has had its second try


async def analyze_files(ctx: NodeContext) -> Output:
    briefing, reply, studies = ctx.briefing, ctx.reply, ctx.strategy.studies
    if reply is None:
        files = (await ctx.seams.source.lake()).files
        ctx.shown = {"files": len(files), "tables": sum(len(file.tables) for file in files)}
    while briefing.studied < len(studies):
        if prompt := await studies[briefing.studied](ctx, reply):
            return prompt
        briefing.studied, reply = briefing.studied + 1, None
    return Signal()


async def process_analysis(ctx: NodeContext) -> Output:
    briefing, question = ctx.briefing, ctx.question
    await describe(ctx)
    await take_stock(ctx)
    briefing.facts = await facts.recall(ctx)
    definitions.choose(ctx)
    briefing.knowledge = (question.knowledge or "").strip()
    if estimate(briefing.knowledge) > (tokens := budget.knowledge_tokens(ctx.seams.model.profile)):
        briefing.knowledge = Passages(briefing.knowledge).excerpt(question.asked, tokens)
        briefing.notes.append(message("run-knowledge-cut"))
    if question.parent and question.script is None:
        # Its script is run again, since the data may have changed and the planner goes on from its result.
        code = question.parent.code
        trial = Trial(code, await ctx.seams.execute(ctx.name, code))
        *before, last = question.parent.plan or question.parent.queries
        ctx.attempt.steps = [*map(Step, before), Step(last, trial)]
    ctx.shown = {"description": briefing.description, "complete": briefing.complete}
    return Signal()


async def take_stock(ctx: NodeContext) -> None:
    """Which files are asked for, and which libraries there are to make them with."""
    lake = await ctx.seams.source.lake()
    ctx.briefing.outputs = named_outputs(ctx.question.asked, (file.name for file in lake.files))
    ctx.briefing.libraries = await ctx.seams.runner.libraries()


async def describe(ctx: NodeContext, focus: str = "") -> None:
    """Write the description. Where not all files fit, `focus` brings in those that later text points to."""
    briefing, tokens = ctx.briefing, budget.description_tokens(ctx.seams.model.profile, ctx.limits)
    for_analyses = int(tokens * ANALYSES_SHARE) if briefing.analyses else 0
    text, briefing.complete = await ctx.strategy.describe(ctx, tokens - for_analyses, focus)
    analyses = [
        f"data/{name} holds:\n{clip(analysis, for_analyses // len(briefing.analyses))}"
        for name, analysis in briefing.analyses.items()
    ]
    briefing.description = "\n\n".join([text, *analyses])


async def study_unknown_formats(ctx: NodeContext, reply: Reply | None) -> Prompt | None:
    """The analyzer writes a script that describes such a file. What it prints is kept by the file's content."""
    unknown, source = ctx.kept(UnknownFiles), ctx.seams.source
    files = {file.name: file for file in (await source.lake()).files}
    code = error = ""
    if reply:
        code = "" if reply.truncated else replies.code(reply.text)
        error = await _take_analysis(ctx, files[unknown.waiting[0]], code)
    elif ctx.seams.runner.show_values and any(file.kind == "unknown" for file in files.values()):
        relevant = [files[name] for name in await relevant_files(ctx)]
        unknown.waiting = [file.name for file in relevant if file.kind == "unknown" and not file.error]
        del unknown.waiting[ctx.limits.max_analyzed_files :]
    while unknown.waiting and (kept := source.learnt.get(_identity(ctx, files[unknown.waiting[0]]))):
        ctx.briefing.analyses[unknown.waiting.pop(0)] = kept
    if not unknown.waiting:
        return None
    file = files[unknown.waiting[0]]
    await describe(ctx)
    path = repr(f"data/{file.name}")
    return await ctx.strategy.prompt(ctx, "analyzer", path=path, size=file.size, code=code, error=error)


async def relevant_files(ctx: NodeContext) -> list[str]:
    """Those that the description has room for."""
    return (await description(ctx, budget.description_tokens(ctx.seams.model.profile, ctx.limits))).files


async def description(ctx: NodeContext, tokens: int, focus: str = "", *, terse: bool = False) -> Description:
    await ctx.seams.source.study(ctx.question.asked, focus)
    return (await ctx.seams.source.lake()).describe(
        ctx.question.asked,
        tokens=tokens,
        values=ctx.seams.runner.show_values,
        focus=focus,
        memory_bytes=ctx.limits.loadable_bytes,
        terse=terse,
    )


async def _take_analysis(ctx: NodeContext, file: File, code: str) -> str:
    """Run the analyzer's script. Returns its error if the analyzer gets a second try."""
    briefing, unknown = ctx.briefing, ctx.kept(UnknownFiles)
    execution = await ctx.seams.execute(ctx.name, code)
    error = str(execution.error or "") or ("" if execution.value != "null" else "It printed nothing.")
    ctx.shown = {"file": file.name, "code": code, "error": error}
    unknown.retried = bool(error) and not unknown.retried
    if unknown.retried:
        return error
    if error:
        briefing.notes.append(message("run-format-unknown", file=file.name))
    else:
        text = execution.printed or str(msgspec.json.decode(execution.value))
        briefing.analyses[file.name] = f"{text}\nIt was read by:\n```python\n{code}\n```"
        ctx.seams.source.learnt.put(_identity(ctx, file), briefing.analyses[file.name])
    del unknown.waiting[0]
    return ""


def _identity(ctx: NodeContext, file: File) -> str:
    return ctx.seams.source.learnt.own(f"{file.digest} {file.name}")
