"""`/v1/analyses`: saved analyses, and their replay with no model."""

import asyncio
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.http import calls, trail
from app.http.bodies import documented_body, fields_of, received
from app.http.calls import Cursor, Limit, Name, Number, OnData, Owner, Page, TheService
from app.http.permits import EditAnalysis, OwnAnalysis, ReadAnalysis, ViewAnalysis
from app.http.problems import documented
from app.http.replays import A_REPLAY, Parameters, Wanted, answer
from app.http.voices import TheVoice, voice_of
from app.replay.parameters import Parameter, declared
from app.replay.saved import Saved, read_saved
from app.service.permissions import Permit
from app.service.replays import saved_in
from app.service.saving import of_run, save, save_run
from app.service.service import Service
from app.store import analyses, ids
from app.store.analyses import Kept
from app.store.errors import Forbidden
from executors.record import Run
from workbench.errors import InputError

router = APIRouter(prefix="/v1", tags=["saved analyses"])

YAML = "application/yaml"
A_FILE: dict[int | str, dict[str, Any]] = {200: {"content": {YAML: {"schema": {"$ref": "#/components/schemas/Saved"}}}}}
SAVED_BEFORE: dict[int | str, dict[str, Any]] = {200: {"description": "That run was saved before, as this analysis"}}


