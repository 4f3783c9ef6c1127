"""The nodes that build a prediction model. The language model never splits, trains or scores."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeVar

import msgspec

from executors import budget, outcome
from executors.node import NodeContext, Output, Signal
from executors.record import Check, Run
from prompts import modeling, replies
from prompts.phrases import say as phrase
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.numbers import foreign_numbers
from workbench.errors import InputError
from workbench.messages.language import is_japanese
from workbench.messages.voice import Voice
from workbench.modeling import client, report
from workbench.modeling.records import REPORT_FILE, Feature, Order, Search, Survey, Test, TrainingOptions
from workbench.modeling.wording import say
from workbench.sandbox.script import Artifact, Execution
from workbench.text.tokens import clip

T = TypeVar("T")


@dataclass
class Training:
    wishes: TrainingOptions
    seconds: float  # of the budget that are left; calls of the language model take none
    order: Order = field(init=False)
    test: Test = field(init=False)
    files: list[Artifact] = field(default_factory=list)

    @property
    def results(self) -> report.Results:
        assert self.order.survey and self.order.search
        return report.Results(self.order.survey, self.order.features, self.order.search, self.test, self.order.japanese)


def title(wishes: TrainingOptions) -> str:
    if goal := (wishes.goal or "").strip():
        return goal
    return f"{wishes.target} を予測" if _japanese(wishes) else f"Predict {wishes.target}"


async def analyze_files(ctx: NodeContext) -> Output:
    training, seams = ctx.kept(Training), ctx.seams
    source = client.source_of(await seams.source.lake(), training.wishes, seams.limits)
    training.order = Order(source, training.wishes, _japanese(training.wishes))
    ctx.shown = {"columns": len(source.kinds)}
    return Signal()


async def plan(ctx: NodeContext) -> Output:
    """The planner is told the columns' names and kinds, and no cell: nothing is sealed yet."""
    order = ctx.kept(Training).order
    wishes, names = order.wishes, list(order.source.kinds)
    if wishes.target:
        order.target_reason = say("chosen", order.japanese)
    elif wishes.llm:
        columns = "\n".join(f"{name}: {kind}" for name, kind in order.source.kinds.items() if kind)
        return _ask(ctx, "planner", columns=columns, goal=wishes.goal)
    else:
        wanted = modeling.outcome_in(title(wishes))
        named = [name for name in names if re.search(rf"(?i)(?<![a-z\d_]){re.escape(name)}(?![a-z\d_])", wanted)]
        if len(named) != 1:
            raise InputError(f"The goal names no single column. Give --target. {client.nearest(title(wishes), names)}")
        wishes.target, order.target_reason = named[0], say("named", order.japanese)
    return Signal()


async def seal_test_set(ctx: NodeContext) -> Output:
    order = ctx.kept(Training).order
    if ctx.reply is not None:
        names = list(order.source.kinds)
        if not (target := modeling.target(ctx.reply.text, names)):
            hint = client.nearest(title(order.wishes), names)
            raise InputError(f"No column holds what the goal asks to predict. Give --target. {hint}")
        order.wishes.target, order.target_reason = target, say("inferred", order.japanese)
        client.source_of(await ctx.seams.source.lake(), order.wishes, ctx.seams.limits)
    order.survey = await _step(ctx, "survey", Survey)
    left_out = [each.column for each in order.survey.left_out]
    ctx.shown = {"plan": report.plan_lines(order.survey.plan, order.japanese), "left_out": left_out}
    return Signal()


async def propose_features(ctx: NodeContext) -> Output:
    order = ctx.kept(Training).order
    assert order.survey
    survey = order.survey
    if not order.wishes.llm or set(survey.inputs.values()) == {"category"}:
        return Signal()
    plain = [f"{name!r}: {kind}" for name, kind in survey.inputs.items()]
    columns = "\n".join(survey.profile if ctx.seams.runner.show_values else plain)
    return _ask(ctx, "engineer", columns=columns, goal=order.wishes.goal, target=survey.plan.target)


