"""`/v1/datasets/{id}/…`: a look at a data set's tables and raw cells, and questions to start with."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.http.calls import Limit, Number, TheService
from app.http.permits import ViewDataset
from app.http.problems import documented
from app.http.voices import TheVoice
from app.service.previews import Preview, RawCells
from app.service.suggestions import suggestions

router = APIRouter(prefix="/v1/datasets/{dataset_id}", tags=["data sets"], responses=documented(404))


class RowsWanted(BaseModel):
    table: str | None = Field(default=None, description="By default, the first")
    version: Number | None = Field(default=None, description="By default, the newest")
    offset: Annotated[int, Field(ge=0, lt=2**53)] = 0
    limit: Limit = 100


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


@router.get("/suggestions", summary="List a few questions that its columns can answer")
async def suggested(service: TheService, permit: ViewDataset, voice: TheVoice) -> Suggestions:
    """No model is asked."""
    source = await service.data.of_dataset(permit.caller.id, permit.id)
    files = await service.datasets.read(permit.owner, source)
    return Suggestions(items=[voice.say(question) for question in suggestions(files)])
