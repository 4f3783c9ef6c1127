"""The calls, written once for an engine process and for a server. Each has a plain form and an async one."""

import asyncio
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from dsstar.backend import Backend, Finished, Kind
from dsstar.blocking import blocking
from dsstar.data import Data, Input, inputs_of
from dsstar.errors import DSStarError, InputError, RunError, SettingsError
from dsstar.progress import listening
from dsstar.records import (
    AskOptions,
    Description,
    ForecastOptions,
    Json,
    PredictOptions,
    Reading,
    ReportOptions,
    TrainOptions,
    fields_of,
    plain,
)
from dsstar.result import Result
from dsstar.tables import predictions_as_frame
from dsstar.words import say, speaking, voice_for

if TYPE_CHECKING:
    import pandas as pd
    from agent_framework import FunctionTool

FAULTS: dict[str | None, type[DSStarError]] = {"input": InputError, "settings": SettingsError}


class Session:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def ask_async(
        self,
        question: str,
        data: Data | None = None,
        *,
        parent: Result | str | None = None,
        **options: Unpack[AskOptions],
    ) -> Result:
        """Answer a question. Look at the result's `status`: an answer that is not `verified` is returned too.

        `data` is a path, an address, a frame of pandas, Polars or Arrow, or a list or a dictionary of them.
        `parent` is a result that this follows up, or on a server its ID.
        Raises `InputError`, `SettingsError` or, where the run ends without an answer, `RunError`.
        """
        earlier = parent.finished if isinstance(parent, Result) else parent
        return await self._run("analysis", data, {"query": question}, options, AskOptions, earlier)

    async def report_async(self, question: str, data: Data | None = None, **options: Unpack[ReportOptions]) -> Result:
        """Write a cited report on an open question. `save(folder)` writes it as HTML and Markdown."""
        return await self._run("report", data, {"query": question}, options, ReportOptions)

    async def train_async(self, data: Data | None = None, **options: Unpack[TrainOptions]) -> Result:
        """Build a prediction model for a `target` column, or for a `goal` in words."""
        return await self._run("model", data, {}, options, TrainOptions)

    async def forecast_async(
        self, data: Data | None = None, *, time: str, target: str, horizon: int, **options: Unpack[ForecastOptions]
    ) -> Result:
        """Forecast `target` for `horizon` steps of `time`. The result's `frame` has an 80% interval beside it."""
        fields = plain({"time": time, "target": target, "horizon": horizon})
        return await self._run("forecast", data, fields, options, ForecastOptions)

    async def describe_async(self, data: Data | None = None, **options: Unpack[Reading]) -> Description:
        """What is read from the data and how, with any doubts. No model is called."""
        fields = fields_of(options, Reading)
        described = await self._backend.describe(await self._inputs(data), fields)
        return Description(files=described["files"], recipe=described["recipe"])

    async def replay_async(
        self,
        analysis: Result | str | os.PathLike[str],
        data: Data | None = None,
        parameters: Mapping[str, object] | None = None,
        **options: Unpack[Reading],
    ) -> Result:
        """Run a saved analysis again, with no model: a file that `save` wrote, a result, or a server's ID."""
        fields, inputs = fields_of(options, Reading), await self._inputs(data)
        finished = await self._backend.replay(_named(analysis), inputs, fields, plain(parameters or {}))
        return self._answered(finished)

    async def predict_async(
        self, model: Result | str | os.PathLike[str], data: Data | None = None, **options: Unpack[PredictOptions]
    ) -> "pd.DataFrame":
        """A row for each row: `prediction`, each class's probability, and then the row's own columns.

        `model` is what `train` gave, the folder that it was saved to, or a server's ID. A pandas frame's index is
        kept. `attrs["notes"]` tells of drift and unseen categories, and a doubt about the rows is a warning.
        """
        fields = fields_of(options, PredictOptions)
        answer = await self._backend.predict(_named(model), await self._inputs(data), fields)
        frame = predictions_as_frame(answer["predictions"], data, bool(fields.get("reasons")))
        frame.attrs["notes"] = answer["notes"]
        for doubt in answer["doubts"]:
            warnings.warn(doubt, stacklevel=2)
        return frame

    ask = blocking(ask_async)
    report = blocking(report_async)
    train = blocking(train_async)
    forecast = blocking(forecast_async)
    describe = blocking(describe_async)
    replay = blocking(replay_async)
    predict = blocking(predict_async)

    def as_tool(
        self,
        data: Data | None = None,
        *,
        name: str = "ask_data",
        description: str = "",
        **options: Unpack[AskOptions],
    ) -> "FunctionTool":
        """A tool with which an Agent Framework agent asks about `data`. `description` says what the data is."""
        from dsstar.tool import analyst_tool

        fields_of(options, AskOptions)  # a mistake shows now, and not to the agent
        return analyst_tool(self, data, name, description, options)

    async def _run(
        self,
        kind: Kind,
        data: Data | None,
        fields: Json,
        options: Mapping[str, Any],
        shape: type,
        parent: Finished | str | None = None,
    ) -> Result:
        if not isinstance(words := fields.get("query", options.get("goal") or ""), str):
            raise TypeError(say("python-question-first"))
        with speaking(voice_for(words)), listening(options.get("progress")) as listener:
            fields = fields | fields_of(options, shape)
            inputs = await self._inputs(data)
            return self._answered(await self._backend.run(kind, inputs, fields, parent, listener))

    async def _inputs(self, data: Data | None) -> list[Input]:
        self._backend.start()
        return await asyncio.to_thread(inputs_of, data)

    def _answered(self, finished: Finished) -> Result:
        result = Result(self, finished)
        if result.status in ("verified", "unverified"):
            return result
        error = FAULTS.get(result.fault, RunError)(" ".join(result.reasons) or result.answer or result.status)
        error.result = result
        raise error


def _named(given: Result | str | os.PathLike[str]) -> Finished | Path | str:
    """Text is a path if it looks like one, and else an ID."""
    if isinstance(given, Result):
        return given.finished
    if isinstance(given, str) and given.isalnum() and not os.path.exists(given):
        return given
    return Path(given)
