"""`/v1/datasets/{id}/…`: a data set's tables and raw cells, their correction, and questions to start with."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field, RootModel

from app.http.bodies import documented_body, received
from app.http.calls import Limit, Number, TheService
from app.http.datasets import as_seen
from app.http.permits import EditDataset, ViewDataset
from app.http.problems import documented
from app.http.voices import TheVoice
from app.service.corrections import Correction, table_named
from app.service.datasets import Chosen, Dataset
from app.service.permissions import Permit
from app.service.previews import Preview, RawCells
from app.service.service import Service
from app.service.suggestions import suggestions
from workbench.catalog.recipe import parse_recipe

router = APIRouter(prefix="/v1/datasets/{dataset_id}", tags=["data sets"], responses=documented(404))


class RowsWanted(BaseModel):
    table: str | None = Field(default=None, description="By default, the first")
    version: Number | None = Field(default=None, description="By default, the newest")
    offset: Annotated[int, Field(ge=0, lt=2**53)] = 0
    limit: Limit = 100


class TableEntry(RootModel[dict[str, Any]]):
    """One of a recipe's `tables`, without `file`, `sheet` and `table`. An empty one leaves all to the reader."""


class Suggestions(BaseModel):
    items: list[str]


@router.get("/preview", summary="Page through a table, with every value as text")
async def preview(service: TheService, permit: ViewDataset, wanted: Annotated[RowsWanted, Query()]) -> Preview:
    source = await service.data.of_dataset(permit.caller.id, permit.id, wanted.version)
    return await service.previews.rows(permit.caller.id, source, wanted.table, wanted.offset, wanted.limit)


@router.get("/cells", summary="Page through the raw cells from which a table was read")
async def cells(service: TheService, permit: ViewDataset, wanted: Annotated[RowsWanted, Query()]) -> RawCells:
    """With titles, totals and notes. Formats that have types of their own, such as Parquet, have none."""
    source = await service.data.of_dataset(permit.caller.id, permit.id, wanted.version)
    return await service.previews.cells(permit.caller.id, source, wanted.table, wanted.offset, wanted.limit)


@router.get("/recipe", summary="See what has been set for the reading of one table")
async def recipe(service: TheService, permit: ViewDataset, table: str | None = None) -> TableEntry:
    return TableEntry(msgspec.to_builtins((await _correction(service, permit, table)).entry))


@router.put(
    "/recipe",
    summary="Correct the reading of one table",
    responses=documented(400, 409, 413, 415, 507),
    openapi_extra=documented_body(TableEntry, {"header_rows": [3]}, None),
)
async def correct(
    request: Request, service: TheService, permit: EditDataset, voice: TheVoice, table: str | None = None
) -> Dataset:
    """What was set for other tables stays. As any other reading, it makes a new version."""
    async with received(request, service, TableEntry) as (body, _):
        [entry] = parse_recipe(msgspec.json.encode({"version": 1, "tables": [body.root]})).tables
    changed = (await _correction(service, permit, table)).changed(entry)
    return as_seen(permit, await service.datasets.change(permit.owner, permit.id, Chosen(recipe=changed), voice))


@router.get("/suggestions", summary="List a few questions that its columns can answer")
async def suggested(service: TheService, permit: ViewDataset, voice: TheVoice) -> Suggestions:
    """No model is asked."""
    source = await service.data.of_dataset(permit.caller.id, permit.id)
    files = await service.datasets.read(permit.owner, source)
    return Suggestions(items=[voice.say(question) for question in suggestions(files)])


async def _correction(service: Service, permit: Permit, table: str | None) -> Correction:
    source = await service.data.of_dataset(permit.caller.id, permit.id)
    files = await service.datasets.read(permit.owner, source)
    return Correction(source.reading.recipe, files, *table_named(files, table))
