"""The answer to a call for a replay: the run, a table or a file of it, or that the caller has it already."""

import asyncio
import hashlib
import os
import re
from collections.abc import Iterator
from typing import Annotated, Any, BinaryIO, Literal

from fastapi import Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from app.http import calls
from app.http.bodies import JSON
from app.http.calls import Limit
from app.http.problems import problem
from app.http.results import XLSX
from app.http.voices import voice_of
from app.replay.parameters import gathered
from app.service.replays import Replayed
from app.service.service import Service
from app.service.shown import result_of
from app.store import ids
from app.store.errors import Conflict
from workbench.limits import MB
from workbench.text.paging import Extract

CSV, PREFIX = "text/csv", "param."
A_REPLAY: dict[int | str, dict[str, Any]] = {
    200: {"content": {CSV: {}, XLSX: {}, "*/*": {}}},
    304: {"description": "The result is still the one that `If-None-Match` names"},
}
NAME_CHARS = 80  # of a file


class Wanted(BaseModel):
    """What a replay should answer with."""

    format: Literal["json", "csv", "xlsx"] | None = Field(default=None, description="By default, as Accept says")
    brief: bool = Field(
        default=False, description="Give `sheets`, with the first rows of each table, in place of `value`"
    )
    bom: bool = Field(default=False, description="Start a CSV file with the mark by which Excel knows UTF-8")
    artifact: str | None = Field(default=None, description="Instead, the file of this name that the script wrote")
    table: Annotated[int, Field(ge=0)] | None = Field(
        default=None, description="Only the table at this place among `sheets`, from 0: as JSON, a page of it"
    )
    sort: Annotated[int, Field(ge=0)] | None = Field(default=None, description="The place of a column of that table")
    descending: bool = False
    offset: Annotated[int, Field(ge=0, lt=2**31)] = 0
    limit: Limit = 100
    result: str | None = Field(
        default=None, pattern=ids.PATTERN, description="The `X-DSStar-Result` of an earlier answer: that very result"
    )


async def _parameters(
    request: Request,
    _: Annotated[str | None, Query(alias=f"{PREFIX}NAME", description="Sets the parameter NAME")] = None,
) -> dict[str, Any]:
    fields = request.query_params.multi_items()
    return gathered([(name.removeprefix(PREFIX), value) for name, value in fields if name.startswith(PREFIX)])


Parameters = Annotated[dict[str, Any], Depends(_parameters)]


async def answer(
    request: Request, service: Service, replayed: Replayed, wanted: Wanted, name: str, *, result_only: bool = False
) -> Response:
    """`name` is for a file. With `result_only` it holds no script, and nothing that may quote other cells."""
    form = wanted.format or ("csv" if request.headers.get("accept", "").startswith(CSV) else "json")
    wanted = wanted.model_copy(update={"format": form})
    headers = {"X-DSStar-Status": replayed.status, "X-DSStar-Result": replayed.id}
    is_run = wanted.artifact is None and wanted.table is None and form == "json"
    withheld = voice_of(request)("sharing-result-only") if result_only else None
    if replayed.status == "failed" and not is_run:
        return problem(422, withheld or " ".join(replayed.label.reasons), headers)
    variant = hashlib.sha256(f"{wanted.model_dump_json(exclude={'result'})}{name}{withheld}".encode()).hexdigest()
    tag = f'"{replayed.etag}-{variant[:8]}"'
    headers |= {"ETag": f"W/{tag}", "Cache-Control": "private, no-cache", "Vary": "Accept, Authorization"}
    if request.method == "GET" and {tag, "*"} & set(
        re.findall(r'"[^"]*"|\*', request.headers.get("if-none-match", ""))
    ):
        return Response(status_code=304, headers=headers)
    try:
        if is_run:
            body = replayed.brief if wanted.brief else await asyncio.to_thread(replayed.path.read_bytes)
            return Response(result_of(body, withheld) if withheld else body, headers=headers, media_type=JSON)
        if wanted.artifact is not None:
            file = replayed.artifact(wanted.artifact).open("rb")
            return _sent(file, headers | calls.download_headers(wanted.artifact))
        extract = Extract(wanted.table, form, wanted.sort, wanted.descending, wanted.offset, wanted.limit, wanted.bom)
        part, table = await service.replays.table(replayed, extract)
    except FileNotFoundError:  # dropped from the cache just now
        raise Conflict("replay-result-gone") from None
    if form != "json":
        stem = " ".join(re.sub(r'[\\/:*?"<>|？]', " ", f"{name[:NAME_CHARS]} {part[:NAME_CHARS]}").split()).strip(". ")
        headers |= calls.download_headers(f"{stem or 'result'}.{form}")
    return _sent(table, headers | {"Content-Type": {"json": JSON, "csv": f"{CSV}; charset=utf-8", "xlsx": XLSX}[form]})


def _sent(file: BinaryIO, headers: dict[str, str]) -> Response:
    """The file is open, so it may be removed meanwhile."""

    def blocks() -> Iterator[bytes]:
        with file:
            while block := file.read(MB):
                yield block

    return StreamingResponse(blocks(), headers=headers | {"Content-Length": str(os.fstat(file.fileno()).st_size)})
