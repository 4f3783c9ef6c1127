"""`/v1/models/{id}/predictions`: a model's predictions for some rows."""

import asyncio
import codecs
import json
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal

import msgspec
from fastapi import APIRouter, Header, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from app.http import calls, models
from app.http.bodies import JSON, documented_body, received
from app.http.calls import Column, OnData, Owner, TheService
from app.http.problems import documented, problem
from app.http.voices import TheVoice
from app.store import disk, ids
from workbench.errors import InputError
from workbench.limits import MB
from workbench.messages.voice import Voice
from workbench.modeling.predicting import open_model, predictions
from workbench.modeling.records import Costs, ModelHeader, Wanted
from workbench.modeling.tables import SeveralTables

router = APIRouter(prefix=models.router.prefix, tags=models.router.tags)

CSV = "text/csv"
MOST_HEADER_BYTES = 3_000  # proxies refuse much more


class RowsRequest(OnData, models.CostFields):
    rows: list[dict[str, str | int | float | bool | None]] | None = Field(
        default=None, min_length=1, fail_fast=True, description="In place of files"
    )
    table: Column | None = None
    reasons: bool = Field(default=False, description="Add `reason_1` to `reason_3`: the cells that move it most")


class Predictions(BaseModel):
    predictions: list[dict[str, Any]] = Field(
        description="For each row: `prediction`, `probability_<class>`, and then the row's own columns"
    )
    doubts: list[str] = Field(description="Why the rows may have been read wrongly")
    notes: list[str] = Field(description="The doubts; then unseen categories, drift, and how the rows were read")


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
    files: models.Files,
    voice: TheVoice,
    format: Literal["json", "csv"] | None = None,
    bom: Annotated[bool, Query(description="Start a CSV file with the mark by which Excel knows UTF-8")] = False,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    """Nothing is stored. A missing column is a 422 that names it. With CSV, `X-DSStar-Notes` has the notes as JSON."""
    data, holder, model = service.data, ids.new_id(), await asyncio.to_thread(open_model, files)
    format = format or ("csv" if accept.startswith(CSV) else "json")
    async with received(request, service, RowsRequest) as (body, upload):
        wanted = Wanted(format, body.reasons, Costs.of(body.miss_cost, body.false_alarm_cost))
        if body.rows:
            if upload.names or body.dataset:
                raise InputError("prediction-two-sources")
            _refuse_gaps(body.rows, model.header)
            upload.begin("rows.jsonl")
            upload.write(msgspec.json.Encoder().encode_lines(body.rows))
            upload.end()
        try:
            async with data.of_request(
                owner, holder, upload, body.dataset, body.version, calls.reading_of(body)
            ) as source:
                with data.workspace(owner, source, holder) as given:
                    async with predictions(given, given.runner.trainers, model, body.table, wanted) as predicted:
                        file = predicted.path.open("rb")  # it can still be read once its folder is gone
        except SeveralTables as several:
            return problem(422, voice.say(several.message), {"X-DSStar-Tables": _as_header(several.names, voice)})
        finally:
            await asyncio.to_thread(disk.remove, service.files.artifacts(owner, holder))
            await data.release(*[holder] if upload.names else [])
    voice = model.voice_for(voice)
    doubts = list(map(voice.say, predicted.doubts))
    notes = [*doubts, *map(voice.say, predicted.notes)]
    if format == "csv":
        headers = calls.download_headers("predictions.csv") | {"X-DSStar-Notes": _as_header(notes, voice)}
        return StreamingResponse(_between(codecs.BOM_UTF8 if bom else b"", file, b""), headers=headers)
    rest = msgspec.json.encode({"doubts": doubts, "notes": notes}).removeprefix(b"{")
    return StreamingResponse(_between(b'{"predictions":', file, b"," + rest), media_type=JSON)


def _refuse_gaps(rows: list[dict[str, Any]], header: ModelHeader) -> None:
    """A key that only some rows have would otherwise pass for an empty cell."""
    needed = header.inputs.keys() & {name for row in rows for name in row}
    for number, row in enumerate(rows, 1):
        if lacking := sorted(needed - row.keys()):
            raise InputError("prediction-row-lacks", number=number, names=tuple(map(repr, lacking)))


def _as_header(notes: list[str], voice: Voice) -> str:
    told = json.dumps(notes)
    while len(told) > MOST_HEADER_BYTES:
        notes = notes[:-1]
        told = json.dumps([*notes, voice("prediction-more-notes")])
    return told


def _between(head: bytes, file: BinaryIO, tail: bytes) -> Iterator[bytes]:
    with file:
        yield head
        while chunk := file.read(MB):
            yield chunk
        yield tail
