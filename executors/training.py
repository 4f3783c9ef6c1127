"""The nodes that build a prediction model. The language model never splits, trains or scores."""

import itertools
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from executors import budget, forecasting, outcome
from executors.node import NodeContext, Output, Signal
from executors.record import Check, Run
from prompts import modeling, replies
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.numbers import foreign_numbers
from workbench.errors import InputError
from workbench.messages.message import Message, message, sentences
from workbench.messages.voice import Voice
from workbench.modeling import client, goals, report, tables
from workbench.modeling.records import (
    REPORT_FILE,
    Feature,
    Search,
    Settled,
    Survey,
    Test,
    TrainingOptions,
    TrainingTable,
)
from workbench.sandbox.script import Artifact, Execution
from workbench.text.tokens import clip

T = TypeVar("T")


@dataclass
class Training:
    options: TrainingOptions
    seconds: float  # of the budget that are left; calls of the language model take none
    settled: Settled = field(init=False)
    test: Test = field(init=False)
    doubts: list[Message] = field(default_factory=list)  # the reader's, about the rows and columns that it uses
    files: list[Artifact] = field(default_factory=list)
    analysis: Run | None = None  # that built the table, where no table held the target
    notes: list[Message] = field(default_factory=list)  # on that table
    forecast: dict[str, Any] | None = None  # where the goal turns out to ask for one: what `for_goal` takes

    @property
    def results(self) -> report.Results:
        assert self.settled.survey and self.settled.search
        return report.Results(self.settled.survey, self.settled.features, self.settled.search, self.test, self.doubts)


def title(options: TrainingOptions) -> str:
    if goal := (options.goal or "").strip():
        return goal
    return Voice(options.report_language)("training-title", target=options.target or "")


async def analyze_files(ctx: NodeContext) -> Output:
    training = ctx.kept(Training)
    source = await _fetched(ctx, training.options)
    training.settled = Settled(source, training.options)
    ctx.shown = {"columns": len(source.kinds)}
    return Signal()


async def plan(ctx: NodeContext) -> Output:
    """The planner is told the columns' names and kinds, and no cell: nothing is sealed yet."""
    settled = ctx.kept(Training).settled
    options, names = settled.options, list(settled.source.kinds)
    looks_ahead = goals.looks_ahead(goal := options.goal or "")
    if options.target and not (options.llm and looks_ahead):
        return Signal()
    if options.llm:
        columns = "\n".join(f"{name}: {kind}" for name, kind in settled.source.kinds.items() if kind)
        return _ask(ctx, "planner", columns=columns, goal=options.goal)
    named = goals.named(goal, names)
    if len(named) != 1 and looks_ahead:
        raise InputError("forecast-goal-no-target", hint=tables.hint(title(options), names))
    if len(named) != 1:
        raise InputError("modeling-goal-names-none", hint=tables.hint(title(options), names))
    options.target, settled.target_reason = named[0], message("training-named")
    settled.source = await _fetched(ctx, options)
    return Signal()


async def seal_test_set(ctx: NodeContext) -> Output:
    settled, lake = ctx.kept(Training).settled, await ctx.seams.source.lake()
    options, names = settled.options, list(settled.source.kinds)
    if not settled.source.building:
        reply = ctx.reply.text if ctx.reply else ""
        ctx.kept(Training).forecast = forecasting.asked_by_goal(options, reply, names, lake)
    if ctx.kept(Training).forecast is not None:
        return Signal("settled")
    if ctx.reply is not None and not options.target:
        if not (target := modeling.target(ctx.reply.text, names)):
            client.check_dated(lake, settled.options, tables.hint(title(settled.options), names))
            return Signal("insufficient")
        settled.options.target, settled.target_reason = target, message("training-inferred")
        settled.source = await _fetched(ctx, settled.options)
    settled.survey = await _step(ctx, "survey", Survey)
    survey = settled.survey
    used = {survey.plan.target, *survey.inputs, *filter(None, [survey.plan.by])}
    if not settled.source.building:
        ctx.kept(Training).doubts = tables.doubts_of(lake, settled.source.name, used)
    lines = list(map(_voice(ctx).say, report.plan_lines(survey.plan)))
    ctx.shown = {"plan": lines, "left_out": [each.column for each in survey.left_out]}
    return Signal()


async def propose_features(ctx: NodeContext) -> Output:
    settled = ctx.kept(Training).settled
    assert settled.survey
    survey = settled.survey
    if not settled.options.llm or set(survey.inputs.values()) == {"category"}:
        return Signal()
    plain = [f"{name!r}: {kind}" for name, kind in survey.inputs.items()]
    columns = "\n".join(survey.profile if ctx.seams.runner.show_values else plain)
    return _ask(ctx, "engineer", columns=columns, goal=settled.options.goal, target=survey.plan.target)


