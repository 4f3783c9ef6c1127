"""`/v1/datasets/{id}/versions`: list them, see what one lost, and go back to one."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from app.http.calls import Limit, Number, TheService
from app.http.permits import EditDataset, ViewDataset
from app.http.problems import documented
from app.http.voices import TheVoice
from app.service.datasets import Dataset
from app.service.versions import Comparison, VersionSummary

router = APIRouter(prefix="/v1/datasets/{dataset_id}/versions", tags=["data sets"], responses=documented(404))


class VersionPage(BaseModel):
    items: list[VersionSummary] = Field(description="The newest first")
    next: int | None = Field(description="The `cursor` of the next page; null on the last")


@router.get("", summary="List a data set's versions")
async def list_versions(
    service: TheService,
    permit: ViewDataset,
    limit: Limit = 50,
    cursor: Annotated[Number | None, Query(description="The `next` of the page before")] = None,
) -> VersionPage:
    found = await service.versions.listed(permit.owner, permit.id, cursor, limit + 1)
    return VersionPage(items=found[:limit], next=found[limit - 1].version if len(found) > limit else None)


@router.get("/{version}/warnings", summary="See what a version lacks of the one before", responses=documented(409))
async def warnings(service: TheService, permit: ViewDataset, voice: TheVoice, version: Number) -> Comparison:
    return await service.versions.compared(permit.owner, permit.id, version, voice)


@router.post("/{version}/restore", summary="Go back to an earlier version", responses=documented(409))
async def restore(service: TheService, permit: EditDataset, voice: TheVoice, version: Number) -> Dataset:
    """Its files and reading become the newest version. No version is removed."""
    await service.versions.restore(permit.owner, permit.id, version)
    return await service.datasets.describe(permit.caller.id, permit.id, None, voice)
