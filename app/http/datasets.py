"""`/v1/datasets`: upload once and ask many times; and what is remembered of each data set."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.http import calls
from app.http.bodies import documented_body, received
from app.http.calls import Cursor, Limit, Name, Number, Owner, Page, TheService
from app.http.problems import documented
from app.http.voices import TheVoice
from app.replay.saved import Reading
from app.runs.exports import Rows
from app.runs.memory import Entry, Memory
from app.service.datasets import Dataset, DatasetSummary
from app.store.errors import NotFound

router = APIRouter(prefix="/v1/datasets", tags=["data sets"])


class DatasetRequest(Reading):
    name: Name | None = Field(default=None, description="For people; the first file's name by default")


class NoteRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="A term or a rule, in words")


class Remembered(BaseModel):
    items: list[Entry] = Field(description="The oldest first")


UPLOAD = documented_body(DatasetRequest, None, {"name": "sales"})


async def _memory(service: TheService, owner: Owner, dataset_id: str) -> Memory:
    await service.data.of_dataset(owner, dataset_id)
    return service.data.memory(owner, dataset_id)


TheMemory = Annotated[Memory, Depends(_memory)]


@router.post(
    "", summary="Upload a data set", status_code=201, responses=documented(400, 413, 415, 507), openapi_extra=UPLOAD
)
async def create(request: Request, response: Response, service: TheService, owner: Owner) -> Dataset:
    """The answer tells how each file was read. A file that cannot be read has an `error`; if all have, it is a 422."""
    async with received(request, service, DatasetRequest) as (body, upload):
        dataset = await service.datasets.upload(owner, None, upload, body.name, calls.reading_of(body))
    response.headers["Location"] = f"{router.prefix}/{dataset.id}"
    return dataset


@router.get("", summary="List data sets", response_model=Page[DatasetSummary])
async def list_datasets(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    """The first page also has the server's folders."""
    page = calls.paged(await service.datasets.page(owner, cursor, limit + 1), limit)
    page["items"] += [] if cursor else service.datasets.folders(owner)
    return page


@router.get("/{dataset_id}", summary="See how a data set was read", responses=documented(404))
async def read(
    service: TheService, owner: Owner, voice: TheVoice, dataset_id: str, version: Number | None = None
) -> Dataset:
    return await service.datasets.describe(owner, dataset_id, version, voice)


@router.get(
    "/{dataset_id}/rows", summary="See the first rows of a table, as scripts get them", responses=documented(404)
)
async def rows(
    service: TheService,
    owner: Owner,
    dataset_id: str,
    table: str | None = None,
    version: Number | None = None,
    limit: Limit = 100,
) -> Rows:
    return await service.datasets.rows(owner, dataset_id, version, table, limit)


@router.delete("/{dataset_id}", summary="Remove a data set", status_code=204, responses=documented(404, 409))
async def delete(service: TheService, owner: Owner, dataset_id: str) -> None:
    """With every version and its memory. Its unfinished runs are cancelled; finished ones stay."""
    await service.datasets.delete(owner, dataset_id)


@router.post(
    "/{dataset_id}/versions",
    summary="Upload a new version",
    status_code=201,
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=UPLOAD,
)
async def add_version(request: Request, service: TheService, owner: Owner, dataset_id: str) -> Dataset:
    """These files take the place of all earlier ones. The ID, the memory and the earlier versions stay."""
    await service.data.of_dataset(owner, dataset_id)
    async with received(request, service, DatasetRequest) as (body, upload):
        return await service.datasets.upload(owner, dataset_id, upload, body.name, calls.reading_of(body))


@router.delete(
    "/{dataset_id}/versions/{version}",
    summary="Remove an earlier version",
    status_code=204,
    responses=documented(404, 409),
)
async def delete_version(service: TheService, owner: Owner, dataset_id: str, version: Number) -> None:
    await service.datasets.delete_version(owner, dataset_id, version)


@router.get("/{dataset_id}/memory", summary="List notes and remembered scripts", responses=documented(404))
async def list_memory(memory: TheMemory) -> Remembered:
    return Remembered(items=await asyncio.to_thread(memory.entries))


@router.post(
    "/{dataset_id}/memory",
    summary="Add a note",
    status_code=201,
    responses=documented(400, 404, 413, 415, 507),
    openapi_extra=documented_body(NoteRequest, {"text": "Revenue is units times price, less returns."}, None),
)
async def add_note(request: Request, service: TheService, memory: TheMemory) -> Entry:
    """Every later question on this data set is asked with it."""
    async with received(request, service, NoteRequest) as (body, _):
        return await asyncio.to_thread(memory.add_note, body.text)


@router.delete("/{dataset_id}/memory", summary="Forget everything", status_code=204, responses=documented(404))
async def clear_memory(memory: TheMemory) -> None:
    await asyncio.to_thread(memory.clear)


@router.delete(
    "/{dataset_id}/memory/{entry_id}", summary="Forget a note or a script", status_code=204, responses=documented(404)
)
async def forget(memory: TheMemory, entry_id: str) -> None:
    if not await asyncio.to_thread(memory.forget, entry_id):
        raise NotFound("missing-entry")