async def try_features(ctx: NodeContext) -> Output:
    order = ctx.kept(Training).order
    if expressions := modeling.expressions(ctx.reply.text if ctx.reply else ""):
        order.features = [Feature(expression) for expression in expressions]
        order.features = await _step(ctx, "features", list[Feature])
    ctx.shown = {"proposed": len(expressions), "kept": [each.expression for each in order.features if each.kept]}
    ctx.shown["seconds_left"] = round(ctx.kept(Training).seconds, 1)
    return Signal()


async def search_models(ctx: NodeContext) -> Output:
    order = ctx.kept(Training).order
    order.search = await _step(ctx, "search", Search)
    ctx.shown = {"chosen": order.search.chosen, "candidates": len(order.search.leaderboard)}
    return Signal()


async def test_and_refit(ctx: NodeContext) -> Output:
    training = ctx.kept(Training)
    training.test = await _step(ctx, "conclude", Test)
    ctx.shown = {"value": training.results.summary[0]}
    return Signal()


async def write_report(ctx: NodeContext) -> Output:
    """A model that is no better than the baseline gets no prose, which could only dress that up."""
    training = ctx.kept(Training)
    if not training.wishes.llm or not training.results.useful:
        return Signal()
    return _ask(ctx, "writer", goal=title(training.wishes), facts=" ".join(training.results.summary))


async def finalize(ctx: NodeContext) -> Output:
    training, workspace = ctx.kept(Training), ctx.seams.workspace
    results, japanese = training.results, training.order.japanese
    notes = [
        *results.notes,
        *map(
            Voice("ja" if japanese else "en").say,
            workspace.source.notes([file.name for file in (await workspace.source.lake()).files]),
        ),
    ]
    prose = replies.prose(ctx.reply.text if ctx.reply else "")
    if ctx.reply is not None and (not prose or foreign_numbers(prose, *results.summary)):
        prose, notes = "", [*notes, phrase("unexplained", japanese)]
    notes += [] if workspace.runner.confined else [phrase("unconfined", japanese)]
    page = report.page(results, title(training.wishes), prose, notes)
    files = [*training.files, *await ctx.seams.keep(ctx.name, {REPORT_FILE: page.encode()})]
    run = Run(query=ctx.question.query, status="failed", execution_path=ctx.attempt.path)
    run.notes = [*results.omissions, *notes]
    run.answer, run.value, run.artifacts = "\n".join(results.summary), results.document(), outcome.listed(files)
    run.plan = report.plan_lines(results.survey.plan, japanese)
    detail = "" if results.useful else say("no better", japanese)
    run.checks = [Check(name="beats_baseline", passed=results.useful, detail=detail)]
    outcome.settle(run)
    ctx.shown = {"status": run.status}
    return run


async def _step(ctx: NodeContext, name: str, kind: type[T]) -> T:
    training, seams = ctx.kept(Training), ctx.seams
    done = await seams.once(
        ctx.name, Execution, lambda: client.step(seams.workspace, name, training.order, training.seconds)
    )
    value, seconds = msgspec.json.decode(done.value)
    training.seconds -= seconds
    training.files += done.artifacts
    return msgspec.convert(value, kind)


def _ask(ctx: NodeContext, role: str, **variables: Any) -> Prompt:
    seams, japanese = ctx.seams, ctx.kept(Training).order.japanese
    if "columns" in variables:
        variables["columns"] = clip(variables["columns"], budget.description_tokens(seams.model.profile, seams.limits))
    task = render(f"modeling/{role}", japanese=japanese, **variables)
    return ctx.strategy.steered(f"modeling/{role}", Prompt(role, modeling.SYSTEM, task))


def _japanese(wishes: TrainingOptions) -> bool:
    return wishes.language == "ja" if wishes.language else is_japanese(wishes.goal or wishes.target or "")
