"""`/v1/datasets`: upload once and ask many times; and what is remembered of each data set."""

import asyncio
from typing import Annotated, Any, Literal, TypeVar

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.http import calls
from app.http.bodies import documented_body, received
from app.http.calls import Cursor, Limit, Number, Owner, Page, TheService
from app.http.permits import EditDataset, ViewDataset
from app.http.problems import documented
from app.http.voices import TheVoice
from app.runs.exports import Rows
from app.runs.memory import Entry, Memory
from app.service.datasets import Chosen, Dataset, DatasetSummary, refuse_served
from app.service.permissions import Permit
from app.service.versions import NewVersion, NextVersion
from app.store.errors import NotFound
from workbench.errors import InputError

router = APIRouter(prefix="/v1/datasets", tags=["data sets"])


class NoteRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(description="A term or a rule, in words")


class Remembered(BaseModel):
    items: list[Entry] = Field(description="The oldest first")


UPLOAD = documented_body(Chosen, None, {"name": "sales"})
Results = Annotated[
    Literal["keep", "delete"], Query(description="Whether the runs, reports and models that were made on it go too")
]


async def _memory(service: TheService, permit: ViewDataset) -> Memory:
    return service.data.memory(permit.caller.id, permit.id)


async def _own_upload(service: TheService, permit: ViewDataset) -> Permit:
    refuse_served(permit.id)  # whatever the caller's role
    return await service.permissions.require(permit.caller, "dataset", permit.id, "owner")


TheMemory = Annotated[Memory, Depends(_memory)]
OwnUpload = Annotated[Permit, Depends(_own_upload)]
Described = TypeVar("Described", bound=Dataset)


def as_seen(permit: Permit, dataset: Described) -> Described:
    """An editor changes a data set in its owner's name, but keeps their own role."""
    dataset.role = permit.role
    return dataset


@router.post(
    "", summary="Upload a data set", status_code=201, responses=documented(400, 413, 415, 507), openapi_extra=UPLOAD
)
async def create(request: Request, response: Response, service: TheService, owner: Owner, voice: TheVoice) -> Dataset:
    """The answer tells how each file was read. A file that cannot be read has an `error`; if all have, it is a 422."""
    async with received(request, service, Chosen) as (body, upload):
        dataset = await service.datasets.upload(owner, None, upload, body, voice)
    response.headers["Location"] = f"{router.prefix}/{dataset.id}"
    return dataset


@router.get("", summary="List data sets", response_model=Page[DatasetSummary])
async def list_datasets(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    """Your own, and those shared with you. The first page also has the server's."""
    page = calls.paged(await service.datasets.page(owner, cursor, limit + 1), limit)
    page["items"] += [] if cursor else await service.datasets.served(owner)
    return page


@router.get("/{dataset_id}", summary="See how a data set was read", responses=documented(404))
async def read(service: TheService, permit: ViewDataset, voice: TheVoice, version: Number | None = None) -> Dataset:
    return await service.datasets.describe(permit.caller.id, permit.id, version, voice)


@router.get(
    "/{dataset_id}/rows", summary="See the first rows of a table, as scripts get them", responses=documented(404)
)
async def rows(
    service: TheService,
    permit: ViewDataset,
    table: str | None = None,
    version: Number | None = None,
    limit: Limit = 100,
) -> Rows:
    return await service.datasets.rows(permit.caller.id, permit.id, version, table, limit)


@router.patch(
    "/{dataset_id}",
    summary="Rename a data set, correct its reading, or mark its columns",
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(Chosen, {"date_order": "dmy", "decimal": None}, None),
)
async def change(request: Request, service: TheService, permit: EditDataset, voice: TheVoice) -> Dataset:
    """A field that is left out stays; null sets one back to automatic. Another reading makes a new version."""
    async with received(request, service, Chosen) as (body, upload):
        if upload.names:
            raise InputError("dataset-change-with-files")
        return as_seen(permit, await service.datasets.change(permit.owner, permit.id, body, voice))


@router.delete("/{dataset_id}", summary="Remove a data set", status_code=204, responses=documented(404, 409))
async def delete(service: TheService, permit: OwnUpload, results: Results = "keep") -> None:
    """With every version and everyone's notes. Unfinished runs are cancelled, and all lose their samples."""
    await service.datasets.delete(permit.owner, permit.id, results=results == "delete")


@router.post(
    "/{dataset_id}/versions",
    summary="Upload a new version",
    status_code=201,
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(NextVersion, None, {"keep": True}),
)
async def add_version(request: Request, service: TheService, permit: EditDataset, voice: TheVoice) -> NewVersion:
    """These files replace all earlier ones, unless `keep` is set. The ID, the memory and the earlier versions stay."""
    async with received(request, service, NextVersion) as (body, upload):
        return as_seen(permit, await service.versions.add(permit.owner, permit.id, upload, body, voice))


@router.delete(
    "/{dataset_id}/versions/{version}",
    summary="Remove an earlier version",
    status_code=204,
    responses=documented(404, 409),
)
async def delete_version(service: TheService, permit: OwnUpload, version: Number, results: Results = "keep") -> None:
    """The runs on it lose their samples of the data."""
    await service.datasets.delete_version(permit.owner, permit.id, version, results=results == "delete")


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
    """Every later question of yours on this data set is asked with it. Nobody else gets it."""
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
