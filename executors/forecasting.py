"""The node that makes a forecast with no language model. Its run is an analysis like any other."""

import asyncio
from dataclasses import dataclass
from typing import Any

import msgspec

from executors import forecasts, outcome
from executors.node import NodeContext, Output
from executors.record import Run
from workbench.checks.inputs import check_inputs
from workbench.errors import InputError
from workbench.forecasting.options import FORECAST_FILE
from workbench.messages.message import message
from workbench.messages.voice import Voice
from workbench.modeling import tables
from workbench.text.spreadsheets import csv_text, one_table


@dataclass
class Forecasting:
    asked: dict[str, Any]
    voice: Voice


async def forecast(ctx: NodeContext) -> Output:
    state = ctx.kept(Forecasting)
    return await forecast_by(ctx, state.asked, state.voice)


async def for_goal(ctx: NodeContext, asked: dict[str, Any], voice: Voice) -> Run:
    """A training's goal that asks for a forecast. Where no one table has its columns, it is put as a question."""
    lake, wanted = await ctx.seams.source.lake(), {asked["time"], asked["target"], *asked["by"]}
    if any(wanted <= tables.columns_of(lake, name).keys() for name in lake.tables):
        run = await forecast_by(ctx, asked, voice)
    else:
        assert ctx.seams.analyse
        run = await ctx.seams.analyse(ctx.question, "forecast")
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
