"""`/v1/analyses`: saved analyses, and their replay with no model."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.http import calls
from app.http.bodies import JSON, documented_body, received
from app.http.calls import Cursor, Limit, Name, Number, OnData, Owner, Page, TheService
from app.http.problems import documented, problem
from app.http.voices import TheVoice
from app.replay.relied import with_facts
from app.replay.run import replay
from app.replay.saved import Saved, read_saved
from app.runs.exports import briefly
from app.service.service import Service
from app.store import analyses, datasets, disk, ids, runs
from app.store.analyses import Kept
from app.store.errors import Conflict, NotFound
from app.store.uploads import Upload
from executors.record import Run
from workbench.errors import InputError
from workbench.messages.voice import Way
from workbench.text.spreadsheets import as_rows, csv_text

router = APIRouter(prefix="/v1", tags=["saved analyses"])

CSV, YAML = "text/csv", "application/yaml"
A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {YAML: {"schema": {"$ref": "#/components/schemas/Saved"}}}}}
A_REPLAY: dict[int | str, dict[str, Any]] = {200: {"content": {CSV: {}, "*/*": {}}}}


class AnalysisRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: Name | None = Field(default=None, description="The ID of a run that has an answer, in place of a file")
    name: Name | None = Field(default=None, description="For people; the question by default")
    dataset: Name | None = Field(default=None, description="What it replays on by default; else the run's data set")


class AnalysisSummary(BaseModel):
    id: str
    name: str
    dataset: str | None
    created: datetime


class Analysis(AnalysisSummary):
    analysis: Saved


class Wanted(BaseModel):
    """What a replay should answer with."""

    format: Literal["json", "csv"] | None = Field(default=None, description="By default, as the Accept header says")
    brief: bool = Field(
        default=False, description="Give `sheets`, with the first rows of each table, in place of `value`"
    )
    bom: bool = Field(default=False, description="Start a CSV file with the mark by which Excel knows UTF-8")
    artifact: str | None = Field(default=None, description="Instead, the file of this name that the script wrote")


class WantedOn(Wanted):
    dataset: Name | None = Field(default=None, description="By default, the data set that it was saved with")
    version: Number | None = Field(default=None, description="By default, the newest")


@router.post(
    "/analyses",
    summary="Save an analysis",
    status_code=201,
    responses=documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(AnalysisRequest, {"run": calls.EXAMPLE_ID}, {"name": "Sales by category"}),
)
async def create(request: Request, response: Response, service: TheService, owner: Owner) -> Analysis:
    """From a `run`, or from a file that `dsstar ask --save` wrote, sent as `files`."""
    async with received(request, service, AnalysisRequest) as (body, upload):
        if len(upload.names) + (body.run is not None) != 1:
            raise InputError("saved-run-or-file")
        if body.run:
            saved, dataset = await of_run(service, owner, body.run)
        else:
            saved, dataset = await asyncio.to_thread(read_saved, upload.folder / upload.names[0]), None
    if body.dataset:
        await service.data.of_dataset(owner, body.dataset)
    name = body.name or " ".join(saved.question.replace("\0", " ").split())[:200]
    kept = Kept(ids.new_id(), owner, name, body.dataset or dataset, saved.model_dump_json())
    await service.database.write(analyses.insert, kept)
    response.headers["Location"] = f"/v1/analyses/{kept.id}"
    return Analysis(**_summary(kept).model_dump(), analysis=saved)


@router.get("/analyses", summary="List saved analyses", response_model=Page[AnalysisSummary])
async def list_analyses(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    found = await service.database.read(analyses.page, owner, cursor, limit + 1)
    return calls.paged([_summary(kept) for kept in found], limit)


@router.get("/analyses/{analysis_id}", summary="Read a saved analysis", responses=documented(404))
async def read(service: TheService, owner: Owner, analysis_id: str) -> Analysis:
    kept = await service.database.read(analyses.find, owner, analysis_id)
    return Analysis(**_summary(kept).model_dump(), analysis=Saved.model_validate_json(kept.body))


@router.get(
    "/analyses/{analysis_id}/file",
    summary="Download a saved analysis, for `dsstar replay`",
    response_class=Response,
    responses=A_FILE | documented(404),
)
async def download(service: TheService, owner: Owner, analysis_id: str) -> Response:
    return _file((await read(service, owner, analysis_id)).analysis)


@router.get(
    "/runs/{run_id}/analysis",
    summary="Download a run as a saved analysis",
    response_class=Response,
    responses=A_FILE | documented(404, 409),
)
async def download_run(service: TheService, owner: Owner, run_id: str) -> Response:
    return _file((await of_run(service, owner, run_id))[0])


@router.delete("/analyses/{analysis_id}", summary="Remove a saved analysis", status_code=204, responses=documented(404))
async def delete(service: TheService, owner: Owner, analysis_id: str) -> None:
    with service.reserve.spent():
        await service.database.write(analyses.delete, owner, analysis_id)
        await service.database.scrub()


@router.get(
    "/analyses/{analysis_id}/replay",
    summary="Replay on a data set",
    response_model=Run,
    responses=A_REPLAY | documented(404),
)
async def poll(
    service: TheService,
    owner: Owner,
    voice: TheVoice,
    analysis_id: str,
    wanted: Annotated[WantedOn, Query()],
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """For a dashboard to poll. The run is not stored. The header `X-DSStar-Status` has its status."""
    kept = await service.database.read(analyses.find, owner, analysis_id)
    nothing = Upload(service.files.incoming, service.settings.limits)
    on = OnData(dataset=wanted.dataset, version=wanted.version)
    return await _replay(service, kept, on, nothing, _negotiated(wanted, accept), voice.way)


@router.post(
    "/analyses/{analysis_id}/replay",
    summary="Replay on files, or on a data set",
    response_model=Run,
    responses=A_REPLAY | documented(400, 404, 413, 415, 507),
    openapi_extra=documented_body(OnData, {"dataset": calls.EXAMPLE_ID}, {}),
)
async def replay_on(
    request: Request,
    service: TheService,
    owner: Owner,
    voice: TheVoice,
    analysis_id: str,
    wanted: Annotated[Wanted, Query()],
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """Neither the run nor the files are stored. A missing or retyped column is a 422 that names it."""
    kept = await service.database.read(analyses.find, owner, analysis_id)
    async with received(request, service, OnData) as (body, upload):
        return await _replay(service, kept, body, upload, _negotiated(wanted, accept), voice.way)


def _negotiated(wanted: Wanted, accept: str) -> Wanted:
    return wanted.model_copy(update={"format": wanted.format or ("csv" if accept.startswith(CSV) else "json")})


async def _replay(service: Service, kept: Kept, on: OnData, upload: Upload, wanted: Wanted, way: Way) -> Response:
    data, holder, saved = service.data, ids.new_id(), Saved.model_validate_json(kept.body)
    dataset, version = on.dataset or (None if upload.names else kept.dataset), on.version
    if dataset and dataset not in data.folders(kept.owner):
        version = (await service.database.read(datasets.find, kept.owner, dataset, version)).number
    artifacts = service.files.artifacts(kept.owner, holder)
    try:
        async with data.of_request(kept.owner, holder, upload, dataset, version, calls.reading_of(on)) as source:
            with data.workspace(kept.owner, source, holder) as given:
                async with data.turn_to_read(given):
                    run = await replay(saved, given, source.reading, way)
        data.hide_paths(run)
        run.dataset, run.version = dataset, version
        return await asyncio.to_thread(_answer, run, wanted, artifacts)  # it grows with the result
    finally:
        await asyncio.to_thread(disk.remove, artifacts)
        if upload.names:
            await data.release(holder)


def _answer(run: Run, wanted: Wanted, artifacts: Path) -> Response:
    status = {"X-DSStar-Status": run.status}
    if wanted.artifact is None and wanted.format == "json":
        return Response((briefly(run) if wanted.brief else run).model_dump_json(), headers=status, media_type=JSON)
    if run.status == "failed":
        return problem(422, " ".join(run.reasons), status)
    if wanted.artifact is None:
        table = csv_text(as_rows(run.value)).encode("utf-8-sig" if wanted.bom else "utf-8")
        return Response(table, headers=status, media_type=CSV)
    for artifact in run.artifacts:
        if artifact.name == wanted.artifact:
            content = (artifacts / artifact.digest).read_bytes()
            return Response(content, headers=status | calls.download_headers(artifact.name))
    raise NotFound("missing-artifact")


async def of_run(service: Service, owner: str, run_id: str) -> tuple[Saved, str | None]:
    """With the facts of the run's own files, unless those have been deleted."""
    body, dataset = await service.database.read(runs.analysis, owner, run_id)
    if body is None:
        raise Conflict("saved-no-answer")
    saved = Saved.model_validate_json(body)
    try:
        source = await service.data.of_run(owner, run_id)
    except (Conflict, NotFound):
        return saved, dataset
    with service.data.workspace(owner, source.model_copy(update={"reading": saved.reading}), run_id) as workspace:
        return await with_facts(saved, workspace), dataset


def _summary(kept: Kept) -> AnalysisSummary:
    return AnalysisSummary(id=kept.id, name=kept.name, dataset=kept.dataset, created=ids.created(kept.id))


def _file(saved: Saved) -> Response:
    return Response(saved.text(), headers=calls.download_headers("analysis.yaml") | {"Content-Type": YAML})
