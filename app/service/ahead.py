"""While someone who has uploaded a data set types a question, the embedded model reads its description."""

import asyncio
import contextlib
from dataclasses import dataclass

from app.models.embedded import EmbeddedModel
from app.runs.analyst import Analyst
from app.service.data import Data, DataVersion
from executors.seams import Seams
from workbench.errors import DSStarError
from workbench.messages.language import Language
from workflows.ahead import read_ahead


@dataclass
class ReadingAhead:
    """One data set at a time: a later upload takes the place of an earlier one."""

    analyst: Analyst
    data: Data
    takes_runs: bool = False  # else the model is another process's
    _task: asyncio.Task[None] | None = None

    async def start(self, owner: str, source: DataVersion, language: Language) -> None:
        if self.takes_runs and isinstance(model := self.analyst.model, EmbeddedModel):
            await self.stop()
            self._task = asyncio.create_task(self._read(model, owner, source, language))

    async def stop(self) -> None:
        if task := self._task:
            task.cancel()
            await asyncio.wait([task])

    async def _read(self, model: EmbeddedModel, owner: str, source: DataVersion, language: Language) -> None:
        # A question will meet the same fault, and report it.
        with contextlib.suppress(DSStarError, OSError), self.data.workspace(owner, source, "none") as workspace:
            # Of many tables, the question chooses those that are described. And an upload starts no download.
            if model.ready() and (await workspace.source.lake()).main_table:
                await model.load()
                await read_ahead(Seams(model, workspace), language)