async def try_features(ctx: NodeContext) -> Output:
    settled = ctx.kept(Training).settled
    if expressions := modeling.expressions(ctx.reply.text if ctx.reply else ""):
        settled.features = [Feature(expression) for expression in expressions]
        settled.features = await _step(ctx, "features", list[Feature])
    ctx.shown = {"proposed": len(expressions), "kept": [each.expression for each in settled.features if each.kept]}
    ctx.shown["seconds_left"] = round(ctx.kept(Training).seconds, 1)
    return Signal()


async def search_models(ctx: NodeContext) -> Output:
    settled = ctx.kept(Training).settled
    settled.search = await _step(ctx, "search", Search)
    ctx.shown = {"chosen": settled.search.chosen, "candidates": len(settled.search.leaderboard)}
    return Signal()


async def test_and_refit(ctx: NodeContext) -> Output:
    training = ctx.kept(Training)
    training.test = await _step(ctx, "conclude", Test)
    ctx.shown = {"value": _voice(ctx).say(training.results.summary[0])}
    return Signal()


async def write_report(ctx: NodeContext) -> Output:
    """A model that fails a check gets no prose, which could only dress that up."""
    training = ctx.kept(Training)
    options, results = training.options, training.results
    if not options.llm or any(results.faults.values()):
        return Signal()
    language = {"en": "English", "ja": "Japanese", None: "the goal's language"}[options.language]
    facts = " ".join(map(_voice(ctx).say, results.summary))
    return _ask(ctx, "writer", goal=title(options), facts=facts, language=language)


async def finalize(ctx: NodeContext) -> Output:
    training, seams, voice = ctx.kept(Training), ctx.seams, _voice(ctx)
    if training.forecast is not None:
        return await forecasting.for_goal(ctx, training.forecast, voice)
    results, lake = training.results, await seams.source.lake()
    summary = list(map(voice.say, results.summary))
    analysis = training.analysis
    read = analysis.files if analysis else tables.files_of(lake, training.settled.source.name)
    notes = [*training.notes, *results.notes, *seams.source.notes(read)]
    assumed = [message("run-assumed", text=each.text) for each in analysis.assumptions] if analysis else []
    prose = replies.prose(ctx.reply.text if ctx.reply else "")
    if ctx.reply and (not prose or ctx.reply.truncated or foreign_numbers(prose, *summary)):
        prose = ""
        notes.append(sentences(message("run-unexplained"), ctx.reply.failure))
    if not seams.runner.confined:
        notes.append(message("run-unconfined"))
    page = report.page(results, voice, title(training.options), prose, notes, assumed)
    files = [*training.files, *await seams.keep(ctx.name, {REPORT_FILE: page.encode()})]
    run = Run(
        query=ctx.question.query,
        status="failed",
        answer="\n".join([*summary, *map(voice.say, [*assumed, *itertools.chain(*results.plain.values())])]),
        value=results.document(voice),
        plan=list(map(voice.say, report.plan_lines(results.survey.plan))),
        execution_path=ctx.attempt.path,
        notes=list(map(voice.say, [*results.omissions, *notes])),
        artifacts=outcome.listed(files),
    )
    if analysis:
        run.code, run.assumptions, run.definitions = analysis.code, analysis.assumptions, analysis.definitions
        run.files, run.tables = analysis.files, analysis.tables
    for name, fault in results.faults.items():
        run.checks.append(Check(name=name, passed=not fault, detail=voice.say(fault) if fault else ""))
    if not analysis and results.survey.plan.task == "regression" and goals.looks_ahead(training.options.goal or ""):
        # Where no model has read the goal, nothing says that this is what was wanted.
        (run.notes if training.options.llm else run.reasons).append(voice("forecast-instead"))
    outcome.settle(run)
    ctx.shown = {"status": run.status}
    return run


async def _fetched(ctx: NodeContext, options: TrainingOptions) -> TrainingTable:
    """The table to learn from, with its rows at hand. Among several, none is chosen until the goal has been read."""
    source, limits = ctx.seams.source, ctx.seams.limits
    if name := client.source_of(await source.lake(), options, limits).name:
        await source.fetch(name)
    return client.source_of(await source.lake(), options, limits)


async def _step(ctx: NodeContext, name: str, kind: type[T]) -> T:
    training, seams = ctx.kept(Training), ctx.seams
    done = await seams.once(
        ctx.name, Execution, lambda: client.step(seams.workspace, name, training.settled, training.seconds)
    )
    value, seconds = msgspec.json.decode(done.value)
    training.seconds -= seconds
    training.files += done.artifacts
    return msgspec.convert(value, kind)


def _ask(ctx: NodeContext, role: str, **variables: Any) -> Prompt:
    seams = ctx.seams
    if "columns" in variables:
        variables["columns"] = clip(variables["columns"], budget.description_tokens(seams.model.profile, seams.limits))
    task = render(f"modeling/{role}", **variables)
    return ctx.strategy.steered(f"modeling/{role}", Prompt(role, modeling.SYSTEM, task))


def _voice(ctx: NodeContext) -> Voice:
    return Voice(ctx.kept(Training).options.report_language, ctx.question.way)