class AnalysisChange(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Name | None = Field(default=None, description="For people; the question by default")
    dataset: Name | None = Field(default=None, description="What it replays on by default; else the run's data set")


class AnalysisRequest(AnalysisChange):
    run: Name | None = Field(default=None, description="The ID of a run that has an answer, in place of a file")


class AnalysisSummary(BaseModel):
    id: str
    name: str
    dataset: str | None
    run: str | None = Field(description="That it was saved from")
    created: datetime


class Analysis(AnalysisSummary):
    analysis: Saved | None = Field(description="Null for those who may see only its result")
    parameters: list[Parameter]


class WantedOn(Wanted):
    dataset: Name | None = Field(default=None, description="By default, the data set that it was saved with")
    version: Number | None = Field(default=None, description="By default, the newest")


@router.post(
    "/analyses",
    summary="Save an analysis",
    status_code=201,
    responses=SAVED_BEFORE | documented(400, 404, 409, 413, 415, 507),
    openapi_extra=documented_body(AnalysisRequest, {"run": calls.EXAMPLE_ID}, {"name": "Sales by category"}),
)
async def create(request: Request, response: Response, service: TheService, owner: Owner) -> Analysis:
    """From a `run`, or from a file that `dsstar ask --save` wrote, sent as `files`."""
    async with received(request, service, AnalysisRequest) as (body, upload):
        if len(upload.names) + (body.run is not None) != 1:
            raise InputError("saved-run-or-file")
        if body.run:
            kept, is_new = await save_run(service, owner, body.run, body.name, body.dataset)
        else:
            saved = await asyncio.to_thread(read_saved, upload.folder / upload.names[0])
            kept, is_new = await save(service, owner, saved, body.name, body.dataset)
    trail.on_data(request, kept.dataset)
    response.status_code, response.headers["Location"] = 201 if is_new else 200, f"/v1/analyses/{kept.id}"
    return _whole(kept, declared(saved_in(kept)))


@router.get("/analyses", summary="List saved analyses", response_model=Page[AnalysisSummary])
async def list_analyses(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    found = await service.database.read(analyses.page, owner, cursor, limit + 1)
    return calls.paged([_summary(kept) for kept in found], limit)


@router.get("/analyses/{analysis_id}", summary="Read a saved analysis", responses=documented(404))
async def read(service: TheService, permit: ViewAnalysis) -> Analysis:
    whole = _whole(await _kept(service, permit), await parameters(service, permit))
    return whole.model_copy(update={"analysis": None}) if permit.result_only else whole


@router.get("/analyses/{analysis_id}/parameters", summary="List its parameters", responses=documented(404))
async def parameters(service: TheService, permit: ReadAnalysis) -> list[Parameter]:
    """With the choices that its data set has now."""
    kept = await _kept(service, permit)
    return declared(saved_in(kept)) if permit.result_only else await service.replays.parameters(kept)


@router.patch(
    "/analyses/{analysis_id}",
    summary="Rename it, or give it another data set",
    responses=documented(400, 404, 413, 415),
    openapi_extra=documented_body(AnalysisChange, {"name": "Sales by region"}, None),
)
async def change(request: Request, service: TheService, permit: EditAnalysis) -> Analysis:
    """Only its owner chooses its data set, since it replays in their name."""
    body = await fields_of(request, service, AnalysisChange)
    if body.dataset:
        await service.permissions.require(permit.caller, "analysis", permit.id, "owner")
        await service.permissions.require(permit.caller, "dataset", body.dataset)
    await service.database.write(analyses.change, permit.owner, permit.id, name=body.name, dataset=body.dataset)
    return await read(service, permit)


@router.get(
    "/analyses/{analysis_id}/file",
    summary="Download a saved analysis, for `dsstar replay`",
    response_class=Response,
    responses=A_FILE | documented(404),
)
async def download(service: TheService, permit: ViewAnalysis) -> Response:
    if permit.result_only:
        raise Forbidden("sharing-data-not-shared")
    return _file(saved_in(await _kept(service, permit)))


@router.get(
    "/runs/{run_id}/analysis",
    summary="Download a run as a saved analysis",
    response_class=Response,
    responses=A_FILE | documented(404, 409),
)
async def download_run(service: TheService, owner: Owner, run_id: str) -> Response:
    return _file((await of_run(service, owner, run_id))[0])


@router.delete("/analyses/{analysis_id}", summary="Remove a saved analysis", status_code=204, responses=documented(404))
async def delete(service: TheService, permit: OwnAnalysis) -> None:
    """With its cached results, its schedules and their history."""
    with service.reserve.spent():
        await service.database.write(analyses.delete, permit.owner, permit.id)
        await service.replays.forget(permit.id)
        await service.database.scrub()


@router.get(
    "/analyses/{analysis_id}/replay",
    summary="Replay on a data set",
    response_model=Run,
    responses=A_REPLAY | documented(404, 409),
)
async def poll(
    request: Request,
    service: TheService,
    permit: ReadAnalysis,
    given: Parameters,
    wanted: Annotated[WantedOn, Query()],
) -> Response:
    """For a dashboard to poll. The result is cached until the data changes. `X-DSStar-Status` has its status."""
    on = OnData(dataset=wanted.dataset, version=wanted.version)
    return await _on_dataset(request, service, permit, on, given, wanted)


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
    permit: ViewAnalysis,
    voice: TheVoice,
    given: Parameters,
    wanted: Annotated[Wanted, Query()],
) -> Response:
    """Neither the files nor their result are stored. A missing or retyped column is a 422 that names it."""
    async with received(request, service, OnData) as (body, upload):
        if not upload.names:
            return await _on_dataset(request, service, permit, body, given, wanted)
        if permit.result_only:
            raise Forbidden("sharing-data-not-shared")
        trail.on_data(request, None)
        kept, person, holder = await _kept(service, permit), permit.caller.id, ids.new_id()
        files = service.data.of_request(person, holder, upload, body.dataset, body.version, calls.reading_of(body))
        try:
            async with files as source, service.replays.on_files(kept, person, source, given, voice.way) as replayed:
                return await answer(request, service, replayed, wanted, kept.name)
        finally:
            await service.data.release(holder)


async def _on_dataset(
    request: Request, service: Service, permit: Permit, on: OnData, given: dict[str, Any], wanted: Wanted
) -> Response:
    """Other data than the analysis's own is reached in the caller's name."""
    if on != OnData() and (permit.caller.token or permit.result_only):
        raise Forbidden("sharing-token-only" if permit.caller.token else "sharing-data-not-shared")
    kept = await _kept(service, permit)
    trail.on_data(request, on.dataset or kept.dataset)
    replayed = await service.replays.get(
        kept,
        given,
        way=voice_of(request).way,
        dataset=on.dataset,
        version=on.version,
        result=wanted.result,
        person=permit.caller.id if on.dataset else None,
        reading=calls.reading_of(on),
    )
    return await answer(request, service, replayed, wanted, kept.name, result_only=permit.result_only)


async def _kept(service: Service, permit: Permit) -> Kept:
    return await service.database.read(analyses.find, permit.owner, permit.id)


def _summary(kept: Kept) -> AnalysisSummary:
    return AnalysisSummary(id=kept.id, name=kept.name, dataset=kept.dataset, run=kept.run, created=ids.created(kept.id))


def _whole(kept: Kept, parameters: list[Parameter]) -> Analysis:
    return Analysis(**dict(_summary(kept)), analysis=saved_in(kept), parameters=parameters)


def _file(saved: Saved) -> Response:
    return Response(saved.text(), headers=calls.download_headers("analysis.yaml") | {"Content-Type": YAML})
