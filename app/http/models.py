"""`/v1/models`: build and keep prediction models. A model is a run, so `/v1/runs` has it too."""

import asyncio
import io
import zipfile
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from app.http import calls, results
from app.http.bodies import JSON, documented_body
from app.http.calls import Column, Cursor, Limit, Owner, Page, TheCaller, TheService
from app.http.problems import documented
from app.http.submitting import RESPONSES, Positive, RunBody, Submission
from app.service.permissions import Permit
from app.store import ids, runs
from app.store.database import Connection, sql
from app.store.errors import Conflict
from app.store.runs import RunSummary
from executors.record import Run
from executors.training import title
from workbench.modeling.records import MODEL_FILE, REPORT_FILE, Metric, TrainingOptions

router = APIRouter(prefix="/v1/models", tags=["prediction models"])


class CostFields(BaseModel):
    """They choose the threshold between two classes."""

    miss_cost: Positive | None = Field(default=None, description="Of a positive row that is not flagged")
    false_alarm_cost: Positive | None = Field(default=None, description="Of a negative row that is")


class ModelRequest(RunBody, CostFields):
    target: Column | None = Field(default=None, description="The column to predict")
    goal: Column | None = Field(default=None, description="What to predict, in words; it can stand in for `target`")
    table: Column | None = Field(default=None, description="Which one, where the files hold several")
    task: Literal["classification", "regression"] | None = None
    metric: Metric | None = None
    time: Column | None = Field(default=None, description="Test on the latest rows by this column")
    group: Column | None = Field(default=None, description="Test on values of this column that were not learnt from")
    split: Literal["random"] | None = Field(default=None, description="Neither, whatever columns there are")
    keep: list[Column] = Field(
        default=[], fail_fast=True, description="Columns to use, though they look like IDs or leaks"
    )
    drop: list[Column] = Field(default=[], fail_fast=True, description="Columns to leave out")
    test_share: Positive = 0.25
    seed: int = 0
    budget: Positive = Field(default=60, description="Seconds of training")
    llm: bool = Field(default=True, description="Whether to call the language model")
    language: Literal["en", "ja"] | None = Field(default=None, description="Of the report; by default the goal's")

    def given(self) -> dict[str, Any]:
        options = msgspec.convert(self, TrainingOptions, from_attributes=True)
        return super().given() | {"query": title(options), "training": msgspec.to_builtins(options)}


class ModelSummary(RunSummary):
    data: str = Field(description="The name of its data set, or those of its files")
    metric: Metric | None = None
    score: float | None = Field(default=None, description="On the test rows")


class _Stored(msgspec.Struct):
    """The little that a list reads of a stored run."""

    value: Any = None
    request: dict[str, Any] | None = None


def _summaries(connection: Connection, owner: str, before: str | None, limit: int) -> list[ModelSummary]:
    summaries = []
    for run in runs.page(connection, owner, before, limit, kind="model"):
        stored = msgspec.json.decode(runs.read(connection, owner, run.id, brief=True), type=_Stored)
        found = run.dataset and sql(connection, "SELECT name FROM datasets WHERE id = :id", id=run.dataset).scalar()
        served = run.dataset if run.dataset and not ids.is_id(run.dataset) else ""
        files = ", ".join((stored.request or {}).get("files", [])[:3])
        summary = ModelSummary(**dict(run), data=found or served or files)
        if isinstance(value := stored.value, dict) and value.get("metric") in value.get("test", {}):
            summary.metric, summary.score = value["metric"], value["test"][value["metric"]]["value"]
        summaries.append(summary)
    return summaries


async def _model(request: Request, service: TheService, caller: TheCaller, model_id: str) -> Permit:
    return await results.permit_of_kind(request, service, caller, model_id, "model")


Model = Annotated[Permit, Depends(_model)]


async def _files(service: TheService, model: Model) -> dict[str, Path]:
    if MODEL_FILE not in (files := await results.artifacts_of(service, model.owner, model.id)):
        raise Conflict("request-no-model")
    return files


Files = Annotated[dict[str, Path], Depends(_files)]


@router.post(
    "",
    summary="Build a prediction model",
    response_model=Run,
    responses=RESPONSES,
    openapi_extra=documented_body(ModelRequest, {"target": "left", "dataset": calls.EXAMPLE_ID}, {"target": "left"}),
)
async def train(submission: Annotated[Submission, Depends()]) -> Response:
    """The run's ID is the model's. Its `value` has the plan, the leaderboard and the test scores."""
    return await submission.submit("model", ModelRequest)


@router.get("", summary="List models", response_model=Page[ModelSummary])
async def list_models(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    return calls.paged(await service.database.read(_summaries, owner, cursor, limit + 1), limit)


@router.get("/{model_id}", summary="Read a model's run", response_model=Run, responses=documented(404))
async def read(service: TheService, model: Model) -> Response:
    return Response(await service.runs.read(model), media_type=JSON)


@router.get(
    "/{model_id}/report",
    summary="Download a model's report",
    response_class=Response,
    responses=results.A_FILE | documented(404, 409),
)
async def report(files: Files) -> Response:
    return FileResponse(files[REPORT_FILE], headers=calls.download_headers(REPORT_FILE))


@router.get(
    "/{model_id}/folder",
    summary="Download a model, for `dsstar predict`",
    response_class=Response,
    responses=results.A_FILE | documented(404, 409),
)
async def folder(files: Files) -> Response:
    def packed() -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, path in files.items():
                archive.write(path, name)
        return content.getvalue()

    return Response(await asyncio.to_thread(packed), headers=calls.download_headers("model.zip"))


@router.delete("/{model_id}", summary="Remove a model", status_code=204, responses=documented(404))
async def delete(service: TheService, model: Model) -> None:
    await results.delete(service, model)
