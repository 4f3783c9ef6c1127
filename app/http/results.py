"""What can be taken from a finished run: its files, its tables, and its script as a program or a notebook."""

import asyncio
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field

from app.http import calls
from app.http.bodies import JSON
from app.http.calls import Limit, TheService
from app.http.permits import ViewRun, ViewWholeRun
from app.http.problems import documented
from app.runs.exports import NOTEBOOK_FILE, PROGRAM_FILE, Rows, exported, has_script
from app.service.permissions import Caller, Permit
from app.service.service import Service
from app.service.shown import FINDING
from app.store import runs
from app.store.errors import Conflict, NotFound
from executors.record import Run
from workbench.limits import MB
from workbench.text.paging import Extract

router = APIRouter(prefix="/v1/runs/{run_id}", tags=["results"])

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {"*/*": {}}}}


class _Stored(msgspec.Struct):
    """The little that is read of a stored run, which is otherwise sent as it is."""

    artifacts: list[dict[str, Any]]


class Wanted(BaseModel):
    format: Literal["json", "csv", "xlsx"] = Field(default="json", description="A file has all rows; JSON has a page")
    sort: Annotated[int, Field(ge=0)] | None = Field(default=None, description="The place of a column, from 0")
    descending: bool = False
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0
    limit: Limit = 100


async def permit_of_kind(request: Request, service: Service, caller: Caller, run_id: str, kind: str) -> Permit:
    """To view the run, if it is of this kind."""
    permit = request.state.permit = await service.permissions.require(caller, "run", run_id)
    if (await service.database.read(runs.summary, permit.owner, run_id)).kind != kind:
        raise NotFound("missing-model" if kind == "model" else "missing-report")
    return permit


async def delete(service: Service, run: Permit) -> None:
    await service.permissions.require(run.caller, "run", run.id, "owner")
    await service.runs.delete(run.owner, run.id)


async def artifacts_of(service: Service, owner: str, run_id: str) -> dict[str, Path]:
    stored = msgspec.json.decode(await service.database.read(runs.read, owner, run_id, brief=True), type=_Stored)
    return {each["name"]: service.files.artifacts(owner, run_id) / each["digest"] for each in stored.artifacts}


async def download(service: Service, owner: str, run_id: str, name: str) -> Response:
    path = (await artifacts_of(service, owner, run_id)).get(name)
    if path is None or not await asyncio.to_thread(path.exists):
        raise NotFound("missing-artifact")
    return FileResponse(path, headers=calls.download_headers(name))


@router.get(
    "/artifacts/{name:path}",
    summary="Download a file that the run made",
    response_class=FileResponse,
    responses=A_FILE | documented(404),
)
async def artifact(service: TheService, permit: ViewRun, name: str) -> Response:
    if permit.result_only and FINDING.fullmatch(name):
        raise NotFound("missing-artifact")
    return await download(service, permit.owner, permit.id, name)


@router.get(
    "/tables/{number}",
    summary="Page through, sort or download a table of the result",
    response_model=Rows,
    responses={200: {"content": {"text/csv": {}, XLSX: {}}}, **documented(404)},
)
async def table(service: TheService, permit: ViewRun, number: int, wanted: Annotated[Wanted, Query()]) -> Response:
    """`number` is its place among the run's `sheets`, from 0. In neither kind of file can text become a formula."""
    name, file = await service.tables.extract(permit.owner, permit.id, Extract(number, **wanted.model_dump()))
    headers = calls.download_headers(f"{name.replace('/', ' ') or 'result'}.{wanted.format}")
    headers = {"json": {"Content-Type": JSON}, "csv": headers, "xlsx": headers | {"Content-Type": XLSX}}[wanted.format]
    size = {"Content-Length": str(os.fstat(file.fileno()).st_size)}
    return StreamingResponse(_blocks(file), headers=headers | size)


@router.get(
    "/notebook",
    summary="Download the run as a Jupyter notebook",
    response_class=Response,
    responses=A_FILE | documented(404, 409),
)
async def notebook(service: TheService, permit: ViewWholeRun) -> Response:
    return await _export(service, permit.owner, permit.id, NOTEBOOK_FILE)


@router.get(
    "/program",
    summary="Download the run as a self-contained program",
    response_class=Response,
    responses=A_FILE | documented(404, 409),
)
async def program(service: TheService, permit: ViewWholeRun) -> Response:
    return await _export(service, permit.owner, permit.id, PROGRAM_FILE)


async def _export(service: Service, owner: str, run_id: str, name: str) -> Response:
    run = Run.model_validate_json(await service.database.read(runs.read, owner, run_id, brief=True))
    if not has_script(run):
        raise Conflict("service-no-script")
    with service.data.workspace(owner, await service.data.of_run(owner, run_id), run_id) as workspace:
        return Response((await exported(run, workspace))[name], headers=calls.download_headers(name))


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    with file:
        while block := file.read(MB):
            yield block
