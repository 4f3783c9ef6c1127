"""The node that makes a forecast with no language model. Its run is an analysis like any other."""

import asyncio
from dataclasses import dataclass
from typing import Any

import msgspec

from executors import forecasts, outcome
from executors.node import NodeContext, Output
from executors.record import Run
from prompts import modeling
from workbench.checks.inputs import check_inputs
from workbench.errors import InputError
from workbench.forecasting.options import FORECAST_FILE
from workbench.lake.lake import Lake
from workbench.messages.message import message
from workbench.messages.voice import Voice
from workbench.modeling import goals, tables
from workbench.modeling.records import TrainingOptions
from workbench.text.spreadsheets import csv_text, one_table


@dataclass
class Forecasting:
    asked: dict[str, Any]
    voice: Voice


async def forecast(ctx: NodeContext) -> Output:
    state = ctx.kept(Forecasting)
    return await forecast_by(ctx, state.asked, state.voice)


def asked_by_goal(options: TrainingOptions, reply: str, names: list[str], lake: Lake) -> dict[str, Any] | None:
    """The forecast that a training's goal asks for, if any: by the planner's `reply`, else by the goal's own words.

    It has no options where it takes a script: for some of the rows, a derived target, or several tables.
    """
    goal, planned = options.goal or "", modeling.forecast(reply, names)
    target = options.target or modeling.target(reply, names)
    if not (planned or goals.looks_ahead(goal)):
        return None
    if not target and "NONE" not in reply:
        target = named[0] if len(named := goals.named(goal, names)) == 1 else None
    if not target:
        return {} if planned or goals.says_forecast(goal) else None
    wanted = [target, options.time or planned["time"], *planned["by"]] if planned else [target]
    columns = tables.columns_of(lake, table := tables.choose_table(lake, options.table, wanted))
    if not columns.keys() >= set(wanted):
        return {}
    if not (asked := planned or goals.forecast_in(msgspec.structs.replace(options, target=target), columns)):
        return None
    if value := goals.picks_rows(goal, {name: each for name, each in columns.items() if name not in asked["by"]}):
        if options.llm:
            return {}
        raise InputError("forecast-goal-picks-rows", value=value)
    return asked | {"target": target, "time": options.time or asked["time"], "table": table}


async def for_goal(ctx: NodeContext, asked: dict[str, Any], voice: Voice) -> Run:
    """With no options, the goal is put as a question."""
    assert ctx.seams.analyse
    try:
        run = await (forecast_by(ctx, asked, voice) if asked else ctx.seams.analyse(ctx.question, "forecast"))
    except InputError as error:
        # "Next year" says how far to look, and few have the eight years that a forecast by the year needs.
        if not (asked and error.message.code == "forecast-too-short" and (monthly := goals.by_month(asked))):
            raise
        try:
            run = await forecast_by(ctx, monthly, voice)
        except InputError:
            raise error from None
    run.notes.insert(0, voice("forecast-for-goal"))
    return run


async def forecast_by(ctx: NodeContext, asked: dict[str, Any], voice: Voice) -> Run:
    """Raises `InputError` for rows that cannot be forecast."""
    seams, options, lake = ctx.seams, forecasts.options_of(asked), await ctx.seams.source.lake()
    code = forecasts.script(forecasts.table_of(lake, options, asked.get("table")), options)
    execution = await seams.execute(ctx.name, code)
    if execution.error and execution.error.code.startswith("forecast-"):
        raise InputError(execution.error)
    run = Run(query=ctx.question.query, status="failed", code=code, execution_path=ctx.attempt.path)
    if execution.error:
        run.fault, run.reasons = execution.fault, [outcome.failure(execution, voice)]
        run.answer = voice("run-no-answer", reason="")
        return run
    findings = [each for each in execution.findings if not each.suspicion] + check_inputs(lake, code, execution)
    outcome.take_result(run, msgspec.structs.replace(execution, findings=findings), voice)
    table = await asyncio.to_thread(_as_csv, run.value)
    run.artifacts += outcome.listed(await seams.keep(ctx.name, {FORECAST_FILE: table}))
    notes = [*seams.source.notes(run.files), *([] if seams.runner.confined else [message("run-unconfined")])]
    run.notes = list(map(voice.say, notes))
    outcome.settle(run)
    ctx.shown = {"status": run.status}
    return run


def _as_csv(rows: list[dict[str, Any]]) -> bytes:
    """Excel needs a byte-order mark only for what is not ASCII, and plain programs stumble over one."""
    text = csv_text(one_table(rows, {}))
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
