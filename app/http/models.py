"""`/v1/models`: build a prediction model, and predict with it. A model is a run, so `/v1/runs` has it too."""

import asyncio
import csv
import io
import json
import zipfile
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Depends, Header, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from app.http import calls, results
from app.http.bodies import JSON, documented_body, received
from app.http.calls import Column, Cursor, Limit, OnData, Owner, Page, TheService
from app.http.problems import documented
from app.http.submitting import RESPONSES, Positive, RunBody, Submission
from app.store import ids, runs
from app.store.errors import Conflict
from app.store.runs import RunSummary
from executors.record import Run
from executors.training import title
from workbench.errors import InputError
from workbench.modeling import client
from workbench.modeling.records import MODEL_FILE, REPORT_FILE, Heading, Metric, TrainingOptions
from workbench.text.spreadsheets import inert

router = APIRouter(prefix="/v1/models", tags=["prediction models"])

CSV = "text/csv"
MOST_HEADER_BYTES = 3_000  # proxies refuse much more


class ModelRequest(RunBody):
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


class RowsRequest(OnData):
    rows: list[dict[str, str | int | float | bool | None]] | None = Field(
        default=None, min_length=1, fail_fast=True, description="In place of files"
    )
    table: Column | None = None


class Predictions(BaseModel):
    predictions: list[dict[str, str | float]] = Field(
        description="For each row: `prediction`, and `probability_<class>`"
    )
    notes: list[str] = Field(description="Unseen categories, drift, and how the rows were read")


async def _model(service: TheService, owner: Owner, model_id: str) -> str:
    return await results.of_kind(service, owner, model_id, "model")


Model = Annotated[str, Depends(_model)]


async def _files(service: TheService, owner: Owner, model: Model) -> dict[str, Path]:
    if MODEL_FILE not in (files := await results.artifacts_of(service, owner, model)):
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


@router.get("", summary="List models", response_model=Page[RunSummary])
async def list_models(service: TheService, owner: Owner, limit: Limit = 50, cursor: Cursor = None) -> dict[str, Any]:
    return calls.paged(await service.database.read(runs.page, owner, cursor, limit + 1, kind="model"), limit)


@router.get("/{model_id}", summary="Read a model's run", response_model=Run, responses=documented(404))
async def read(service: TheService, owner: Owner, model: Model) -> Response:
    return Response(await service.database.read(runs.read, owner, model), media_type=JSON)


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
async def delete(service: TheService, owner: Owner, model: Model) -> None:
    await service.runs.delete(owner, model)


@router.post(
    "/{model_id}/predictions",
    summary="Predict rows, a file or a data set",
    response_model=Predictions,
    responses={200: {"content": {CSV: {}}}, **documented(400, 404, 409, 413, 415, 507)},
    openapi_extra=documented_body(RowsRequest, {"rows": [{"months": 14, "plan": "basic"}]}, {}),
)
async def predict(
    request: Request,
    service: TheService,
    owner: Owner,
    files: Files,
    format: Literal["json", "csv"] | None = None,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """Nothing is stored. A missing column is a 422 that names it. With CSV, `X-DSStar-Notes` has the notes as JSON."""
    data, holder, heading = service.data, ids.new_id(), await asyncio.to_thread(client.read_heading, files)
    async with received(request, service, RowsRequest) as (body, upload):
        if body.rows:
            if upload.names or body.dataset:
                raise InputError("Send only one of `rows`, `files` and `dataset`.")
            _refuse_gaps(body.rows, heading)
            upload.begin("rows.jsonl")
            upload.write(msgspec.json.Encoder().encode_lines(body.rows))
            upload.end()
        try:
            async with data.of_request(
                owner, holder, upload, body.dataset, body.version, calls.reading_of(body)
            ) as source:
                with data.workspace(owner, source, holder) as given:
                    given.source.options = client.reading_for(heading, given.source.options)
                    async with client.predictions(given, given.runner.trainers, files, heading, body.table) as made:
                        as_csv = format == "csv" or (format is None and accept.startswith(CSV))
                        return await asyncio.to_thread(_csv if as_csv else _json, made[0], made[2], heading)
        finally:
            await data.release(*[holder] if upload.names else [])


def _refuse_gaps(rows: list[dict[str, Any]], heading: Heading) -> None:
    """A key that only some rows have would otherwise pass for an empty cell."""
    needed = heading.inputs.keys() & {name for row in rows for name in row}
    for number, row in enumerate(rows, 1):
        if lacking := sorted(needed - row.keys()):
            raise InputError(f"Row {number} lacks {', '.join(map(repr, lacking))}. Send null for an empty cell.")


def _csv(path: Path, notes: list[str], heading: Heading) -> Response:
    told = json.dumps(notes)
    while len(told) > MOST_HEADER_BYTES:
        told = json.dumps((notes := notes[:-1]) + ["More notes are in the JSON form of this answer."])
    return Response(path.read_bytes(), headers=calls.download_headers(path.name) | {"X-DSStar-Notes": told})


def _json(path: Path, notes: list[str], heading: Heading) -> Response:
    labels = {inert(name): name for name in heading.classes}
    with path.open(encoding="utf-8", newline="") as file:
        rows = [
            {name: labels[cell] if labels and name == "prediction" else float(cell) for name, cell in row.items()}
            for row in csv.DictReader(file)
        ]
    return Response(msgspec.json.encode({"predictions": rows, "notes": notes}), media_type=JSON)
