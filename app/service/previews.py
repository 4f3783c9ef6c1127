"""Pages of a data set's tables, and of the raw cells behind them. Both are read in the sandbox, by turns."""

from pathlib import Path
from typing import Any

import msgspec
from pydantic import BaseModel, Field

from app.data.workspaces import Workspaces
from app.service.corrections import table_named
from app.service.data import Data, DataVersion
from app.store.errors import NotFound, Unavailable
from workbench.catalog.schema import File, Table
from workbench.limits import Limits
from workbench.messages.message import message
from workbench.runner import folders
from workbench.runner.workspace import Workspace
from workbench.sandbox.client import Budget

REMOTE_ROWS = 1_000


class Preview(BaseModel):
    columns: list[str]
    rows: list[list[str | None]] = Field(description="Each value as text, with all its digits")
    total: int = Field(description="Of a table in a database, only a sample can be seen")
    whole: bool = Field(description="False where the table may go on past `total` rows")


class RawCells(BaseModel):
    rows: list[list[str]] = Field(description="Of the whole sheet, as they stand in the file")
    total: int
    whole: bool = Field(description="False where a large file goes on past `total` rows")
    above: int = Field(description="The rows of the sheet that come before row 1 of this table's recipe")


class Previews:
    def __init__(self, limits: Limits, data: Data, workspaces: Workspaces) -> None:
        self._limits, self._data, self._workspaces = limits, data, workspaces
        self._budget = Budget(limits.read_timeout, limits.read_memory_mb, limits.read_disk_mb, limits.script_files)

    async def rows(self, owner: str, source: DataVersion, name: str | None, offset: int, limit: int) -> Preview:
        with self._data.workspace(owner, source, "none") as workspace:
            _, table = await self._find(workspace, name)
            names = [column.name for column in table.columns]
            if table.remote:  # only its first rows are shown
                await workspace.source.fetch(table.name, REMOTE_ROWS)
            rows = await self._call(owner, workspace, "rows", table.path, offset=offset, limit=limit)
        whole = not table.remote or (table.remote.is_counted and table.rows <= REMOTE_ROWS)
        return Preview(columns=names, rows=rows, total=table.rows if whole else REMOTE_ROWS, whole=whole)

    async def cells(self, owner: str, source: DataVersion, name: str | None, offset: int, limit: int) -> RawCells:
        with self._data.workspace(owner, source, "none") as workspace:
            file, table = await self._find(workspace, name)
            if table.layout is None:
                raise NotFound("version-no-cells")
            cells = await self._call(
                owner,
                workspace,
                "cells",
                file.path,
                name=file.name,
                sheet=table.sheet,
                encoding=table.recipe.get("encoding") if "delimiter" in table.recipe else None,
                options=workspace.source.options.of_file(file.name),
                limits=self._limits,
                offset=offset,
                limit=limit,
            )
        if cells is None:
            raise NotFound("version-no-cells")
        return RawCells(**cells, above=table.recipe.get("rows_above", 0))

    async def _find(self, workspace: Workspace, name: str | None) -> tuple[File, Table]:
        async with self._data.turn_to_read(workspace):
            return table_named((await workspace.source.lake()).files, name)

    async def _call(self, owner: str, workspace: Workspace, function: str, path: str, **wanted: Any) -> Any:
        target, payload = f"workbench.catalog.preview:{function}", msgspec.to_builtins({"path": path, **wanted})
        async with self._data.previews.of(owner):
            with folders.empty(self._workspaces.scratch) as folder:
                readers = workspace.source.catalog.sandbox
                outcome = await readers.call(target, payload, reads=[Path(path)], folder=folder, budget=self._budget)
        if outcome.fault:
            raise Unavailable(message("service-table-failed", cause=outcome.fault))
        return outcome.value
